package dev.heddle.dnn;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;

/** Failures, with the reasons that {@code cudnnGetLastErrorString} gives. */
public final class Checks {
    private static final ThreadLocal<String> LAST_ERROR = ThreadLocal.withInitial(() -> "");

    private Checks() {}

    public static void require(boolean condition, String rule) {
        if (!condition) {
            throw badParameter(rule);
        }
    }

    public static RuntimeException badParameter(String rule) {
        LAST_ERROR.set(rule);
        return Result.BAD_PARAM.failure();
    }

    /** For what NVIDIA's library refuses too, so that programs expect it. */
    public static void supported(boolean condition, String limit) {
        if (!condition) {
            LAST_ERROR.set(limit);
            throw Result.NOT_SUPPORTED.failure();
        }
    }

    /** For what only Heddle lacks, of which the user is told. */
    public static HeddleException lacking(String feature) {
        String message = "cuDNN: Heddle does not implement " + feature;
        LAST_ERROR.set(message);
        return new HeddleException(Status.NOT_SUPPORTED, message);
    }

    static void getLastError(LibraryCall call, long message, long capacity) {
        if (message != 0 && capacity != 0) {
            String text = LAST_ERROR.get();
            int length = Long.compareUnsigned(capacity, text.length()) > 0 ? text.length() : (int) capacity - 1;
            NativeMemory.at(message, length + 1L).setString(0, text.substring(0, length));
            LAST_ERROR.remove();
        }
    }
}
