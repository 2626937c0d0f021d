package dev.heddle.simulator.hip;

import dev.heddle.simulator.gpu.Gpu;
import dev.heddle.simulator.isa.Unsupported;
import dev.heddle.simulator.memory.AddressSpace;
import dev.heddle.simulator.memory.Mapping;
import dev.heddle.simulator.memory.Pages;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;

/** Device, pinned and registered memory. Giving any of it back first waits for all work on its GPU. */
final class Allocations {
    private static final int COHERENT_AND_NOT = 0xc000_0000;
    private static final int SET_ACCESSED_BY = 5;

    /** {@code bytes} is what the program asked for, which copies must keep within. */
    record Allocation(Mapping mapping, long bytes, Gpu gpu) {}

    private final Devices devices;
    private final AddressSpace space;
    private final Streams streams;
    private final Map<Long, Allocation> allocated = new ConcurrentHashMap<>();
    private final NavigableMap<Long, Allocation> registeredByHostAddress = new ConcurrentSkipListMap<>();
    private final Map<Long, Mapping> inPlace = new ConcurrentHashMap<>();
    private final AtomicLongArray used;

    /** For each GPU, the set of others that reach its memory. */
    private final AtomicIntegerArray peers;

    Allocations(Devices devices, Streams streams) {
        this.devices = devices;
        this.space = devices.space;
        this.streams = streams;
        used = new AtomicLongArray(devices.count());
        peers = new AtomicIntegerArray(devices.count());
    }

    long freeBytes(Gpu gpu) {
        return Gpu.MEMORY_BYTES - used.get(gpu.ordinal());
    }

    /** Counts memory as taken, or refuses. */
    synchronized void take(Gpu gpu, long bytes) {
        HipError.OUT_OF_MEMORY.unless(bytes >= 0 && bytes <= freeBytes(gpu));
        used.addAndGet(gpu.ordinal(), Pages.roundUp(bytes, Pages.SIZE));
    }

    void giveBack(Gpu gpu, long bytes) {
        used.addAndGet(gpu.ordinal(), -Pages.roundUp(bytes, Pages.SIZE));
    }

    synchronized long allocate(long bytes) {
        if (bytes == 0) {
            return 0;
        }
        Gpu gpu = devices.current();
        take(gpu, bytes);
        Mapping mapping = space.require(gpu.ordinal(), bytes);
        mapping.permit(peers.get(gpu.ordinal()), true, true);
        return keep(mapping, bytes);
    }

    long allocatePinned(long bytes, int flags) {
        HipError.INVALID_VALUE.unless((flags & COHERENT_AND_NOT) != COHERENT_AND_NOT);
        if (bytes == 0) {
            return 0;
        }
        long address = bytes > 0 && bytes <= Gpu.MEMORY_BYTES ? Pages.allocate(bytes) : 0;
        HipError.OUT_OF_MEMORY.unless(address != 0);
        return keep(shared(address, Pages.roundUp(bytes, Pages.SIZE), address), bytes);
    }

    /** Frees device or pinned memory. */
    void free(long address) {
        if (address == 0) {
            return;
        }
        Allocation allocation = allocated.remove(address);
        if (allocation == null) {
            Misuse.unless(space.find(address) == null, "freeing what is not the start of an allocation");
            throw HipError.INVALID_VALUE.refusal();
        }
        streams.synchronize(allocation.gpu());
        if (allocation.mapping().inSystemMemory()) {
            space.unmap(allocation.mapping());
            Pages.release(address, allocation.bytes());
        } else {
            space.free(allocation.mapping());
            giveBack(allocation.gpu(), allocation.bytes());
        }
    }

    /** GPUs see registered memory at an address of its own, as they may under HIP. */
    void register(long hostAddress, long bytes) {
        HipError.INVALID_VALUE.unless(hostAddress != 0 && bytes > 0 && Pages.areMapped(hostAddress, bytes));
        Misuse.unless(!registeredByHostAddress.containsKey(hostAddress), "registering the same address twice");
        long inPage = hostAddress % Pages.SIZE;
        Mapping mapping = shared(Pages.reserve(0, inPage + bytes, Pages.SIZE) + inPage, bytes, hostAddress);
        registeredByHostAddress.put(hostAddress, new Allocation(mapping, bytes, devices.current()));
    }

    /** Lets one GPU reach a registered range at the host's address too, as with shared virtual memory. */
    void advise(long hostAddress, long bytes, int advice, int ordinal) {
        HipError.INVALID_DEVICE.unless(ordinal >= 0 && ordinal < devices.count());
        Allocation registered = registeredByHostAddress.get(hostAddress);
        if (advice != SET_ACCESSED_BY || registered == null || registered.bytes() != bytes) {
            throw new Unsupported("advice other than access to one whole registered range");
        }
        inPlace.computeIfAbsent(hostAddress, _ -> space.map(hostAddress, bytes, hostAddress, true))
                .permit(1 << ordinal, true, true);
    }

    void unregister(long hostAddress) {
        Allocation allocation = registeredByHostAddress.remove(hostAddress);
        if (allocation == null) {
            throw HipError.NOT_REGISTERED.refusal();
        }
        streams.synchronize(allocation.gpu());
        space.unmap(allocation.mapping());
        Mapping advised = inPlace.remove(hostAddress);
        if (advised != null) {
            space.unmap(advised);
        }
        long inPage = hostAddress % Pages.SIZE;
        Pages.release(allocation.mapping().start() - inPage, inPage + allocation.bytes());
    }

    /** Where GPUs find what the program knows by this address; 0 if HIP does not know it. */
    long deviceAddress(long address) {
        if (space.find(address) != null) {
            return address;
        }
        Map.Entry<Long, Allocation> below = registeredByHostAddress.floorEntry(address);
        if (below == null || address - below.getKey() >= below.getValue().bytes()) {
            return 0;
        }
        return below.getValue().mapping().start() + (address - below.getKey());
    }

    /** The end of a mapping as the program knows it, without any padding. */
    long endOf(Mapping mapping) {
        Allocation allocation = allocated.get(mapping.start());
        return allocation == null ? mapping.end() : mapping.start() + allocation.bytes();
    }

    synchronized void enablePeerAccess(int peer) {
        int own = devices.current().ordinal();
        HipError.INVALID_DEVICE.unless(devices.arePeers(own, peer));
        HipError.PEER_ACCESS_ALREADY_ENABLED.unless((peers.get(peer) >> own & 1) == 0);
        peers.addAndGet(peer, 1 << own);
        for (Allocation allocation : allocated.values()) {
            if (allocation.gpu().ordinal() == peer) {
                allocation.mapping().permit(1 << own, true, true);
            }
        }
    }

    private Mapping shared(long start, long bytes, long hostAddress) {
        Mapping mapping = space.map(start, bytes, hostAddress, true);
        mapping.permit(Mapping.EVERY_GPU, true, true);
        return mapping;
    }

    private long keep(Mapping mapping, long bytes) {
        allocated.put(mapping.start(), new Allocation(mapping, bytes, devices.current()));
        return mapping.start();
    }
}
