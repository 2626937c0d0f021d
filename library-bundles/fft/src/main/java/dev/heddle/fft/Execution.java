package dev.heddle.fft;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.fft.Kind;

/** The {@code cufftExec} functions. */
final class Execution {
    private static final int FORWARD = -1;
    private static final int INVERSE = 1;

    private Execution() {}

    static void forward(LibraryCall call, int handle, long input, long output) {
        run(call, handle, input, output, FORWARD);
    }

    static void inverse(LibraryCall call, int handle, long input, long output) {
        run(call, handle, input, output, INVERSE);
    }

    static void run(LibraryCall call, int handle, long input, long output, int direction) {
        Plan plan = Plans.find(handle);
        Type type = plan.shape().type();
        Result.INVALID_VALUE.unless(input != 0 && output != 0);
        // Real arrays too must be aligned as complex ones.
        Result.INVALID_VALUE.unless((input | output) % (2L * type.precision().bytes()) == 0);
        Kind kind = type.kind();
        if (kind.isReal()) {
            Result.INVALID_VALUE.unless(direction == (kind.isForward() ? FORWARD : INVERSE));
        } else {
            Result.INVALID_VALUE.unless(direction == FORWARD || direction == INVERSE);
            kind = direction == FORWARD ? Kind.FORWARD : Kind.INVERSE;
        }
        call.submit(plan.stream(), plan.execution(kind, input, output));
    }
}
