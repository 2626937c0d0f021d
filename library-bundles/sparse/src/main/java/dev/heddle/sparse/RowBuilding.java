package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.sparse.kernel.RowSource;
import dev.heddle.sparse.kernel.Structure;

/** The functions for one type each that count a new CSR matrix's entries, and then fill it in. */
final class RowBuilding {
    private RowBuilding() {}

    static void sum(
            LibraryCall call,
            DataType type,
            Stage stage,
            Handle handle,
            int rows,
            int columns,
            long alpha,
            MatrixDescriptor a,
            int nnzA,
            long valuesA,
            long offsetsA,
            long indicesA,
            long beta,
            MatrixDescriptor b,
            int nnzB,
            long valuesB,
            long offsetsB,
            long indicesB,
            MatrixDescriptor c,
            long valuesC,
            long offsetsC,
            long indicesC,
            long sizeOutOrBuffer) {
        Sparse left = a.csr(rows, columns, nnzA, offsetsA, indicesA, type, valuesA);
        Sparse right = b.csr(rows, columns, nnzB, offsetsB, indicesB, type, valuesB);
        if (stage == Stage.BUFFER_SIZE) {
            Handle.reportBufferSize(sizeOutOrBuffer);
            return;
        }
        RowSource source = RowSource.sum(handle.scalar(alpha, type), left, handle.scalar(beta, type), right);
        Sparse result = c.csr(rows, columns, 0, offsetsC, indicesC, type, valuesC);
        handle.submit(call, queue -> source.store(queue, result));
    }

    static void countSum(
            LibraryCall call,
            Handle handle,
            int rows,
            int columns,
            MatrixDescriptor a,
            int nnzA,
            long offsetsA,
            long indicesA,
            MatrixDescriptor b,
            int nnzB,
            long offsetsB,
            long indicesB,
            MatrixDescriptor c,
            long offsetsC,
            long totalOut,
            long buffer) {
        DataType any = DataType.F32;
        RowSource source = RowSource.sum(
                Scalar.Known.ONE,
                a.csr(rows, columns, nnzA, offsetsA, indicesA, any, 0),
                Scalar.Known.ONE,
                b.csr(rows, columns, nnzB, offsetsB, indicesB, any, 0));
        Sparse result = c.csr(rows, columns, 0, Arguments.notNull(offsetsC), 0, any, 0);
        handle.deliver(call, totalOut, DataType.I32, (queue, total) -> {
            source.measure(queue, result);
            Conversions.countEntries(queue, result, Array.ints(total));
        });
    }

    static void countDense(
            LibraryCall call,
            DataType type,
            Handle handle,
            int direction,
            int rows,
            int columns,
            MatrixDescriptor descriptor,
            long values,
            int ld,
            long counts,
            long totalOut) {
        descriptor.base();
        Result.INVALID_VALUE.unless(ld >= rows);
        Dense matrix = new Dense(Arguments.array(type, values, Math.min(rows, columns)), rows, columns, ld, false);
        Dense lines = Arguments.flag(direction) ? matrix.transposed() : matrix;
        count(call, handle, RowSource.nonZeros(lines), type, lines.rows(), counts, totalOut);
    }

    static void countLarge(
            LibraryCall call,
            DataType type,
            Handle handle,
            int rows,
            MatrixDescriptor descriptor,
            long values,
            long offsets,
            long counts,
            long totalOut,
            double tolerance) {
        RowSource source = above(descriptor.csr(rows, 0, 0, offsets, 0, type, values), tolerance);
        count(call, handle, source, type, rows, counts, totalOut);
    }

    static void keepLarge(
            LibraryCall call,
            DataType type,
            Handle handle,
            int rows,
            int columns,
            MatrixDescriptor descriptor,
            long values,
            long indices,
            long offsets,
            int nnz,
            long counts,
            long newValues,
            long newIndices,
            long newOffsets,
            double tolerance) {
        RowSource source = above(descriptor.csr(rows, columns, nnz, offsets, indices, type, values), tolerance);
        Sparse result = descriptor.csr(rows, columns, 0, Arguments.notNull(newOffsets), newIndices, type, newValues);
        handle.submit(call, queue -> {
            source.measure(queue, result);
            source.store(queue, result);
        });
    }

    // A complex tolerance comes by its address, and only its real part counts.

    static void countLargeComplex(
            LibraryCall call,
            DataType type,
            Handle handle,
            int rows,
            MatrixDescriptor descriptor,
            long values,
            long offsets,
            long counts,
            long totalOut,
            long tolerance) {
        countLarge(
                call,
                type,
                handle,
                rows,
                descriptor,
                values,
                offsets,
                counts,
                totalOut,
                Arguments.hostScalar(tolerance, type).real());
    }

    static void keepLargeComplex(
            LibraryCall call,
            DataType type,
            Handle handle,
            int rows,
            int columns,
            MatrixDescriptor descriptor,
            long values,
            long indices,
            long offsets,
            int nnz,
            long counts,
            long newValues,
            long newIndices,
            long newOffsets,
            long tolerance) {
        keepLarge(
                call,
                type,
                handle,
                rows,
                columns,
                descriptor,
                values,
                indices,
                offsets,
                nnz,
                counts,
                newValues,
                newIndices,
                newOffsets,
                Arguments.hostScalar(tolerance, type).real());
    }

    private static RowSource above(Sparse matrix, double tolerance) {
        Result.INVALID_VALUE.unless(tolerance >= 0);
        return RowSource.above(matrix, tolerance);
    }

    private static void count(
            LibraryCall call,
            Handle handle,
            RowSource source,
            DataType type,
            long rows,
            long countsOut,
            long totalOut) {
        Array counts = Arguments.ints(countsOut, rows);
        handle.deliver(call, totalOut, DataType.I32, (queue, total) -> {
            source.count(queue, type, rows, counts);
            Structure.total(queue, rows, counts, Array.ints(total));
        });
    }
}
