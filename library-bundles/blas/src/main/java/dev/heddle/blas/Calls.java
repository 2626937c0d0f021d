package dev.heddle.blas;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import java.util.Set;

/** The forms of routines whose names say their types. */
final class Calls {
    private Calls() {}

    static void plain(LibraryCall call, DataType precision, Routine routine, Handle handle, long... words) {
        Submission.submit(call, handle, new Request(routine, words).problem(handle, precision));
    }

    static void batched(
            LibraryCall call, DataType precision, Routine routine, Batching batching, Handle handle, long... words) {
        Submission.submit(call, handle, new Request(routine, batching, Set.of(), words).problem(handle, precision));
    }

    static void index(
            LibraryCall call, DataType precision, Routine routine, boolean wide, Handle handle, long... words) {
        Submission.submit(call, handle, new Request(routine, words).problem(handle, precision), wide);
    }

    /** {@code gemv} on 16-bit operands, computed in floats. */
    static void halfGemv(LibraryCall call, DataType in, DataType out, Batching batching, Handle handle, long... words) {
        Problem problem = new Request(Routine.GEMV, batching, Set.of(), words)
                .problem(handle, DataType.F32, operand -> switch (operand) {
                    case A, X -> in;
                    case Y -> out;
                    default -> DataType.F32;
                });
        Submission.submit(call, handle, problem);
    }
}
