package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.Platform;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Device memory. It is zero when handed out, and lies between inaccessible gaps, away from the JVM's and the program's.
 * Thread-safe.
 */
final class Heap {
    static final long HUGE_PAGE = 2 << 20;

    private static final int ALIGNMENT = 512;

    /** Up to this size, allocations are powers of two cut from slabs, which are kept for reuse. */
    private static final long SMALL = 256 << 10;

    /**
     * Large allocations start at different distances from a huge page's start. Otherwise equal indices into several
     * arrays would compete for one cache set. A step of 512 bytes within a page would halve the C library's speed
     * of copying between neighbours on Zen 3.
     */
    private static final int STAGGER = 10 * ALIGNMENT;

    private static final int STAGGERED_STARTS = 16;

    /**
     * Freed blocks up to this size are kept for the next request of their size. Clearing one is many times quicker than
     * getting new pages, few of which would be huge.
     */
    private static final long MEDIUM = 8 << 20;

    private static final long MOST_KEPT_BYTES = 64 << 20;

    private record Block(long start, long extent) {}

    /** The chunks of one size: those given back, and the rest of the newest slab. */
    private static final class SizeClass {
        final Deque<Long> freed = new ArrayDeque<>();
        long next;
        long end;
    }

    private final Platform platform;
    private final NativeFunction memset;
    private final long capacity;
    private final SizeClass[] classes = new SizeClass[Long.SIZE];
    private final List<Long> slabs = new ArrayList<>();

    /** The most recently freed first. */
    private final Deque<Block> kept = new ArrayDeque<>();

    private long keptBytes;
    private final AtomicLong used = new AtomicLong();
    private final AtomicInteger largeAllocations = new AtomicInteger();

    Heap(Platform platform) {
        this.platform = platform;
        memset = new NativeFunction(platform.cFunction("memset"));
        // Programs that size their buffers by the device's memory count on the host having more besides.
        capacity = platform.totalMemory() / 4 * 3;
    }

    long capacity() {
        return capacity;
    }

    long available() {
        return Math.min(capacity - used.get(), platform.availableMemory());
    }

    long allocate(long bytes) {
        charge(bytes);
        try {
            return bytes <= SMALL ? allocateSmall(sizeClass(bytes)) : allocateLarge(bytes);
        } catch (HeddleException e) {
            refund(bytes);
            throw e;
        }
    }

    void free(long address, long bytes) {
        if (bytes <= SMALL) {
            synchronized (this) {
                classes[sizeClass(bytes)].freed.push(address);
            }
        } else if (bytes <= MEDIUM) {
            keep(new Block(address & -HUGE_PAGE, extent(bytes)));
        } else {
            unmap(address & -HUGE_PAGE, extent(bytes));
        }
        refund(bytes);
    }

    /** Counts memory against the capacity. The system would promise more than it has, and end the process later. */
    void charge(long bytes) {
        if (Long.compareUnsigned(bytes, capacity) <= 0) {
            if (used.addAndGet(bytes) <= capacity) {
                return;
            }
            refund(bytes);
        }
        throw new HeddleException(
                Status.OUT_OF_MEMORY, "cannot allocate " + Long.toUnsignedString(bytes) + " bytes: out of memory");
    }

    void refund(long bytes) {
        used.addAndGet(-bytes);
    }

    /** Returns the slabs and the kept blocks, once nothing is allocated. */
    synchronized void close() {
        for (long slab : slabs) {
            unmap(slab, HUGE_PAGE / 2);
        }
        trimKept(0);
    }

    private long allocateLarge(long bytes) {
        long stagger = Math.floorMod(largeAllocations.getAndIncrement(), STAGGERED_STARTS) * (long) STAGGER;
        long start = takeKept(extent(bytes));
        return start == 0 ? map(extent(bytes)) + stagger : memset.call(start + stagger, 0, bytes);
    }

    /** Returns the start of a block, or 0 if none of this size is kept. */
    private synchronized long takeKept(long extent) {
        for (Iterator<Block> blocks = kept.iterator(); blocks.hasNext(); ) {
            Block block = blocks.next();
            if (block.extent == extent) {
                blocks.remove();
                keptBytes -= extent;
                return block.start;
            }
        }
        return 0;
    }

    private synchronized void keep(Block block) {
        kept.push(block);
        keptBytes += block.extent;
        trimKept(MOST_KEPT_BYTES);
    }

    private void trimKept(long mostBytes) {
        while (keptBytes > mostBytes) {
            Block oldest = kept.removeLast();
            keptBytes -= oldest.extent;
            unmap(oldest.start, oldest.extent);
        }
    }

    private synchronized long allocateSmall(int sizeClass) {
        if (classes[sizeClass] == null) {
            classes[sizeClass] = new SizeClass();
        }
        SizeClass chunks = classes[sizeClass];
        long size = 1L << sizeClass;
        Long reused = chunks.freed.poll();
        if (reused != null) {
            return memset.call(reused, 0, size);
        }
        if (chunks.next == chunks.end) {
            // Less than a huge page, so that a few small allocations do not take one.
            chunks.next = map(HUGE_PAGE / 2);
            chunks.end = chunks.next + HUGE_PAGE / 2;
            slabs.add(chunks.next);
        }
        chunks.next += size;
        return chunks.next - size;
    }

    /** Maps memory at the start of a huge page, with a gap of that size on each side. */
    private long map(long bytes) {
        long reserved = bytes + 2 * HUGE_PAGE;
        long start = Mappings.reserveAligned(platform, 0, reserved, HUGE_PAGE) + HUGE_PAGE;
        try {
            platform.protect(start, bytes, Platform.Access.READ_WRITE);
        } catch (HeddleException e) {
            unmap(start, bytes);
            throw e;
        }
        platform.preferHugePages(start, bytes);
        return start;
    }

    private void unmap(long start, long bytes) {
        platform.release(start - HUGE_PAGE, bytes + 2 * HUGE_PAGE);
    }

    private long extent(long bytes) {
        return Math.ceilDiv(bytes + (long) STAGGER * STAGGERED_STARTS, platform.pageSize()) * platform.pageSize();
    }

    private static int sizeClass(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, ALIGNMENT) - 1);
    }
}
