package dev.heddle.nccl;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.LibraryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Failures, with the reasons that {@code ncclGetLastError} gives. */
final class Checks {
    private static final int MESSAGE_BYTES = 1024;

    /** As in NCCL, the process has one. */
    private static final MemorySegment LAST_ERROR = Arena.global().allocate(MESSAGE_BYTES);

    private Checks() {}

    static void argument(boolean condition, String rule) {
        if (!condition) {
            throw failure(Result.InvalidArgument, rule);
        }
    }

    static void usage(boolean condition, String rule) {
        if (!condition) {
            throw failure(Result.InvalidUsage, rule);
        }
    }

    static long pointer(long address) {
        argument(address != 0, "a pointer is null");
        return address;
    }

    static LibraryException failure(Result result, String reason) {
        remember(reason);
        return result.failure();
    }

    /** For what only Heddle lacks, of which the user is told. */
    static HeddleException lacking(String reason) {
        remember(reason);
        return new HeddleException(Status.NOT_SUPPORTED, "NCCL: " + reason);
    }

    static synchronized void remember(String reason) {
        LAST_ERROR.setString(0, reason.substring(0, Math.min(reason.length(), MESSAGE_BYTES - 1)), US_ASCII);
    }

    static long lastError(LibraryCall call, long communicator) {
        return LAST_ERROR.address();
    }
}
