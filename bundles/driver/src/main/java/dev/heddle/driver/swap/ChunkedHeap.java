package dev.heddle.driver.swap;

import static dev.heddle.driver.call.Checks.alignUp;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.driver.call.Out;
import dev.heddle.driver.device.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Cuts allocations from chunks, because mapping or registering each by itself would make a swap slow. Thread-safe. */
final class ChunkedHeap {
    /** Chunks are multiples of {@link AddressPlan#GRANULARITY}, start as zeros where they are the host's, and never abut. */
    interface Source {
        long obtain(long bytes);

        void giveBack(long address, long bytes);

        /** Whether the memory is the host's, which Heddle hands out as zeros. */
        boolean isHostMemory();
    }

    /** Copying across a hole of this size is quicker than starting another copy. */
    private static final long NEGLIGIBLE_HOLE = 128 << 10;

    /** Large arrays lie a little apart. Otherwise equal indices into them would compete for one set of a CPU's cache. */
    private static final long STAGGER = 9L * Limits.ALIGNMENT;

    private static final long STAGGERED_FROM = 256 << 10;
    private static final int STAGGERED_STARTS = 16;

    private final Source source;
    private final long chunkBytes;
    private final NavigableMap<Long, Range> chunks = new TreeMap<>();
    private final FreeRanges free = new FreeRanges();

    /** The allocations that have a chunk to themselves, by the chunk's address. */
    private final Map<Long, Range> soleTenants = new HashMap<>();

    /** One empty chunk is kept, for programs that allocate and free by turns. */
    private @Nullable Range spare;

    private int largeAllocations;

    ChunkedHeap(Source source, long chunkBytes) {
        this.source = source;
        this.chunkBytes = chunkBytes;
    }

    long allocate(long bytes) {
        try {
            return isShared(bytes) ? allocateShared(bytes) : allocateAlone(bytes);
        } catch (HeddleException e) {
            if (e.status() != Status.OUT_OF_MEMORY) {
                throw e;
            }
            giveBack(replaceSpare(null));
            return allocateAlone(bytes);
        }
    }

    void free(long address, long bytes) {
        // Outside the lock, because a backend may wait for its device.
        giveBack(vacate(address, bytes));
    }

    /** What the chunks hold for further allocations. */
    synchronized long freeBytes() {
        return free.total();
    }

    /** The parts of a chunk that hold data. */
    synchronized List<Range> liveIn(Range chunk) {
        Range tenant = soleTenants.get(chunk.address());
        return tenant != null ? List.of(tenant) : free.takenIn(chunk, NEGLIGIBLE_HOLE);
    }

    /** Gives all chunks back, whatever they hold. */
    synchronized void close() {
        chunks.values().forEach(this::giveBack);
    }

    private boolean isShared(long bytes) {
        return bytes <= chunkBytes / 4;
    }

    private long allocateShared(long bytes) {
        long address = takeFree(padded(bytes));
        if (address == 0) {
            Range chunk = new Range(source.obtain(chunkBytes), chunkBytes);
            synchronized (this) {
                chunks.put(chunk.address(), chunk);
                free.give(chunk.address() + padded(bytes), chunkBytes - padded(bytes));
            }
            return chunk.address();
        }
        if (source.isHostMemory()) {
            Out.clear(address, bytes);
        }
        return address;
    }

    private synchronized long takeFree(long bytes) {
        long address = free.take(bytes, Limits.ALIGNMENT);
        if (spare != null && spare.address() == address) {
            spare = null;
        }
        return address;
    }

    private long allocateAlone(long bytes) {
        long lead = nextStagger();
        long size = alignUp(lead + bytes, AddressPlan.GRANULARITY);
        Range chunk = new Range(source.obtain(size), size);
        synchronized (this) {
            chunks.put(chunk.address(), chunk);
            soleTenants.put(chunk.address(), new Range(chunk.address() + lead, bytes));
        }
        return chunk.address() + lead;
    }

    private synchronized long nextStagger() {
        return Math.floorMod(largeAllocations++, STAGGERED_STARTS) * STAGGER;
    }

    /** Returns the chunk that is to be given back, if any. */
    private synchronized @Nullable Range vacate(long address, long bytes) {
        Range chunk = Objects.requireNonNull(chunks.floorEntry(address)).getValue();
        if (soleTenants.remove(chunk.address()) != null) {
            return chunks.remove(chunk.address());
        }
        free.give(address, padded(bytes));
        if (!free.takeAt(chunk.address(), chunk.bytes())) {
            return null;
        }
        free.give(chunk.address(), chunk.bytes());
        return replaceSpare(chunk);
    }

    /** Returns the former spare chunk, which is no longer this heap's. */
    private synchronized @Nullable Range replaceSpare(@Nullable Range chunk) {
        Range former = spare;
        spare = chunk;
        if (former != null) {
            free.takeAt(former.address(), former.bytes());
            chunks.remove(former.address());
        }
        return former;
    }

    private void giveBack(@Nullable Range chunk) {
        if (chunk != null) {
            source.giveBack(chunk.address(), chunk.bytes());
        }
    }

    private static long padded(long bytes) {
        return alignUp(Math.max(bytes, 1), Limits.ALIGNMENT) + (bytes >= STAGGERED_FROM ? STAGGER : 0);
    }
}
