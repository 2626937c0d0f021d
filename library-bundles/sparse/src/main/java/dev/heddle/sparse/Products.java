package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.sparse.kernel.Elementwise;

/** SpMV, SpMM and SDDMM. Every algorithm that a program may ask for gives the same result, so that is ignored. */
final class Products {
    private Products() {}

    static void spmv(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int opA,
            long alpha,
            SparseMatrix a,
            DenseVector x,
            long beta,
            DenseVector y,
            int computeType,
            int algorithm,
            long sizeOutOrBuffer) {
        DataType compute =
                Types.compute(computeType, y.column().type(), x.column().type());
        // A real matrix may meet complex vectors, and one of floats vectors of doubles.
        DataType matrixType = Types.widened(a.stored().type());
        Result.NOT_SUPPORTED.unless(matrixType == compute
                || matrixType == compute.real()
                || (matrixType == DataType.F32 && compute == DataType.F64));
        Work work = product(
                handle.scalar(alpha, compute),
                a,
                Operation.of(opA),
                Batch.single(x.column()),
                false,
                handle.scalar(beta, compute),
                Batch.single(y.column()));
        handle.perform(call, stage, sizeOutOrBuffer, work);
    }

    static void spmm(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            DenseMatrix b,
            long beta,
            DenseMatrix c,
            int computeType,
            int algorithm,
            long sizeOutOrBuffer) {
        Operation onB = Operation.of(opB);
        Batch<Dense> right = b.batch(onB);
        Batch<Dense> result = c.batch(Operation.NONE);
        DataType compute = Types.compute(
                computeType,
                result.first().type(),
                a.stored().type(),
                right.first().type());
        Work work = product(
                handle.scalar(alpha, compute),
                a,
                Operation.of(opA),
                right,
                onB.conjugates(),
                handle.scalar(beta, compute),
                result);
        handle.perform(call, stage, sizeOutOrBuffer, work);
    }

    static void sddmm(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int opA,
            int opB,
            long alphaAt,
            DenseMatrix a,
            DenseMatrix b,
            long betaAt,
            SparseMatrix c,
            int computeType,
            int algorithm,
            long sizeOutOrBuffer) {
        Operation onA = Operation.of(opA);
        Operation onB = Operation.of(opB);
        Batch<Dense> left = a.batch(onA);
        Batch<Dense> right = b.batch(onB);
        Batch<Sparse> result = c.batch();
        Result.NOT_SUPPORTED.unless(c.format() == SparseMatrix.Format.CSR);
        Result.INVALID_VALUE.unless(left.goesWith(result) && right.goesWith(result));
        Result.INVALID_VALUE.unless(left.first().columns() == right.first().rows());
        Result.INVALID_VALUE.unless(left.first().rows() == c.stored().rows()
                && right.first().columns() == c.stored().columns());
        DataType compute = Types.compute(
                computeType,
                c.stored().type(),
                left.first().type(),
                right.first().type());
        Scalar alpha = handle.scalar(alphaAt, compute);
        Scalar beta = handle.scalar(betaAt, compute);
        handle.perform(call, stage, sizeOutOrBuffer, queue -> {
            for (int i = 0; i < result.count(); i++) {
                Dense x = Elementwise.as(queue, left.get(i), compute, onA.conjugates());
                Dense y = Elementwise.as(queue, right.get(i), compute, onB.conjugates());
                Sparse pattern = result.get(i);
                Types.update(queue, pattern.valueVector(), compute, values -> {
                    Elementwise.scale(queue, beta, values);
                    if (pattern.nnz() > 0 && !x.isEmpty()) {
                        queue.provider(SparseProvider.class)
                                .sample(queue, alpha, x, y, pattern.withValues(values.values()));
                    }
                });
            }
        });
    }

    /** As {@link SparseProvider#multiply}, for any beta and for empty operands too. */
    static void multiply(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense b, Scalar beta, Dense c) {
        boolean isEmpty = a.nnz() == 0 || c.isEmpty();
        boolean onlyAdds = isEmpty || transposed || a.coordinates();
        if (onlyAdds) {
            Elementwise.scale(queue, beta, c);
        }
        if (!isEmpty) {
            queue.provider(SparseProvider.class)
                    .multiply(queue, alpha, a, transposed, b, onlyAdds ? Scalar.Known.ONE : beta, c);
        }
    }

    private static Work product(
            Scalar alpha,
            SparseMatrix a,
            Operation onA,
            Batch<Dense> b,
            boolean conjugatesB,
            Scalar beta,
            Batch<Dense> c) {
        Batch<Sparse> matrices = a.batch();
        Result.INVALID_VALUE.unless(matrices.goesWith(c) && b.goesWith(c));
        Result.INVALID_VALUE.unless(
                a.rows(onA) == c.first().rows() && a.columns(onA) == b.first().rows());
        Result.INVALID_VALUE.unless(b.first().columns() == c.first().columns());
        boolean transposed = a.isFlippedBy(onA);
        DataType compute = Types.widened(c.first().type());
        return queue -> {
            for (int i = 0; i < c.count(); i++) {
                Sparse left = Elementwise.as(queue, matrices.get(i), compute, onA.conjugates());
                Dense right = Elementwise.as(queue, b.get(i), compute, conjugatesB);
                Types.update(
                        queue,
                        c.get(i),
                        compute,
                        result -> multiply(queue, alpha, left, transposed, right, beta, result));
            }
        };
    }
}
