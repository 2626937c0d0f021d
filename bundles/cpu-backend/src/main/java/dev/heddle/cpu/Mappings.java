package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.os.Platform;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Virtual memory management, on the host's own. Memory that may have aliases is a file in memory. The rest is ordinary
 * pages, which can be huge and take no file descriptor, and which move to wherever they are mapped.
 */
final class Mappings implements VirtualMemory {
    /** So much is inaccessible behind a reservation, to keep an overrun from the JVM's memory and the program's. */
    private static final long GUARD_BYTES = Heap.HUGE_PAGE;

    private final Platform platform;
    private final Heap heap;

    /** By handle, which is negative: where unaliased memory waits while it is not mapped. */
    private final Map<Long, Long> parked = new HashMap<>();

    /** The handles of mapped unaliased memory, by address. */
    private final Map<Long, Long> placed = new HashMap<>();

    /** Where reservations end, and which of those ends have a guard behind them and not another reservation. */
    private final Set<Long> ends = new HashSet<>();

    private final Set<Long> guarded = new HashSet<>();
    private long lastHandle;

    Mappings(Platform platform, Heap heap) {
        this.platform = platform;
        this.heap = heap;
    }

    static long reserveAligned(Platform platform, long hint, long bytes, long alignment) {
        long start = platform.reserve(hint, bytes);
        if (start % alignment == 0) {
            return start;
        }
        platform.release(start, bytes);
        start = platform.reserve(0, bytes + alignment);
        long lead = Math.floorMod(-start, alignment);
        if (lead > 0) {
            platform.release(start, lead);
        }
        platform.release(start + lead + bytes, alignment - lead);
        return start + lead;
    }

    @Override
    public long granularity() {
        return Heap.HUGE_PAGE;
    }

    @Override
    public synchronized long reserve(long hint, long bytes, long alignment) {
        // A program grows a reservation by asking for the addresses behind it, where its guard is.
        boolean grows = guarded.remove(hint);
        if (grows) {
            platform.release(hint, GUARD_BYTES);
        }
        long address = 0;
        try {
            address = reserveAligned(platform, hint, bytes + GUARD_BYTES, Math.max(alignment, granularity()));
            ends.add(address + bytes);
            guarded.add(address + bytes);
            return address;
        } finally {
            if (grows && address != hint) {
                guard(hint);
            }
        }
    }

    private void guard(long end) {
        long address = platform.reserve(end, GUARD_BYTES);
        if (address == end) {
            guarded.add(end);
        } else {
            platform.release(address, GUARD_BYTES);
        }
    }

    @Override
    public synchronized void release(long address, long bytes) {
        ends.remove(address + bytes);
        platform.release(address, guarded.remove(address + bytes) ? bytes + GUARD_BYTES : bytes);
        if (ends.contains(address)) {
            guard(address);
        }
    }

    @Override
    public long create(long bytes) {
        heap.charge(bytes);
        try {
            return platform.createMappable(bytes);
        } catch (HeddleException e) {
            heap.refund(bytes);
            throw e;
        }
    }

    @Override
    public synchronized long createUnaliased(long bytes) {
        heap.charge(bytes);
        try {
            long address = reserveAligned(platform, 0, bytes, granularity());
            platform.preferHugePages(address, bytes);
            parked.put(--lastHandle, address);
            return lastHandle;
        } catch (HeddleException e) {
            heap.refund(bytes);
            throw e;
        }
    }

    @Override
    public synchronized void destroy(long memory, long bytes) {
        Long address = parked.remove(memory);
        if (address != null) {
            platform.release(address, bytes);
        } else {
            platform.closeMappable(memory);
        }
        heap.refund(bytes);
    }

    @Override
    public synchronized void map(long address, long bytes, long memory) {
        Long from = parked.get(memory);
        if (from == null) {
            platform.map(address, bytes, memory, 0);
            return;
        }
        platform.move(from, bytes, address);
        parked.remove(memory);
        placed.put(address, memory);
    }

    @Override
    public synchronized void unmap(long address, long bytes) {
        if (placed.containsKey(address)) {
            long to = reserveAligned(platform, 0, bytes, granularity());
            platform.protect(address, bytes, Platform.Access.NONE);
            platform.move(address, bytes, to);
            parked.put(placed.remove(address), to);
        }
        platform.discard(address, bytes);
    }

    @Override
    public void setAccess(long address, long bytes, Platform.Access access) {
        platform.protect(address, bytes, access);
    }

    @Override
    public boolean isHostMemory() {
        return true;
    }
}
