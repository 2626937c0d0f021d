package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;

/** A {@code cudnnHandle_t}. */
public final class DnnHandle {
    private volatile long stream;

    static void create(LibraryCall call, long handle) {
        Arguments.pointer(handle);
        call.device();
        Arguments.putLong(handle, call.publish(new DnnHandle()));
    }

    static void destroy(LibraryCall call, DnnHandle handle) {
        call.withdraw(handle);
    }

    static void setStream(LibraryCall call, DnnHandle handle, long stream) {
        handle.stream = stream;
    }

    static void getStream(LibraryCall call, DnnHandle handle, long stream) {
        Arguments.putLong(stream, handle.stream);
    }

    public void submit(LibraryCall call, Work work) {
        call.submit(stream, work);
    }
}
