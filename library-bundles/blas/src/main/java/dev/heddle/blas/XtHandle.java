package dev.heddle.blas;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.os.NativeMemory;
import java.util.EnumMap;
import java.util.Map;

/**
 * cublasXt, whose matrices may be on the host and whose calls wait for their work. All of that runs on the first of the
 * chosen devices, so the settings that share it out have no effect.
 */
final class XtHandle {
    private final Handle settings = new Handle();
    private int device = -1;
    private int blockSize = 1024;
    private int pinning;

    static void create(LibraryCall call, long out) {
        Result.INVALID_VALUE.unless(out != 0);
        NativeMemory.putLong(out, call.publish(new XtHandle()));
    }

    static void destroy(LibraryCall call, XtHandle handle) {
        Result.NOT_INITIALIZED.unless(call.withdraw(handle));
    }

    static void select(LibraryCall call, XtHandle handle, int count, long devices) {
        checkDevices(call, count, devices);
        handle.device = NativeMemory.getInt(devices);
        call.onDevice(handle.device).provider(BlasProvider.class).open();
    }

    /** Each device is on a board of its own. */
    static void countBoards(LibraryCall call, int count, long devices, long out) {
        checkDevices(call, count, devices);
        put(out, count);
    }

    static void mostBoards(LibraryCall call, long out) {
        put(out, call.deviceCount());
    }

    private static void checkDevices(LibraryCall call, int count, long devices) {
        Result.INVALID_VALUE.unless(count > 0 && devices != 0);
        for (long i = 0; i < count; i++) {
            int ordinal = NativeMemory.getInt(devices + i * Integer.BYTES);
            Result.INVALID_VALUE.unless(ordinal >= 0 && ordinal < call.deviceCount());
        }
    }

    static void setBlockSize(LibraryCall call, XtHandle handle, int size) {
        Result.INVALID_VALUE.unless(size > 0);
        handle.blockSize = size;
    }

    static void getBlockSize(LibraryCall call, XtHandle handle, long out) {
        put(out, handle.blockSize);
    }

    static void setPinning(LibraryCall call, XtHandle handle, int mode) {
        Result.INVALID_VALUE.unless(mode == 0 || mode == 1);
        handle.pinning = mode;
    }

    static void getPinning(LibraryCall call, XtHandle handle, long out) {
        put(out, handle.pinning);
    }

    static void setCpuRoutine(LibraryCall call, XtHandle handle, int routine, int type, long function) {
        checkSharing(routine, type);
    }

    static void setCpuRatio(LibraryCall call, XtHandle handle, int routine, int type, float ratio) {
        checkSharing(routine, type);
    }

    /** Only {@code gemm} can be shared with the CPU. */
    private static void checkSharing(int routine, int type) {
        Result.INVALID_VALUE.unless(type >= 0 && type < 4);
        Result.NOT_SUPPORTED.unless(routine == 0);
    }

    private static void put(long out, int value) {
        Result.INVALID_VALUE.unless(out != 0);
        NativeMemory.putInt(out, value);
    }

    static void run(LibraryCall caller, DataType precision, Routine routine, XtHandle handle, long... words) {
        Result.NOT_INITIALIZED.unless(handle.device >= 0);
        Problem problem = new Request(routine, words).problem(handle.settings, precision);
        if (Checks.isEmpty(problem)) {
            return;
        }
        LibraryCall call = caller.onDevice(handle.device);
        Map<Parameter, Stored> copies = new EnumMap<>(Parameter.class);
        try {
            Problem.Builder onDevice = problem.toBuilder();
            for (Parameter parameter : routine.operands()) {
                Shape shape = problem.shape(parameter);
                if (problem.operand(parameter) instanceof Stored given && given.address() != 0 && shape.count() > 0) {
                    Stored copy = Stored.strided(
                            precision, call.allocate(shape.count() * precision.bytes()), shape.rows(), 0);
                    copies.put(parameter, copy);
                    copy(call, copy, given, shape);
                    onDevice.set(parameter, copy);
                }
            }
            Submission.submit(call, handle.settings, onDevice.build());
            copies.forEach((parameter, copy) -> {
                if (routine.writes(parameter)) {
                    copy(call, problem.stored(parameter), copy, problem.shape(parameter));
                }
            });
            call.synchronize(handle.settings.stream());
        } finally {
            copies.values().forEach(copy -> call.free(copy.address()));
        }
    }

    private static void copy(LibraryCall call, Stored to, Stored from, Shape shape) {
        Transfers.matrix(
                call,
                shape.rows(),
                shape.columns(),
                to.type().bytes(),
                from.address(),
                from.step(),
                to.address(),
                to.step());
    }
}
