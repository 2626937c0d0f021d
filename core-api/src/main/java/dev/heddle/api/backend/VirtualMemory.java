package dev.heddle.api.backend;

import dev.heddle.api.os.Platform;

/** Device memory mapped at addresses of the caller's choice. Addresses and sizes are multiples of the granularity. */
public interface VirtualMemory {
    long granularity();

    /** Reserves addresses, at {@code hint} if that is not 0 and is free. */
    long reserve(long hint, long bytes, long alignment);

    void release(long address, long bytes);

    /** Creates physical memory and returns its handle. */
    long create(long bytes);

    /**
     * As {@link #create}, for memory that is only ever mapped whole and in one place at a time, at addresses that nothing
     * else in the process would take while they are briefly free.
     */
    default long createUnaliased(long bytes) {
        return create(bytes);
    }

    /** Frees physical memory that is no longer mapped. */
    void destroy(long memory, long bytes);

    /** Maps memory from its start, with no access. */
    void map(long address, long bytes, long memory);

    void unmap(long address, long bytes);

    void setAccess(long address, long bytes, Platform.Access access);

    /** Whether mapped memory is the host's own, so that any backend can copy to and from it as host memory. */
    default boolean isHostMemory() {
        return false;
    }
}
