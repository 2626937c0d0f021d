package dev.heddle.sparse.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.Triangle;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Structure;
import org.jspecify.annotations.Nullable;

/**
 * What rocSPARSE has learnt about a triangle, with the sorted 32-bit copy of its pattern that rocSPARSE needs. A queue
 * keeps only a few, since nothing says when a program is done with one.
 */
final class Analysis implements AutoCloseable {
    private static final int SLOTS = 8;

    private record Slot(long number) {}

    /** All that rocSPARSE's findings depend on. */
    private record Subject(
            long analysis, long order, long nnz, boolean upper, boolean unit, boolean transposed, long sides) {}

    private final Device device;
    private final Owned owned;
    private @Nullable Subject subject;
    private long memory;
    private long bytes;
    private long info;

    private Analysis(RocmBinding binding, Device device) {
        this.device = device;
        owned = new Owned(binding);
    }

    static void solve(RocmBinding binding, WorkQueue queue, Triangle triangle, Dense x) {
        if (triangle.matrix().nnz() > Integer.MAX_VALUE || Math.max(x.rows(), x.columns()) > Integer.MAX_VALUE) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, "rocSPARSE solves triangles of fewer than 2^31 entries only");
        }
        Analysis analysis = queue.cached(
                new Slot(triangle.analysis() % SLOTS), Analysis.class, () -> new Analysis(binding, queue.device()));
        try (Session session = new Session(binding, queue, x.type(), false)) {
            analysis.solve(session, queue, triangle, x);
        }
    }

    @Override
    public void close() {
        subject = null;
        owned.close();
        if (memory != 0) {
            device.free(memory, bytes);
            memory = 0;
        }
    }

    private void solve(Session session, WorkQueue queue, Triangle triangle, Dense x) {
        Sparse given = triangle.matrix();
        Subject asked = new Subject(
                triangle.analysis(),
                given.rows(),
                given.nnz(),
                triangle.upper(),
                triangle.unit(),
                triangle.transposed(),
                x.columns());
        boolean isNew = !asked.equals(subject);
        if (isNew) {
            makeRoom(queue, given);
        }
        Array order = Array.ints(memory);
        Sparse sorted = given.withArrays(
                order.from(2 * given.nnz()), order.from(given.nnz()), Array.scratch(queue, x.type(), given.nnz()));
        if (isNew) {
            Structure.copyPattern(queue, given, sorted);
            Elementwise.ramp(queue, given.nnz(), 0, 1, order);
            Structure.sortRows(queue, sorted, order);
        }
        Elementwise.gather(queue, given.nnz(), given.values(), order, 0, sorted.values());

        Owned temporary = session.owned();
        long descriptor = temporary.descriptor(sorted);
        temporary.call(
                "set_mat_fill_mode",
                descriptor,
                owned.constant(triangle.upper() ? "fill_mode_upper" : "fill_mode_lower"));
        temporary.call(
                "set_mat_diag_type",
                descriptor,
                owned.constant(triangle.unit() ? "diag_type_unit" : "diag_type_non_unit"));
        long policy = owned.constant("solve_policy_auto");
        // To rocSPARSE, rows of right-hand sides are a transposed matrix.
        long[] system = {
            owned.operation(triangle.transposed()),
            owned.operation(true),
            x.rows(),
            x.columns(),
            sorted.nnz(),
            session.scalar(Scalar.Known.ONE),
            descriptor,
            sorted.values().address(),
            sorted.major().address(),
            sorted.minor().address(),
            x.values().address(),
            x.ld(),
            info
        };
        long buffer = session.buffer(session.typed("csrsm_buffer_size"), system, policy);
        if (isNew) {
            session.run(
                    session.typed("csrsm_analysis"), system, owned.constant("analysis_policy_force"), policy, buffer);
            subject = asked;
        }
        session.run(session.typed("csrsm_solve"), system, policy, buffer);
    }

    private void makeRoom(WorkQueue queue, Sparse matrix) {
        if (memory != 0) {
            queue.queue().synchronize();
            close();
        }
        bytes = (2 * matrix.nnz() + matrix.rows() + 1) * Integer.BYTES;
        memory = device.allocate(bytes);
        info = owned.info();
    }
}
