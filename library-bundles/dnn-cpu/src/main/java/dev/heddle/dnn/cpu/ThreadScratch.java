package dev.heddle.dnn.cpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Host memory that each worker keeps between convolutions, since fresh pages cost more than filling them. */
final class ThreadScratch {
    private static final long MOST_KEPT = 64L << 20;
    private static final ThreadLocal<MemorySegment> KEPT = ThreadLocal.withInitial(() -> MemorySegment.NULL);

    private ThreadScratch() {}

    /** Memory that is valid until the arena is closed, or this thread asks again. */
    static long take(long bytes, int alignment, Arena arena) {
        if (bytes > MOST_KEPT) {
            return arena.allocate(bytes, alignment).address();
        }
        if (KEPT.get().byteSize() < bytes) {
            KEPT.set(Arena.ofAuto().allocate(Long.highestOneBit(bytes - 1) << 1, alignment));
        }
        return KEPT.get().address();
    }
}
