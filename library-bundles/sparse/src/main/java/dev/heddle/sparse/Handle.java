package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.sparse.kernel.Elementwise;
import java.nio.ByteBuffer;

/** A {@code cusparseHandle_t}. */
final class Handle {
    /** What every query for a buffer's size answers. None is used, but some calls tell a query by a null buffer. */
    private static final long BUFFER_BYTES = 16;

    private volatile long stream;
    private volatile boolean scalarsOnDevice;

    static void create(LibraryCall call, long handleOut) {
        Arguments.notNull(handleOut);
        call.provider(SparseProvider.class).load();
        Arguments.publish(call, new Handle(), handleOut);
    }

    static void setStream(LibraryCall call, Handle handle, long stream) {
        handle.stream = stream;
    }

    static void getStream(LibraryCall call, Handle handle, long streamOut) {
        Arguments.putLong(streamOut, handle.stream);
    }

    static void setPointerMode(LibraryCall call, Handle handle, int mode) {
        handle.scalarsOnDevice = Arguments.flag(mode);
    }

    static void getPointerMode(LibraryCall call, Handle handle, long modeOut) {
        Arguments.putInt(modeOut, handle.scalarsOnDevice ? 1 : 0);
    }

    static void reportBufferSize(long sizeOut) {
        Arguments.putLong(sizeOut, BUFFER_BYTES);
    }

    static void reportIntBufferSize(long sizeOut) {
        Arguments.putInt(sizeOut, (int) BUFFER_BYTES);
    }

    /** A factor, from where the pointer mode says that it is. */
    Scalar scalar(long address, DataType type) {
        Arguments.notNull(address);
        return scalarsOnDevice ? new Scalar.OnDevice(new Array(type, address)) : Arguments.hostScalar(address, type);
    }

    void submit(LibraryCall call, Work work) {
        call.submit(stream, work);
    }

    /** Ends a call that comes in stages, once its arguments have been checked. */
    void perform(LibraryCall call, Stage stage, long sizeOutOrBuffer, Work work) {
        switch (stage) {
            case BUFFER_SIZE -> reportBufferSize(sizeOutOrBuffer);
            case PREPROCESS -> {}
            case RUN -> submit(call, work);
        }
    }

    /** Runs work whose result goes to where the pointer mode says. */
    void deliver(LibraryCall call, long destination, DataType type, LibraryCall.Query query) {
        Arguments.notNull(destination);
        if (scalarsOnDevice) {
            submit(call, queue -> query.enqueue(queue, destination));
        } else {
            NativeMemory.at(destination, type.bytes()).asByteBuffer().put(fetch(call, type, query));
        }
    }

    ByteBuffer fetch(LibraryCall call, DataType type, LibraryCall.Query query) {
        return call.fetch(stream, type.bytes(), query);
    }

    /** Stores a number that the host has where the pointer mode says. */
    void put(LibraryCall call, long destination, int number) {
        Arguments.notNull(destination);
        if (scalarsOnDevice) {
            submit(call, queue -> Elementwise.ramp(queue, 1, number, 0, Array.ints(destination)));
        } else {
            NativeMemory.putInt(destination, number);
        }
    }
}
