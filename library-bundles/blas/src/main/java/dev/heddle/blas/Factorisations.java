package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ADJOINT;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.INFO;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.PIVOTS;
import static dev.heddle.api.library.blas.Parameter.TAU;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.blas.compute.Elementwise;
import dev.heddle.blas.compute.Solver;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** The batched routines that come from LAPACK. */
final class Factorisations {
    private static final int GREATEST_MATINV = 32;

    private Factorisations() {}

    static void getrf(
            LibraryCall call,
            DataType type,
            Handle handle,
            long n,
            long a,
            long lda,
            long pivots,
            long info,
            long batch) {
        Problem problem = square(
                pivots == 0 ? Routine.GETRF_NPVT : Routine.GETRF, n, Stored.listed(type, a, lda), pivots, info, batch);
        submit(call, handle, problem, queue -> Solver.run(queue, problem));
    }

    static void getri(
            LibraryCall call,
            DataType type,
            Handle handle,
            long n,
            long a,
            long lda,
            long pivots,
            long c,
            long ldc,
            long info,
            long batch) {
        Problem problem = square(Routine.GETRI, n, Stored.listed(type, c, ldc), orLater(pivots), info, batch);
        View factors = source(problem, a, lda);
        submit(call, handle, problem, queue -> {
            Elementwise.copy(queue, View.matrix(problem.stored(A)), factors, problem.shape(A), batch);
            Solver.run(queue, pivots == 0 ? withoutExchanges(queue, problem) : problem);
        });
    }

    static void matinv(
            LibraryCall call,
            DataType type,
            Handle handle,
            long n,
            long a,
            long lda,
            long c,
            long ldc,
            long info,
            long batch) {
        Result.INVALID_VALUE.unless(n <= GREATEST_MATINV);
        Problem problem = square(Routine.GETRF, n, Stored.listed(type, c, ldc), orLater(0), info, batch);
        View original = source(problem, a, lda);
        submit(call, handle, problem, queue -> {
            Elementwise.copy(queue, View.matrix(problem.stored(A)), original, problem.shape(A), batch);
            Problem factorisation = problem.toBuilder()
                    .set(PIVOTS, integers(queue.scratch(n * batch * Integer.BYTES), n))
                    .build();
            Solver.run(queue, factorisation);
            Solver.run(queue, factorisation.toBuilder().routine(Routine.GETRI).build());
        });
    }

    static void getrs(
            LibraryCall call,
            DataType type,
            Handle handle,
            int operation,
            long n,
            long sides,
            long a,
            long lda,
            long pivots,
            long b,
            long ldb,
            long info,
            long batch) {
        report(
                info,
                isOperation(operation),
                n >= 0,
                sides >= 0,
                true,
                lda >= Math.max(n, 1),
                true,
                true,
                ldb >= Math.max(n, 1));
        Problem problem = Checks.checked(new Problem.Builder(Routine.GETRS, type)
                .batch(batch)
                .set(OPERATION, operation)
                .set(N, n)
                .set(K, sides)
                .set(A, Stored.listed(type, a, lda))
                .set(PIVOTS, integers(orLater(pivots), n))
                .set(B, Stored.listed(type, b, ldb))
                .build());
        if (sides > 0) {
            submit(
                    call,
                    handle,
                    problem,
                    queue -> Solver.run(queue, pivots == 0 ? withoutExchanges(queue, problem) : problem));
        }
    }

    static void geqrf(
            LibraryCall call,
            DataType type,
            Handle handle,
            long m,
            long n,
            long a,
            long lda,
            long tau,
            long info,
            long batch) {
        report(info, m >= 0, n >= 0, true, lda >= Math.max(m, 1));
        Problem problem = Checks.checked(new Problem.Builder(Routine.GEQRF, type)
                .batch(batch)
                .set(M, m)
                .set(N, n)
                .set(A, Stored.listed(type, a, lda))
                .set(TAU, Stored.listed(type, tau, 1))
                .build());
        submit(call, handle, problem, queue -> {
            Shape shape = problem.shape(TAU);
            Stored strided =
                    Stored.strided(type, queue.scratch(shape.count() * batch * type.bytes()), 1, shape.count());
            Solver.run(queue, problem.toBuilder().set(TAU, strided).build());
            Elementwise.copy(queue, View.matrix(problem.stored(TAU)), View.matrix(strided), shape, batch);
        });
    }

    static void gels(
            LibraryCall call,
            DataType type,
            Handle handle,
            int operation,
            long m,
            long n,
            long sides,
            long a,
            long lda,
            long b,
            long ldb,
            long info,
            long infos,
            long batch) {
        // These are not the arguments' positions, but what NVIDIA reports.
        report(info, m >= 0, sides >= 0, n >= 0, true, lda >= Math.max(m, 1), true, ldb >= Math.max(m, 1));
        Result.NOT_SUPPORTED.unless(operation == AS_IS && m >= n);
        Problem problem = Checks.checked(new Problem.Builder(Routine.GELS, type)
                .batch(batch)
                .set(M, m)
                .set(N, n)
                .set(K, sides)
                .set(A, Stored.listed(type, a, lda))
                .set(B, Stored.listed(type, b, ldb))
                .set(INFO, integers(orLater(infos), 1))
                .build());
        Work work = queue -> {
            long address = infos == 0 ? queue.scratch(batch * Integer.BYTES) : infos;
            Solver.run(
                    queue, problem.toBuilder().set(INFO, integers(address, 1)).build());
        };
        submit(call, handle, problem, work);
    }

    private static Problem square(Routine routine, long n, Stored a, long pivots, long info, long batch) {
        return Checks.checked(new Problem.Builder(routine, a.type())
                .batch(batch)
                .set(M, n)
                .set(N, n)
                .set(A, a)
                .set(PIVOTS, integers(pivots, n))
                .set(INFO, integers(info, 1))
                .build());
    }

    /** The matrices that are copied to the problem's A, which is then worked on in place. */
    private static View source(Problem problem, long pointers, long ld) {
        Stored source = Stored.listed(problem.type(), pointers, ld);
        Checks.checked(problem.toBuilder().set(A, source).build());
        return View.matrix(source);
    }

    private static void submit(LibraryCall call, Handle handle, Problem problem, Work work) {
        if (!Checks.isEmpty(problem)) {
            call.submit(handle.stream(), work);
        } else if (problem.batch() > 0
                && problem.routine().has(INFO)
                && problem.stored(INFO).address() > 0) {
            Region infos = Region.device(problem.stored(INFO).address());
            call.submit(
                    handle.stream(),
                    queue -> queue.queue().fill(infos, Extent.linear(problem.batch() * Integer.BYTES), 0, 1));
        }
    }

    /** Gives all members the pivots of a factorisation that exchanged no rows. */
    private static Problem withoutExchanges(WorkQueue queue, Problem problem) {
        int[] pivots = IntStream.rangeClosed(1, (int) problem.get(N)).toArray();
        return problem.toBuilder()
                .set(PIVOTS, integers(queue.upload(MemorySegment.ofArray(pivots)), 0))
                .build();
    }

    /** An optional array's address. If the caller gave none, a mark that passes the checks until scratch memory replaces it. */
    private static long orLater(long address) {
        return address == 0 ? -1 : address;
    }

    private static Stored integers(long address, long stride) {
        return Stored.strided(DataType.I32, address, 1, stride);
    }

    private static boolean isOperation(int value) {
        return value >= AS_IS && value <= ADJOINT;
    }

    /** Stores 0, or fails and stores minus the position of the first argument that is not valid. */
    private static void report(long info, boolean... valid) {
        Result.INVALID_VALUE.unless(info != 0);
        for (int i = 0; i < valid.length; i++) {
            NativeMemory.putInt(info, valid[i] ? 0 : -(i + 1));
            Result.INVALID_VALUE.unless(valid[i]);
        }
    }
}
