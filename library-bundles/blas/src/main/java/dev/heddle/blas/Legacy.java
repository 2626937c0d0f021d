package dev.heddle.blas;

import dev.heddle.api.HeddleException;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.LibraryException;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The API of {@code cublas.h}: one handle for the process, options as letters, scalars by value, and a status that waits
 * to be asked for.
 */
final class Legacy {
    private static final Handle HANDLE = new Handle();
    private static final AtomicInteger LAST_STATUS = new AtomicInteger();
    private static final ThreadLocal<MemorySegment> RESULT_SLOT =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(DataType.COMPLEX_F64.bytes(), Long.BYTES));

    private Legacy() {}

    static void init(LibraryCall call) {
        call.provider(BlasProvider.class).open();
    }

    static void shutdown(LibraryCall call) {
        setStream(call, 0);
    }

    static long takeStatus(LibraryCall call) {
        return LAST_STATUS.getAndSet(0);
    }

    static void setStream(LibraryCall call, long stream) {
        Handle.setStream(call, HANDLE, stream);
    }

    static void allocate(LibraryCall call, long count, long elementBytes, long out) {
        Result.INVALID_VALUE.unless(count > 0 && elementBytes > 0 && out != 0);
        NativeMemory.putLong(out, call.allocate(count * elementBytes));
    }

    static void free(LibraryCall call, long address) {
        if (address != 0) {
            call.free(address);
        }
    }

    /** The shim passes the address of each scalar, as the newer API would. */
    static void run(LibraryCall call, DataType precision, Routine routine, long... given) {
        long[] words = routine == Routine.TRMM ? inPlace(given) : given;
        Request request = new Request(routine, words);
        for (Parameter parameter : routine.parameters()) {
            if (parameter.kind() == Parameter.Kind.OPTION) {
                int at = request.positionOf(parameter);
                words[at] = parameter.letters().indexOf(Character.toUpperCase((char) words[at]));
            }
        }
        try {
            Submission.submit(call, HANDLE, request.problem(HANDLE, precision));
            LAST_STATUS.set(0);
        } catch (LibraryException refusal) {
            LAST_STATUS.set(refusal.code());
        } catch (HeddleException failure) {
            LAST_STATUS.set(Result.EXECUTION_FAILED.code());
            throw failure;
        }
    }

    /** Repeats B and its leading dimension as C's. */
    private static long[] inPlace(long[] words) {
        long[] longer = Arrays.copyOf(words, words.length + 2);
        System.arraycopy(words, words.length - 2, longer, words.length, 2);
        return longer;
    }

    /** Runs a routine that has a result, and returns the address of that. */
    static long reduce(LibraryCall call, DataType precision, Routine routine, long... given) {
        long result = RESULT_SLOT.get().fill((byte) 0).address();
        long[] words = Arrays.copyOf(given, given.length + 1);
        words[given.length] = result;
        run(call, precision, routine, words);
        return result;
    }

    static float reduceToFloat(LibraryCall call, DataType precision, Routine routine, long... words) {
        return NativeMemory.getFloat(reduce(call, precision, routine, words));
    }

    static double reduceToDouble(LibraryCall call, DataType precision, Routine routine, long... words) {
        return NativeMemory.getDouble(reduce(call, precision, routine, words));
    }

    static long reduceToIndex(LibraryCall call, DataType precision, Routine routine, long... words) {
        return NativeMemory.getInt(reduce(call, precision, routine, words));
    }
}
