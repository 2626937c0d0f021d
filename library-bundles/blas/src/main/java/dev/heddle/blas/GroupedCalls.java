package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.C;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.os.NativeMemory;
import java.util.ArrayList;
import java.util.List;

/** Several batched products in one call. Most arguments are arrays on the host, with an element for each group. */
final class GroupedCalls {
    /** Among the arguments of the Ex form. */
    private static final int GROUP_COUNT = 16;

    private static final int GROUP_SIZES = 17;
    private static final int COMPUTE_TYPE = 18;

    private GroupedCalls() {}

    static void gemm(LibraryCall call, DataType type, boolean wide, Handle handle, long... w) {
        int code = type.code();
        gemmEx(
                call, wide, handle, w[0], w[1], w[2], w[3], w[4], w[5], w[6], code, w[7], w[8], code, w[9], w[10],
                w[11], code, w[12], w[13], w[14], code);
    }

    static void gemmEx(LibraryCall call, boolean wide, Handle handle, long... words) {
        Result.NOT_SUPPORTED.unless(handle.hasScalarsOnHost());
        Result.INVALID_VALUE.unless(words[GROUP_COUNT] >= 0);
        Request arrays = new Request(Routine.GEMM, Batching.NONE, TypedCalls.MATRICES, words);
        DataType computed = Types.ofProduct(words[COMPUTE_TYPE], arrays.typeOf(A), arrays.typeOf(B), arrays.typeOf(C));
        List<Problem> groups = new ArrayList<>();
        long before = 0;
        for (long group = 0; group < words[GROUP_COUNT]; group++) {
            long[] own = words.clone();
            for (Parameter parameter : Routine.GEMM.parameters()) {
                int at = arrays.positionOf(parameter);
                switch (parameter.kind()) {
                    case OPTION -> own[at] = element(words[at], group, false);
                    case SIZE -> own[at] = element(words[at], group, wide);
                    case SCALAR -> own[at] += words[at] == 0 ? 0 : group * computed.bytes();
                    default -> {
                        own[at] += before * Long.BYTES;
                        own[at + 2] = element(words[at + 2], group, wide);
                    }
                }
            }
            own[GROUP_COUNT] = element(words[GROUP_SIZES], group, wide);
            Request request = new Request(Routine.GEMM, Batching.POINTERS, TypedCalls.MATRICES, own);
            groups.add(TypedCalls.product(handle, request, words[COMPUTE_TYPE]));
            before += own[GROUP_COUNT];
        }
        groups.forEach(problem -> Submission.submit(call, handle, problem));
    }

    private static long element(long array, long index, boolean wide) {
        Result.INVALID_VALUE.unless(array != 0);
        return wide
                ? NativeMemory.getLong(array + index * Long.BYTES)
                : NativeMemory.getInt(array + index * Integer.BYTES);
    }
}
