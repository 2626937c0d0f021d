package dev.heddle.sparse.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Boost;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.api.library.sparse.Triangle;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class RocsparseProvider implements SparseProvider {
    private final Supplier<RocmBinding> binding;

    RocsparseProvider(Host host) {
        binding = RocmBinding.onDemand(host, RocmLibrary.ROCSPARSE, RocsparseProvider.class, "rocsparse.binding");
    }

    @Override
    public void load() {
        var _ = binding.get();
    }

    @Override
    public void multiply(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense b, Scalar beta, Dense c) {
        try (Session session = new Session(binding.get(), queue, c.type(), alpha instanceof Scalar.OnDevice)) {
            Owned owned = session.owned();
            long opA = owned.operation(transposed);
            if (!a.coordinates() && a.major().type() == DataType.I32 && isVector(b) && isVector(c)) {
                long[] matrix = {opA, a.rows(), a.columns(), a.nnz(), session.scalar(alpha)};
                session.run(
                        session.typed("csrmv"),
                        Session.join(matrix, arrays(owned, a)),
                        0,
                        b.values().address(),
                        session.scalar(beta),
                        c.values().address());
                return;
            }
            // Not every release takes dense operands in different orders, but one order is the other's transpose.
            boolean flipped = b.rowMajor() != c.rowMajor();
            long[] product = {
                opA,
                owned.operation(flipped),
                session.scalar(alpha),
                owned.sparse(a),
                owned.dense(flipped ? b.transposed() : b),
                session.scalar(beta),
                owned.dense(c),
                owned.type(c.type()),
                owned.constant("spmm_alg_default")
            };
            long size = session.size();
            session.run("spmm", product, owned.constant("spmm_stage_buffer_size"), size, 0);
            long buffer = session.buffer(size);
            session.run("spmm", product, owned.constant("spmm_stage_preprocess"), size, buffer);
            session.run("spmm", product, owned.constant("spmm_stage_compute"), size, buffer);
        }
    }

    @Override
    public void sample(WorkQueue queue, Scalar alpha, Dense a, Dense b, Sparse c) {
        try (Session session = new Session(binding.get(), queue, c.type(), alpha instanceof Scalar.OnDevice)) {
            Owned owned = session.owned();
            long[] product = {
                owned.operation(false),
                owned.operation(false),
                session.scalar(alpha),
                owned.dense(a),
                owned.dense(b),
                session.scalar(Scalar.Known.ONE),
                owned.sparse(c),
                owned.type(c.type()),
                owned.constant("sddmm_alg_default")
            };
            long buffer = session.buffer("sddmm_buffer_size", product);
            session.run("sddmm_preprocess", product, buffer);
            session.run("sddmm", product, buffer);
        }
    }

    @Override
    public void solve(WorkQueue queue, Triangle triangle, Dense x) {
        Analysis.solve(binding.get(), queue, triangle, x);
    }

    @Override
    public void factoriseLu(WorkQueue queue, Sparse a, @Nullable Boost boost, Array zeroPivot) {
        factorise(queue, "csrilu0", a, boost, zeroPivot);
    }

    @Override
    public void factoriseCholesky(WorkQueue queue, Sparse a, Array zeroPivot) {
        factorise(queue, "csric0", a, null, zeroPivot);
    }

    @Override
    public void countProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        // The values' type matters only to the size of the buffer, and the widest suits them all.
        try (Session session = new Session(binding.get(), queue, DataType.COMPLEX_F64, true)) {
            long info = session.owned().info();
            long buffer = productBuffer(session, a, b, info);
            long[] none = new long[4];
            session.run(
                    "csrgemm_nnz",
                    Session.join(productShape(session, a, b), pattern(session, a), pattern(session, b), none),
                    session.owned().descriptor(c),
                    c.major().address(),
                    queue.scratch(Integer.BYTES),
                    info,
                    buffer);
        }
    }

    @Override
    public void fillProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        try (Session session = new Session(binding.get(), queue, c.type(), true)) {
            long info = session.owned().info();
            long buffer = productBuffer(session, a, b, info);
            long[] alpha = {session.scalar(Scalar.Known.ONE)};
            long[] betaAndNone = new long[6];
            long[] operands = Session.join(
                    productShape(session, a, b),
                    alpha,
                    factor(session, a),
                    factor(session, b),
                    betaAndNone,
                    arrays(session.owned(), c));
            session.run(session.typed("csrgemm"), operands, info, buffer);
        }
    }

    @Override
    public void sort(WorkQueue queue, Sparse entries) {
        try (Session session = new Session(binding.get(), queue, DataType.I32, false)) {
            long[] pattern = {
                entries.rows(),
                entries.columns(),
                entries.nnz(),
                entries.major().address(),
                entries.minor().address()
            };
            session.run(
                    "coosort_by_row",
                    pattern,
                    entries.values().address(),
                    session.buffer("coosort_buffer_size", pattern));
        }
    }

    private void factorise(WorkQueue queue, String function, Sparse a, @Nullable Boost boost, Array zeroPivot) {
        try (Session session = new Session(binding.get(), queue, a.type(), true)) {
            Owned owned = session.owned();
            long[] info = {owned.info()};
            long[] matrix = Session.join(new long[] {a.rows(), a.nnz()}, arrays(owned, a), info);
            long policy = owned.constant("solve_policy_auto");
            if (boost != null) {
                // These forms take the tolerance as a double.
                String setter = (a.type().real() == DataType.F32 ? "d" : "") + session.typed("csrilu0_numeric_boost");
                session.run(
                        setter,
                        info,
                        1,
                        session.scalar(boost.tolerance(), DataType.F64),
                        session.scalar(boost.value()));
            }
            long buffer = session.buffer(session.typed(function + "_buffer_size"), matrix);
            session.run(
                    session.typed(function + "_analysis"),
                    matrix,
                    owned.constant("analysis_policy_force"),
                    policy,
                    buffer);
            session.run(session.typed(function), matrix, policy, buffer);
            session.run(function + "_zero_pivot", info, zeroPivot.address());
            // The analysis ends with the session.
            queue.queue().synchronize();
        }
    }

    /** A null beta tells rocSPARSE that nothing is added to the product. */
    private static long productBuffer(Session session, Sparse a, Sparse b, long info) {
        long[] alpha = {session.scalar(Scalar.Known.ONE)};
        long[] betaAndNone = new long[5];
        long[] operands =
                Session.join(productShape(session, a, b), alpha, pattern(session, a), pattern(session, b), betaAndNone);
        return session.buffer(session.typed("csrgemm_buffer_size"), operands, info);
    }

    private static long[] productShape(Session session, Sparse a, Sparse b) {
        long none = session.owned().operation(false);
        return new long[] {none, none, a.rows(), b.columns(), a.columns()};
    }

    private static long[] pattern(Session session, Sparse m) {
        return new long[] {
            session.owned().descriptor(m),
            m.nnz(),
            m.major().address(),
            m.minor().address()
        };
    }

    private static long[] factor(Session session, Sparse m) {
        return new long[] {
            session.owned().descriptor(m),
            m.nnz(),
            m.values().address(),
            m.major().address(),
            m.minor().address()
        };
    }

    private static long[] arrays(Owned owned, Sparse m) {
        return new long[] {
            owned.descriptor(m),
            m.values().address(),
            m.major().address(),
            m.minor().address()
        };
    }

    private static boolean isVector(Dense matrix) {
        return matrix.columns() == 1 && (matrix.ld() == 1 || !matrix.rowMajor());
    }
}
