package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Boost;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Structure;
import org.jspecify.annotations.Nullable;

/** A {@code csrilu02Info_t} or {@code csric02Info_t}, and the incomplete factorisations that go with them. */
final class Factorisation {
    enum Kind {
        LU,
        CHOLESKY
    }

    /** Device memory for the first zero pivot, from the first analysis on. */
    private @Nullable Array zeroPivot;

    private @Nullable Boost boost;

    static void create(LibraryCall call, long infoOut) {
        Arguments.publish(call, new Factorisation(), infoOut);
    }

    static void destroy(LibraryCall call, long handle) {
        Factorisation info = Arguments.withdraw(call, Factorisation.class, handle);
        if (info != null && info.zeroPivot != null) {
            call.free(info.zeroPivot.address());
        }
    }

    static void setBoost(
            LibraryCall call,
            DataType type,
            Handle handle,
            Factorisation info,
            int enable,
            long tolerance,
            long value) {
        info.boost = enable == 0 ? null : new Boost(handle.scalar(tolerance, DataType.F64), handle.scalar(value, type));
    }

    static void bufferSize(
            LibraryCall call,
            Handle handle,
            int order,
            int nnz,
            MatrixDescriptor descriptor,
            long values,
            long offsets,
            long indices,
            Factorisation info,
            long sizeOut) {
        descriptor.base();
        Result.INVALID_VALUE.unless(order >= 0 && nnz >= 0);
        Handle.reportIntBufferSize(sizeOut);
    }

    static void analyse(
            LibraryCall call,
            DataType type,
            Handle handle,
            int order,
            int nnz,
            MatrixDescriptor descriptor,
            long values,
            long offsets,
            long indices,
            Factorisation info,
            int policy,
            long buffer) {
        Sparse matrix = descriptor.csr(
                order, order, nnz, offsets, Arguments.ints(indices, nnz).address(), type, values);
        if (info.zeroPivot == null) {
            info.zeroPivot = Array.ints(call.allocate(Integer.BYTES));
        }
        Array position = info.zeroPivot;
        handle.submit(call, queue -> Structure.findMissingDiagonal(queue, matrix, position));
    }

    static void factorise(
            LibraryCall call,
            DataType type,
            Kind kind,
            Handle handle,
            int order,
            int nnz,
            MatrixDescriptor descriptor,
            long values,
            long offsets,
            long indices,
            Factorisation info,
            int policy,
            long buffer) {
        Sparse matrix = descriptor.csr(order, order, nnz, offsets, indices, type, values);
        Array position = info.zeroPivot;
        if (position == null) {
            throw Result.INVALID_VALUE.failure();
        }
        if (nnz > 0) {
            Conversions.requireArrays(matrix);
            Boost boost = info.boost;
            handle.submit(call, queue -> {
                SparseProvider provider = queue.provider(SparseProvider.class);
                switch (kind) {
                    case LU -> provider.factoriseLu(queue, matrix, boost, position);
                    case CHOLESKY -> provider.factoriseCholesky(queue, matrix, position);
                }
            });
        }
    }

    static void zeroPivot(LibraryCall call, Handle handle, Factorisation info, long positionOut) {
        Array found = info.zeroPivot;
        int position = found == null
                ? -1
                : handle.fetch(
                                call,
                                DataType.I32,
                                (queue, result) -> Elementwise.shift(queue, 1, found, 0, Array.ints(result)))
                        .getInt();
        handle.put(call, positionOut, position);
        Result.ZERO_PIVOT.unless(position < 0);
    }
}
