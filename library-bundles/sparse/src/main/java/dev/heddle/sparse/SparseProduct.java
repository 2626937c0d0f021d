package dev.heddle.sparse;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.RowSource;
import dev.heddle.sparse.kernel.Structure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code cusparseSpGEMMDescr_t}, and the steps of the product of two sparse matrices. */
final class SparseProduct {
    private record Factors(Handle handle, Sparse left, Sparse right) {}

    /** Null until the work has been estimated. */
    private volatile @Nullable Factors factors;

    /** -1 until it has been computed. */
    private volatile long nnz = -1;

    static void create(LibraryCall call, long descriptorOut) {
        Arguments.publish(call, new SparseProduct(), descriptorOut);
    }

    static void estimateWork(
            LibraryCall call,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            SparseMatrix b,
            long beta,
            SparseMatrix c,
            int computeType,
            int algorithm,
            SparseProduct product,
            long sizeOut,
            long buffer) {
        check(opA, opB, a, b, c, computeType);
        product.factors = new Factors(handle, a.stored(), b.stored());
        if (buffer == 0) {
            Handle.reportBufferSize(sizeOut);
        }
    }

    static void estimateMemory(
            LibraryCall call,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            SparseMatrix b,
            long beta,
            SparseMatrix c,
            int computeType,
            int algorithm,
            SparseProduct product,
            float chunkFraction,
            long sizeOut,
            long buffer,
            long computeSizeOut) {
        check(opA, opB, a, b, c, computeType);
        Handle.reportBufferSize(buffer == 0 ? sizeOut : computeSizeOut);
    }

    /** The number of multiplications that the product takes. */
    static void countTerms(LibraryCall call, SparseProduct product, long countOut) {
        Factors factors = product.factors;
        if (factors == null) {
            throw Result.INVALID_VALUE.failure();
        }
        RowSource terms = RowSource.terms(factors.left, factors.right);
        long rows = factors.left.nnz() == 0 || factors.right.nnz() == 0 ? 0 : factors.left.rows();
        LibraryCall.Query query = (queue, total) -> {
            Array counts = Array.scratch(queue, DataType.I64, rows);
            terms.count(queue, factors.left.type(), rows, counts);
            Structure.total(queue, rows, counts, new Array(DataType.I64, total));
        };
        Arguments.putLong(
                countOut, factors.handle.fetch(call, DataType.I64, query).getLong());
    }

    /** Only counts the entries. They are computed once the program has given them a place. */
    static void compute(
            LibraryCall call,
            Handle handle,
            int opA,
            int opB,
            long alpha,
            SparseMatrix a,
            SparseMatrix b,
            long beta,
            SparseMatrix c,
            int computeType,
            int algorithm,
            SparseProduct product,
            long sizeOut,
            long buffer) {
        estimateWork(call, handle, opA, opB, alpha, a, b, beta, c, computeType, algorithm, product, sizeOut, buffer);
        if (buffer == 0) {
            return;
        }
        Sparse left = a.stored();
        Sparse right = b.stored();
        Sparse old = c.stored();
        LibraryCall.Query query = (queue, total) -> {
            Sparse counted =
                    old.withArrays(Array.scratch(queue, DataType.I32, old.rows() + 1), Array.ints(0), old.values());
            count(queue, Structure.narrowed(queue, left), Structure.narrowed(queue, right), counted);
            Conversions.countEntries(queue, counted, Array.ints(total));
        };
        int nnz = handle.fetch(call, DataType.I32, query).getInt();
        Result.INSUFFICIENT_RESOURCES.unless(nnz >= 0);
        boolean addsOld =
                old.nnz() > 0 && handle.scalar(beta, old.type()) instanceof Scalar.Known known && !known.isKnownAs(0);
        if (addsOld && (old.nnz() != nnz || countTogether(call, handle, left, right, old) != nnz)) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "cusparseSpGEMM_compute needs a beta of 0, or a matrix C that has exactly the product's entries");
        }
        product.nnz = nnz;
        c.replace(old.withNnz(nnz));
    }

    static void copy(
            LibraryCall call,
            Handle handle,
            int opA,
            int opB,
            long alphaAt,
            SparseMatrix a,
            SparseMatrix b,
            long betaAt,
            SparseMatrix c,
            int computeType,
            int algorithm,
            SparseProduct product) {
        DataType type = check(opA, opB, a, b, c, computeType);
        Result.INVALID_VALUE.unless(product.nnz >= 0);
        Scalar alpha = handle.scalar(alphaAt, type);
        Scalar beta = handle.scalar(betaAt, type);
        Sparse left = a.stored();
        Sparse right = b.stored();
        Sparse result = c.stored().withNnz(product.nnz);
        Conversions.requireArrays(result);
        handle.submit(call, queue -> {
            Sparse plain = multiply(queue, left, right, result);
            Structure.copyPattern(queue, plain, result);
            Elementwise.combine(queue, alpha, plain.valueVector(), false, beta, result.valueVector());
        });
    }

    /** The number of places in which a product, or a matrix with as many entries, has one. */
    private static long countTogether(LibraryCall call, Handle handle, Sparse a, Sparse b, Sparse other) {
        Conversions.requireArrays(other);
        LibraryCall.Query query = (queue, total) -> {
            Array counts = Array.scratch(queue, DataType.I64, other.rows());
            RowSource.sum(Scalar.Known.ONE, multiply(queue, a, b, other), Scalar.Known.ONE, other)
                    .count(queue, other.type(), other.rows(), counts);
            Structure.total(queue, other.rows(), counts, new Array(DataType.I64, total));
        };
        return handle.fetch(call, DataType.I64, query).getLong();
    }

    /** The product in scratch memory, with the shape, base and number of entries of a result. */
    private static Sparse multiply(WorkQueue queue, Sparse left, Sparse right, Sparse result) {
        Sparse a = Structure.narrowed(queue, left);
        Sparse b = Structure.narrowed(queue, right);
        DataType compute = Types.widened(result.type());
        Sparse plain = Structure.withNarrowScratchPattern(queue, result)
                .withValues(Array.scratch(queue, compute, result.nnz()));
        count(queue, a, b, plain);
        if (plain.nnz() > 0) {
            queue.provider(SparseProvider.class)
                    .fillProduct(
                            queue,
                            Elementwise.as(queue, a, compute, false),
                            Elementwise.as(queue, b, compute, false),
                            plain);
        }
        return plain;
    }

    private static void count(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        if (a.nnz() == 0 || b.nnz() == 0) {
            Elementwise.ramp(queue, c.rows() + 1, c.base(), 0, c.major());
        } else {
            queue.provider(SparseProvider.class).countProduct(queue, a, b, c);
        }
    }

    private static DataType check(int opA, int opB, SparseMatrix a, SparseMatrix b, SparseMatrix c, int computeType) {
        Result.NOT_SUPPORTED.unless(Operation.of(opA) == Operation.NONE && Operation.of(opB) == Operation.NONE);
        DataType type = Arguments.valueType(computeType);
        Types.compute(Types.widened(type).code(), type);
        for (SparseMatrix matrix : List.of(a, b, c)) {
            Sparse stored = matrix.stored();
            Result.NOT_SUPPORTED.unless(
                    matrix.format() == SparseMatrix.Format.CSR && matrix.batch().count() == 1);
            Result.NOT_SUPPORTED.unless(stored.type() == type);
            // Providers multiply with 32-bit indices.
            Result.INSUFFICIENT_RESOURCES.unless(
                    Math.max(stored.nnz(), Math.max(stored.rows(), stored.columns())) < Integer.MAX_VALUE);
        }
        Result.INVALID_VALUE.unless(a.stored().columns() == b.stored().rows());
        Result.INVALID_VALUE.unless(a.stored().rows() == c.stored().rows()
                && b.stored().columns() == c.stored().columns());
        return type;
    }
}
