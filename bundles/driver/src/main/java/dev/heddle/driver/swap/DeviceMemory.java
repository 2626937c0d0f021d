package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.os.Platform;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The physical memory of all devices, and where it is mapped. Thread-safe. */
final class DeviceMemory {
    /** Memory on one device. It is equal only to itself. */
    static final class Physical {
        final int owner;
        final long bytes;

        /** The heap whose chunk this is, or null for the program's own, of {@code cuMemCreate}. */
        final @Nullable ChunkedHeap heap;

        /** The present backend's. */
        long handle;

        /** Where a chunk is mapped. */
        volatile long address;

        Physical(int owner, long bytes, @Nullable ChunkedHeap heap) {
            this.owner = owner;
            this.bytes = bytes;
            this.heap = heap;
        }

        long createOn(Placement placement) {
            VirtualMemory memory = placement.memory(owner);
            return heap == null ? memory.create(bytes) : memory.createUnaliased(bytes);
        }

        /** The parts that hold data, as offsets. */
        List<Range> live() {
            long start = address;
            if (heap == null) {
                return List.of(new Range(0, bytes));
            }
            return start == 0
                    ? List.of()
                    : heap.liveIn(new Range(start, bytes)).stream()
                            .map(part -> new Range(part.address() - start, part.bytes()))
                            .filter(part -> part.end() <= bytes)
                            .toList();
        }
    }

    record Mapping(Range range, Physical memory, Platform.Access access) {
        /** Makes the mapping on a backend, or nothing. */
        void makeOn(Placement placement, long handle) {
            VirtualMemory backend = placement.memory(memory.owner);
            backend.map(range.address(), range.bytes(), handle);
            try {
                if (access != Platform.Access.NONE) {
                    placement.setAccess(memory.owner, range, access);
                }
            } catch (RuntimeException | Error e) {
                removeFrom(placement);
                throw e;
            }
        }

        void removeFrom(Placement placement) {
            placement.memory(memory.owner).unmap(range.address(), range.bytes());
        }
    }

    /** An overrun meets no other memory for this far behind a chunk. */
    private static final long GUARD_BYTES = AddressPlan.GRANULARITY;

    private final Site site;
    private final AddressPlan plan = new AddressPlan();
    private final Set<Physical> physicals = ConcurrentHashMap.newKeySet();
    private final NavigableMap<Long, Mapping> mappings = new ConcurrentSkipListMap<>();

    DeviceMemory(Site site) {
        this.site = site;
    }

    AddressPlan plan() {
        return plan;
    }

    Set<Physical> physicals() {
        return physicals;
    }

    Collection<Mapping> mappings() {
        return mappings.values();
    }

    long reserve(long hint, long bytes, long alignment) {
        return plan.take(site.placement().addresses(), hint, bytes, Math.max(alignment, AddressPlan.GRANULARITY));
    }

    void release(long address, long bytes) {
        plan.give(site.placement().addresses(), address, bytes);
    }

    Physical create(int owner, long bytes, @Nullable ChunkedHeap heap) {
        Physical memory = new Physical(owner, bytes, heap);
        memory.handle = memory.createOn(site.placement());
        physicals.add(memory);
        return memory;
    }

    void destroy(Physical memory) {
        physicals.remove(memory);
        site.placement().memory(memory.owner).destroy(memory.handle, memory.bytes);
    }

    void map(Mapping mapping) {
        mapping.makeOn(site.placement(), mapping.memory.handle);
        mappings.put(mapping.range.address(), mapping);
    }

    void unmap(long address, long bytes) {
        for (Mapping mapping : mappings.subMap(address, address + bytes).values()) {
            mapping.removeFrom(site.placement());
            mappings.remove(mapping.range.address());
        }
    }

    void setAccess(long address, long bytes, Platform.Access access) {
        for (Mapping mapping : mappings.subMap(address, address + bytes).values()) {
            site.placement().setAccess(mapping.memory.owner, mapping.range, access);
            mappings.put(mapping.range.address(), new Mapping(mapping.range, mapping.memory, access));
        }
    }

    /** Makes a chunk for a heap, and returns its address. */
    long newChunk(int owner, long bytes, ChunkedHeap heap) {
        Physical memory = create(owner, bytes, heap);
        long address = 0;
        try {
            address = reserve(0, bytes + GUARD_BYTES, 0);
            map(new Mapping(new Range(address, bytes), memory, Platform.Access.READ_WRITE));
        } catch (HeddleException e) {
            if (address != 0) {
                release(address, bytes + GUARD_BYTES);
            }
            destroy(memory);
            throw e;
        }
        memory.address = address;
        return address;
    }

    void freeChunk(long address, long bytes) {
        Physical memory = Objects.requireNonNull(mappings.get(address)).memory;
        unmap(address, bytes);
        destroy(memory);
        release(address, bytes + GUARD_BYTES);
    }

    void close() {
        unmap(0, Long.MAX_VALUE);
        physicals.forEach(this::destroy);
        plan.areas().forEach(area -> plan.releaseApart(site.placement().addresses(), area));
    }
}
