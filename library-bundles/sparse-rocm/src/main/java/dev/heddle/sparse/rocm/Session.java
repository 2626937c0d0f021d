package dev.heddle.sparse.rocm;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** One operation's calls to rocSPARSE, on a queue's handle, with the descriptors and scalars that it makes for them. */
final class Session implements AutoCloseable {
    /** A queue's {@code rocsparse_handle}. It is made with the queue's device current. */
    private static final class StreamHandle implements AutoCloseable {
        private final Owned owned;
        private long handle;

        StreamHandle(RocmBinding binding) {
            owned = new Owned(binding);
        }

        long on(long stream) {
            if (handle == 0) {
                handle = owned.create("handle", "handle");
                owned.call("set_stream", handle, stream);
            }
            return handle;
        }

        @Override
        public void close() {
            owned.close();
        }
    }

    private final WorkQueue queue;
    private final StreamHandle handle;
    private final Owned owned;
    private final Arena arena = Arena.ofConfined();
    private final DataType type;
    private final boolean onDevice;

    /** @param onDevice whether scalars are passed in device memory */
    Session(RocmBinding binding, WorkQueue queue, DataType type, boolean onDevice) {
        this.queue = queue;
        this.type = type;
        this.onDevice = onDevice;
        handle = queue.cached(StreamHandle.class, StreamHandle.class, () -> new StreamHandle(binding));
        owned = new Owned(binding);
    }

    Owned owned() {
        return owned;
    }

    /** The name of a function's form for the session's type. */
    String typed(String function) {
        boolean single = type.real() == DataType.F32;
        return (type.isComplex() ? (single ? "c" : "z") : (single ? "s" : "d")) + function;
    }

    long scalar(Scalar scalar) {
        return scalar(scalar, type);
    }

    long scalar(Scalar scalar, DataType as) {
        return switch (scalar) {
            case Scalar.OnDevice(Array place) -> place.address();
            case Scalar.Known(double real, double imaginary) -> {
                MemorySegment parts = as.real() == DataType.F32
                        ? arena.allocateFrom(ValueLayout.JAVA_FLOAT, (float) real, (float) imaginary)
                        : arena.allocateFrom(ValueLayout.JAVA_DOUBLE, real, imaginary);
                yield onDevice ? queue.upload(parts) : parts.address();
            }
        };
    }

    /** Calls a function with the handle, the leading arguments that an operation's functions share, and the rest. */
    void run(String function, long[] leading, long... rest) {
        queue.onNativeQueue(stream -> {
            long own = handle.on(stream);
            owned.call("set_pointer_mode", own, owned.constant(onDevice ? "pointer_mode_device" : "pointer_mode_host"));
            owned.call(function, join(new long[] {own}, leading, rest));
        });
    }

    /** Where a function stores the size of the buffer that it needs. */
    long size() {
        return arena.allocate(ValueLayout.JAVA_LONG).address();
    }

    /** A buffer of that size. rocSPARSE refuses a null one even where it needs none. */
    long buffer(long size) {
        return queue.scratch(Math.max(1, NativeMemory.getLong(size)));
    }

    /** Asks a function for the size of a buffer, through a last argument, and returns such a buffer. */
    long buffer(String function, long[] leading, long... rest) {
        long size = size();
        run(function, join(leading, rest), size);
        return buffer(size);
    }

    static long[] join(long[]... parts) {
        return Arrays.stream(parts).flatMapToLong(Arrays::stream).toArray();
    }

    @Override
    public void close() {
        try (arena) {
            owned.close();
        }
    }
}
