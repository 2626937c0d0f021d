package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.api.library.sparse.Triangle;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Structure;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A {@code cusparseSpSVDescr_t} or {@code cusparseSpSMDescr_t}, and the solves that go with them. */
final class TriangularSolve {
    private static final AtomicLong ANALYSES = new AtomicLong();

    private long analysis;

    /** Null until the program has asked for an analysis. */
    private @Nullable Sparse analysed;

    /** Device memory for the values that replace the matrix's own, from an update until the next analysis. */
    private @Nullable Array updated;

    static void create(LibraryCall call, long descriptorOut) {
        Arguments.publish(call, new TriangularSolve(), descriptorOut);
    }

    static void destroy(LibraryCall call, long descriptor) {
        TriangularSolve solve = Arguments.withdraw(call, TriangularSolve.class, descriptor);
        if (solve != null) {
            solve.forgetUpdates(call);
        }
    }

    /** Gives later solves all new values, or a new diagonal. The matrix's own arrays stay as they are. */
    static void update(LibraryCall call, Handle handle, TriangularSolve solve, long values, int part) {
        boolean isDiagonal = Arguments.flag(part);
        Sparse matrix = solve.analysed;
        if (matrix == null) {
            throw Result.INVALID_VALUE.failure();
        }
        Array given = Arguments.array(matrix.type(), values, matrix.nnz());
        if (matrix.nnz() == 0) {
            return;
        }
        if (solve.updated == null) {
            solve.updated = new Array(
                    matrix.type(), call.allocate(matrix.nnz() * matrix.type().bytes()));
            Dense copy = Dense.vector(solve.updated, matrix.nnz());
            handle.submit(call, queue -> Elementwise.copy(queue, matrix.valueVector(), copy));
        }
        Sparse target = matrix.withValues(solve.updated);
        handle.submit(call, queue -> {
            if (isDiagonal) {
                setDiagonal(queue, Structure.asCsr(queue, target), given);
            } else {
                Elementwise.copy(queue, Dense.vector(given, target.nnz()), target.valueVector());
            }
        });
    }

    static void vector(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int opA,
            long alpha,
            SparseMatrix a,
            DenseVector x,
            DenseVector y,
            int computeType,
            int algorithm,
            TriangularSolve solve,
            long sizeOutOrBuffer) {
        handle.perform(
                call,
                stage,
                sizeOutOrBuffer,
                solve.work(
                        call, stage, handle, alpha, a, Operation.of(opA), x.column(), false, y.column(), computeType));
    }

    static void solveVector(
            LibraryCall call,
            Handle handle,
            int opA,
            long alpha,
            SparseMatrix a,
            DenseVector x,
            DenseVector y,
            int computeType,
            int algorithm,
            TriangularSolve solve) {
        vector(call, Stage.RUN, handle, opA, alpha, a, x, y, computeType, algorithm, solve, 0);
    }

    static void matrix(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            DenseMatrix b,
            DenseMatrix c,
            int computeType,
            int algorithm,
            TriangularSolve solve,
            long sizeOutOrBuffer) {
        Operation onB = Operation.of(opB);
        handle.perform(
                call,
                stage,
                sizeOutOrBuffer,
                solve.work(
                        call,
                        stage,
                        handle,
                        alpha,
                        a,
                        Operation.of(opA),
                        onB.arrange(b.single()),
                        onB.conjugates(),
                        c.single(),
                        computeType));
    }

    static void solveMatrix(
            LibraryCall call,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            DenseMatrix b,
            DenseMatrix c,
            int computeType,
            int algorithm,
            TriangularSolve solve) {
        matrix(call, Stage.RUN, handle, opA, opB, alpha, a, b, c, computeType, algorithm, solve, 0);
    }

    private Work work(
            LibraryCall call,
            Stage stage,
            Handle handle,
            long alphaAt,
            SparseMatrix a,
            Operation onA,
            Dense b,
            boolean conjugatesB,
            Dense c,
            int computeType) {
        Sparse stored = a.stored();
        long order = stored.rows();
        Result.INVALID_VALUE.unless(
                stored.columns() == order && b.rows() == order && c.rows() == order && b.columns() == c.columns());
        DataType compute = Types.compute(computeType, c.type(), stored.type(), b.type());
        Scalar alpha = handle.scalar(alphaAt, compute);
        if (stage == Stage.PREPROCESS) {
            analysis = ANALYSES.incrementAndGet();
            analysed = stored;
            forgetUpdates(call);
        }
        Result.INVALID_VALUE.unless(stage != Stage.RUN || analysed != null);
        Sparse current = updated == null ? stored : stored.withValues(updated);
        long number = analysis;
        boolean upper = a.storesUpper();
        boolean unit = a.hasUnitDiagonal();
        boolean transposed = a.isFlippedBy(onA);
        return queue -> {
            // Going through scratch memory also lets the result overwrite the right-hand sides in any layout.
            Dense x = Dense.scratch(queue, compute, order, c.columns());
            Elementwise.combine(queue, alpha, b, conjugatesB, Scalar.Known.ZERO, x);
            if (stored.nnz() > 0 && !x.isEmpty()) {
                Sparse matrix = Structure.asCsr(queue, Elementwise.as(queue, current, compute, onA.conjugates()));
                queue.provider(SparseProvider.class)
                        .solve(queue, new Triangle(matrix, upper, unit, transposed, number), x);
            }
            Elementwise.copy(queue, x, c);
        };
    }

    private void forgetUpdates(LibraryCall call) {
        if (updated != null) {
            call.free(updated.address());
            updated = null;
        }
    }

    private static void setDiagonal(WorkQueue queue, Sparse csr, Array diagonal) {
        Code code = new Code("set_diagonal", csr.type());
        code.forEach(
                queue,
                csr.rows(),
                row -> code.entries(
                        csr,
                        row,
                        entry -> code.when(
                                code.column(csr, entry).equalTo(row),
                                () -> code.set(csr.values(), entry, code.get(diagonal, row)))));
    }
}
