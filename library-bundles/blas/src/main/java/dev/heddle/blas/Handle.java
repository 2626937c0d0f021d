package dev.heddle.blas;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.os.NativeMemory;

/** A {@code cublasHandle_t}, which is also a {@code cublasLtHandle_t}. */
@SuppressWarnings("EnumOrdinal") // The settings are an array of numbers.
public final class Handle {
    /** The numbers that a handle keeps, with the greatest that each may be. Most only allow shortcuts on NVIDIA's GPUs. */
    enum Setting {
        POINTER_MODE(1),
        ATOMICS_MODE(1),
        MATH_MODE(31),
        SM_COUNT_TARGET(Integer.MAX_VALUE),
        EMULATION_STRATEGY(2),
        ENVIRONMENT_MODE(1);

        private final int greatest;

        Setting(int greatest) {
            this.greatest = greatest;
        }
    }

    private final int[] settings = new int[Setting.values().length];
    private volatile long stream;

    Handle() {}

    public static void create(LibraryCall call, long out) {
        Result.INVALID_VALUE.unless(out != 0);
        call.provider(BlasProvider.class).open();
        NativeMemory.putLong(out, call.publish(new Handle()));
    }

    public static void destroy(LibraryCall call, Handle handle) {
        Result.NOT_INITIALIZED.unless(call.withdraw(handle));
    }

    static void set(LibraryCall call, Setting setting, Handle handle, int value) {
        Result.INVALID_VALUE.unless(value >= 0 && value <= setting.greatest);
        handle.settings[setting.ordinal()] = value;
    }

    static void get(LibraryCall call, Setting setting, Handle handle, long out) {
        Result.INVALID_VALUE.unless(out != 0);
        NativeMemory.putInt(out, handle.settings[setting.ordinal()]);
    }

    static void setStream(LibraryCall call, Handle handle, long stream) {
        handle.stream = stream;
    }

    static void getStream(LibraryCall call, Handle handle, long out) {
        Result.INVALID_VALUE.unless(out != 0);
        NativeMemory.putLong(out, handle.stream);
    }

    /** A program gives a workspace so that captured calls allocate nothing. Scratch memory from the driver is safe there too. */
    static void setWorkspace(LibraryCall call, Handle handle, long workspace, long bytes) {}

    long stream() {
        return stream;
    }

    boolean hasScalarsOnHost() {
        return settings[Setting.POINTER_MODE.ordinal()] == 0;
    }

    boolean allowsAtomics() {
        return settings[Setting.ATOMICS_MODE.ordinal()] != 0;
    }
}
