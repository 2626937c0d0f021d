package dev.heddle.api.backend;

import dev.heddle.api.HeddleException;
import java.util.function.Consumer;

/**
 * Work that runs in order, while the caller goes on. Thread-safe.
 *
 * <p>After a kernel faults, the queue skips later kernels, copies and fills, but still completes events and runs
 * calls. {@link #isIdle} and {@link #synchronize} then throw the fault as a {@link HeddleException}, as do the events
 * recorded behind it.
 */
public interface Queue extends AutoCloseable {
    /** How {@link #awaitValue} compares memory with its operand. */
    enum Condition {
        /** The difference, taken as signed, is not negative. */
        AT_LEAST,
        EQUAL,
        /** {@code memory & operand} is not 0. */
        AND,
        /** {@code ~(memory | operand)} is not 0. */
        NOR
    }

    void launch(LoadedKernel kernel, Launch launch);

    /** Host memory on either side must stay as it is until the copy has run. */
    void copy(Region to, Region from, Extent extent);

    /** Repeats the low {@code patternBytes} (1, 2 or 4) bytes of a pattern over device memory. */
    void fill(Region to, Extent extent, int pattern, int patternBytes);

    /** Makes the event stand for the work queued so far. */
    void record(Event event);

    /** Holds later work until the work that the event now stands for is done. It may be another device's. */
    void await(Event event);

    /** Holds later work until 4 or 8 bytes at a device address meet a condition. */
    void awaitValue(long address, int bytes, Condition condition, long operand);

    /** Runs host code, which may block, on a thread of the backend's. Later work waits for it. */
    void call(Runnable function);

    /** Runs an action now, on this thread, that adds a library's work. The action may also use the other methods. */
    void withAccess(Consumer<QueueAccess> action);

    boolean isIdle();

    void synchronize();

    /** Frees the queue once its work is done, without waiting for that. */
    @Override
    void close();
}
