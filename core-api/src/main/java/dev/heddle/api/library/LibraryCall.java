package dev.heddle.api.library;

import dev.heddle.api.Host;
import dev.heddle.api.backend.DeviceProperties;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The call that a program's thread is making. Only that thread uses it, and only until the call returns.
 *
 * <p>Whatever needs a device starts the driver, and uses the thread's current context. A thread that has none gets the
 * first device's primary context, as from the CUDA runtime. A stream is a {@code CUstream} as the program gave it, which
 * may be 0 or {@code cudaStreamPerThread}.
 */
public interface LibraryCall {
    /** Work that leaves a result in device memory. */
    @FunctionalInterface
    interface Query {
        void enqueue(WorkQueue queue, long result);
    }

    Host host();

    /** The major version in the soname through which the call came: 12 for {@code libcublas.so.12}. */
    int release();

    /** Tells the user something, unless it has been said before. */
    void reportOnce(String message);

    /** Gives an object a handle, which differs from that of any other in any library. */
    long publish(Object object);

    /** The object of a handle, or null if the handle is stale, foreign or of another type. */
    <T> @Nullable T find(long handle, Class<T> type);

    /** Ends an object's handle, and returns whether it had one until now. */
    boolean withdraw(Object object);

    /** The ordinal of the current context's device. Fails if the context is not fit for work. */
    int device();

    int deviceCount();

    DeviceProperties properties();

    /** Needs no context. */
    Machine machine();

    /** This call as if a device's primary context were current. The thread's own context stays as it is. */
    LibraryCall onDevice(int ordinal);

    /** The provider that work would get now, for asking what it can do. Nobody may keep it. */
    <P> P provider(Class<P> type);

    /** Runs work after a stream's earlier work, or adds it to the graph that the stream is capturing. */
    void submit(long stream, Work work);

    /** Runs work, waits for it, and returns its result in little-endian order. It cannot be captured. */
    ByteBuffer fetch(long stream, int bytes, Query query);

    /** Waits as {@code cuStreamSynchronize} does. */
    void synchronize(long stream);

    boolean isCapturing(long stream);

    /** Copies rows between any two kinds of memory, as {@code cudaMemcpy2D} does. */
    void copy(long to, long toPitch, long from, long fromPitch, long rowBytes, long rows);

    /** Likewise, as {@code cudaMemcpy2DAsync} does. */
    void copyAsync(long stream, long to, long toPitch, long from, long fromPitch, long rowBytes, long rows);

    /** Whether kernels can use an address: it is not the program's pageable memory. */
    boolean isOnDevice(long address);

    /** Device memory that outlives the call, and ends with the context at the latest. */
    long allocate(long bytes);

    /** Likewise, memory that the host and all devices reach. */
    long allocatePinned(long bytes);

    /** Waits for the work that may use such memory, and frees it. Does nothing if its context has ended. */
    void free(long address);
}
