package dev.heddle.api.library;

import dev.heddle.api.Dim3;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Queue;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * A stream, while one piece of {@link Work} is put on it. Steps run in the order in which they are added, and no other
 * library's come between them. It is valid only on the calling thread, until {@link Work#enqueue} returns.
 */
public interface WorkQueue {
    /** Arithmetic on the host. Whatever it throws becomes a fault of the context, as a kernel's does. */
    @FunctionalInterface
    interface HostCode {
        void run(Operands operands);
    }

    /** One of many independent parts of such arithmetic, which may run at once. */
    @FunctionalInterface
    interface HostPart {
        void run(Operands operands, long part);
    }

    /**
     * The service of this type that is named {@code hip} on that backend, and otherwise the one named {@code cpu}. The
     * first uses {@link #onNativeQueue}, the second {@link #onHost}; either may use all else.
     */
    <P> P provider(Class<P> type);

    /** The backend's queue, for copies, fills and waits. */
    Queue queue();

    /** The backend's device. */
    Device device();

    /** Device memory with any contents, on a 256-byte boundary, that is this work's alone until its last step ends. */
    long scratch(long bytes);

    /** Scratch memory that holds a copy of some bytes, taken now. */
    long upload(MemorySegment bytes);

    /**
     * Launches one of the library's own kernels, on any backend. Each argument gives a parameter its low bytes, so a
     * float is passed as its bits. An empty grid does nothing.
     */
    void launch(PtxKernel kernel, Dim3 grid, Dim3 block, int dynamicSharedBytes, long... arguments);

    /**
     * Adds host code. It may run before this returns, or later on another thread, and is skipped after a fault. It must
     * not wait for other work.
     */
    void onHost(HostCode code);

    /** Likewise, with parts that the CPU backend deals out to its workers. Each should keep to its own thread. */
    void onHost(long parts, HostPart code);

    /**
     * Hands the {@code hipStream_t} to an action now, with its device current on this thread, for a vendor's library to
     * add work to. The action must not use this queue. It is skipped after a fault.
     */
    void onNativeQueue(LongConsumer action);

    /**
     * What a provider keeps with this queue, such as a vendor's handle or plan, found by a key that compares by value.
     * It is closed, once no work uses it, when many newer ones of the key's class have been made, when a provider is
     * replaced, or when the queue ends. So a provider never hears that a program has destroyed something.
     */
    <T extends AutoCloseable> T cached(Object key, Class<T> type, Supplier<T> maker);
}
