package dev.heddle.driver.memory;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.backend.LiveMemory;
import dev.heddle.api.backend.LiveMemory.Range;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Result;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All allocations of the process, by address. Thread-safe. */
public final class AddressSpace implements LiveMemory {

    private final TreeMap<Long, Allocation> byAddress = new TreeMap<>();
    private final Reservations reservations = new Reservations();
    private long lastId;

    Reservations reservations() {
        return reservations;
    }

    public synchronized void add(Allocation allocation) {
        allocation.setId(++lastId);
        byAddress.put(allocation.address(), allocation);
    }

    /** Returns whether the allocation was known until now. */
    public synchronized boolean remove(Allocation allocation) {
        return byAddress.remove(allocation.address(), allocation);
    }

    /** The allocation that an address lies in. */
    public @Nullable Allocation find(long address) {
        return lastOverlapping(address, 1);
    }

    synchronized @Nullable Allocation lastOverlapping(long address, long bytes) {
        Map.Entry<Long, Allocation> below = byAddress.lowerEntry(address + bytes);
        return below != null && address < below.getValue().end() ? below.getValue() : null;
    }

    /** The allocation that an address lies in. Fails if there is none. */
    public Allocation get(long address) {
        Allocation allocation = find(address);
        if (allocation == null) {
            throw new CudaException(Result.INVALID_VALUE);
        }
        return allocation;
    }

    /** The allocation that an address lies in, with the accessible mappings that adjoin it if it is one. */
    public synchronized @Nullable Range runAround(long address) {
        Allocation found = find(address);
        if (found == null || found.access() == Platform.Access.NONE) {
            return null;
        }
        long start = found.address();
        long end = found.end();
        while (found instanceof Mapping && find(start - 1) instanceof Mapping below && isOpen(below)) {
            start = below.address();
        }
        while (found instanceof Mapping && find(end) instanceof Mapping above && isOpen(above)) {
            end = above.end();
        }
        return new Range(start, end);
    }

    @Override
    public synchronized Optional<Range> atOrBelow(long address) {
        return Optional.ofNullable(byAddress.floorKey(address)).map(this::runAround);
    }

    @Override
    public synchronized Optional<Range> above(long address) {
        return Optional.ofNullable(byAddress.higherKey(address)).map(this::runAround);
    }

    private static boolean isOpen(Mapping mapping) {
        return mapping.access() != Platform.Access.NONE;
    }

    public Allocation startingAt(long address) {
        Allocation allocation = get(address);
        require(allocation.address() == address);
        return allocation;
    }

    /** The allocation in which a range starts. Fails unless it, or a run of mappings, holds the whole range. */
    public Allocation covering(long address, long bytes) {
        Allocation first = get(address);
        long end = Checks.span(1, bytes, address);
        for (Allocation part = first; ; part = get(part.end())) {
            require(part.access() != Platform.Access.NONE && (part.equals(first) || part instanceof Mapping));
            if (end <= part.end()) {
                return first;
            }
            require(part instanceof Mapping);
        }
    }
}
