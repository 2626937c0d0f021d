package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Structure;

/** Sorts of indices. Each rearranges a permutation alike, by which the program then gathers its values. */
final class Sorts {
    /** What a matrix is ordered by first. */
    enum By {
        ROW,
        COLUMN
    }

    private Sorts() {}

    static void identity(LibraryCall call, Handle handle, int count, long permutation) {
        Array order = Arguments.ints(permutation, count);
        handle.submit(call, queue -> Elementwise.ramp(queue, count, 0, 1, order));
    }

    static void bufferSize(
            LibraryCall call, Handle handle, int rows, int columns, int nnz, long major, long minor, long sizeOut) {
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0 && nnz >= 0);
        Handle.reportBufferSize(sizeOut);
    }

    static void coordinates(
            LibraryCall call,
            By by,
            Handle handle,
            int rows,
            int columns,
            int nnz,
            long rowIndices,
            long columnIndices,
            long permutation,
            long buffer) {
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0);
        Array inRows = Arguments.ints(rowIndices, nnz);
        Array inColumns = Arguments.ints(columnIndices, nnz);
        if (nnz > 0) {
            handle.submit(call, queue -> {
                Array order = order(queue, permutation, nnz);
                queue.provider(SparseProvider.class)
                        .sort(
                                queue,
                                by == By.ROW
                                        ? new Sparse(true, rows, columns, nnz, inRows, inColumns, order, 0)
                                        : new Sparse(true, columns, rows, nnz, inColumns, inRows, order, 0));
            });
        }
    }

    static void compressed(
            LibraryCall call,
            By by,
            Handle handle,
            int rows,
            int columns,
            int nnz,
            MatrixDescriptor descriptor,
            long offsets,
            long indices,
            long permutation,
            long buffer) {
        long minor = Arguments.ints(indices, nnz).address();
        Sparse csr = by == By.ROW
                ? descriptor.csr(rows, columns, nnz, offsets, minor, DataType.I32, 0)
                : descriptor.csr(columns, rows, nnz, offsets, minor, DataType.I32, 0);
        handle.submit(call, queue -> Structure.sortRows(queue, csr, order(queue, permutation, nnz)));
    }

    /** A program that has no values to move passes no permutation. */
    private static Array order(WorkQueue queue, long permutation, int nnz) {
        return permutation == 0 ? Structure.identity(queue, nnz) : Array.ints(permutation);
    }
}
