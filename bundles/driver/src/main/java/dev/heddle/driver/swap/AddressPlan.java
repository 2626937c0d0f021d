package dev.heddle.driver.swap;

import static dev.heddle.driver.call.Checks.alignUp;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.VirtualMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Chooses device addresses. Between one backend's release of them and the next one's reservation they are anybody's, so
 * they lie far from where the system, GPU drivers and sanitizers put anything. Backends see only a few large areas,
 * since NVIDIA's driver follows a hint only for ranges that it would not pad. Thread-safe.
 */
final class AddressPlan {
    /** What every backend that can take a program must be able to map. */
    static final long GRANULARITY = 2 << 20;

    private static final Range FAR = new Range(0x2000_0000_0000L, 0x2000_0000_0000L);
    private static final long AREA_ALIGNMENT = 1 << 30;
    private static final long LEAST_AREA_BYTES = 1 << 30;
    private static final int MOST_HINTS = 16;

    private final FreeRanges unplanned = new FreeRanges();

    /** What each reservation took from {@link #unplanned}, by its address. */
    private final Map<Long, Long> hints = new HashMap<>();

    private final List<Range> areas = new ArrayList<>();
    private final FreeRanges free = new FreeRanges();

    AddressPlan() {
        unplanned.give(FAR.address(), FAR.bytes());
    }

    /** Takes addresses from the areas, and has the backend reserve another if need be. */
    synchronized long take(VirtualMemory backend, long hint, long bytes, long alignment) {
        if (hint != 0 && hint % alignment == 0 && free.takeAt(hint, bytes)) {
            return hint;
        }
        long address = free.take(bytes, alignment);
        if (address == 0) {
            if (bytes > FAR.bytes() || alignment > FAR.bytes()) {
                throw exhausted(bytes);
            }
            Range area = reserveApart(backend, Math.max(LEAST_AREA_BYTES, bytes + alignment));
            areas.add(area);
            free.give(area.address(), area.bytes());
            address = free.take(bytes, alignment);
        }
        return address;
    }

    /** Takes addresses back, and has the backend release a large area that is now empty. */
    synchronized void give(VirtualMemory backend, long address, long bytes) {
        free.give(address, bytes);
        for (Range area : areas) {
            if (area.bytes() > LEAST_AREA_BYTES && free.takeAt(area.address(), area.bytes())) {
                areas.remove(area);
                releaseApart(backend, area);
                return;
            }
        }
    }

    synchronized List<Range> areas() {
        return List.copyOf(areas);
    }

    /** Has a backend reserve addresses that belong to no area. */
    synchronized Range reserveApart(VirtualMemory backend, long leastBytes) {
        long bytes = alignUp(leastBytes, AREA_ALIGNMENT);
        for (int attempt = 1; ; attempt++) {
            long hint = unplanned.take(bytes + AREA_ALIGNMENT, AREA_ALIGNMENT);
            if (hint == 0) {
                throw exhausted(bytes);
            }
            long address;
            try {
                address = backend.reserve(hint, bytes, GRANULARITY);
            } catch (HeddleException e) {
                unplanned.give(hint, bytes + AREA_ALIGNMENT);
                throw e;
            }
            // A backend that follows no hint can still run the program, and the next one may follow its choice.
            if (address == hint || attempt == MOST_HINTS) {
                hints.put(address, hint);
                return new Range(address, bytes);
            }
            backend.release(address, bytes);
        }
    }

    synchronized void releaseApart(VirtualMemory backend, Range range) {
        backend.release(range.address(), range.bytes());
        unplanned.give(Objects.requireNonNull(hints.remove(range.address())), range.bytes() + AREA_ALIGNMENT);
    }

    /** Has a backend reserve exactly these addresses. */
    static void reserveExactly(Placement placement, Range range) {
        VirtualMemory backend = placement.addresses();
        long address = backend.reserve(range.address(), range.bytes(), GRANULARITY);
        if (address != range.address()) {
            backend.release(address, range.bytes());
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the " + placement.name() + " backend cannot have the program's device addresses from 0x"
                            + Long.toHexString(range.address()));
        }
    }

    private static HeddleException exhausted(long bytes) {
        return new HeddleException(Status.OUT_OF_MEMORY, "cannot reserve " + bytes + " bytes of device addresses");
    }
}
