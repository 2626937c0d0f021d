package dev.heddle.blas;

import dev.heddle.api.library.LibraryCall;

/** {@code cublasSetVector} and its kin. A last argument, where there is one, is the stream of an asynchronous copy. */
final class Transfers {
    private Transfers() {}

    static void vector(
            LibraryCall call,
            long n,
            long elementBytes,
            long from,
            long fromStep,
            long to,
            long toStep,
            long... stream) {
        // NVIDIA leaves a negative length for the copy to refuse.
        Result.MAPPING_ERROR.unless(n >= 0);
        if (fromStep == 1 && toStep == 1) {
            matrix(call, n, 1, elementBytes, from, Math.max(n, 1), to, Math.max(n, 1), stream);
        } else {
            matrix(call, 1, n, elementBytes, from, fromStep, to, toStep, stream);
        }
    }

    static void matrix(
            LibraryCall call,
            long rows,
            long columns,
            long elementBytes,
            long from,
            long fromStep,
            long to,
            long toStep,
            long... stream) {
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0 && elementBytes > 0 && fromStep > 0 && toStep > 0);
        if (rows == 0 || columns == 0) {
            return;
        }
        Result.MAPPING_ERROR.unless(from != 0 && to != 0 && (columns == 1 || (fromStep >= rows && toStep >= rows)));
        long toPitch = Math.max(toStep, rows) * elementBytes;
        long fromPitch = Math.max(fromStep, rows) * elementBytes;
        if (stream.length == 0) {
            call.copy(to, toPitch, from, fromPitch, rows * elementBytes, columns);
        } else {
            call.copyAsync(stream[0], to, toPitch, from, fromPitch, rows * elementBytes, columns);
        }
    }
}
