package dev.heddle.driver.swap;

import static dev.heddle.driver.call.Checks.alignUp;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Addresses that are free. Neighbours merge, and a request takes from the smallest range that holds it. */
final class FreeRanges {
    private final NavigableMap<Long, Range> byAddress = new TreeMap<>();
    private final NavigableSet<Range> bySize =
            new TreeSet<>(Comparator.comparingLong(Range::bytes).thenComparingLong(Range::address));
    private long total;

    long total() {
        return total;
    }

    /** Returns the address, or 0 if no range is large enough. */
    long take(long bytes, long alignment) {
        for (Range range : bySize.tailSet(new Range(0, bytes), true)) {
            long address = alignUp(range.address(), alignment);
            if (address <= range.end() - bytes) {
                takeAt(address, bytes);
                return address;
            }
        }
        return 0;
    }

    /** Takes a range if all of it is free, and returns whether it was. */
    boolean takeAt(long address, long bytes) {
        Map.Entry<Long, Range> below = byAddress.floorEntry(address);
        if (below == null || bytes > below.getValue().end() - address) {
            return false;
        }
        Range range = below.getValue();
        remove(range);
        add(new Range(range.address(), address - range.address()));
        add(new Range(address + bytes, range.end() - address - bytes));
        return true;
    }

    void give(long address, long bytes) {
        long start = address;
        long end = address + bytes;
        Map.Entry<Long, Range> below = byAddress.lowerEntry(address);
        if (below != null && below.getValue().end() == address) {
            start = below.getKey();
            remove(below.getValue());
        }
        Range above = byAddress.get(end);
        if (above != null) {
            end = above.end();
            remove(above);
        }
        add(new Range(start, end - start));
    }

    /** The parts of a range that are not free, with any holes of up to {@code negligible} bytes between them. */
    List<Range> takenIn(Range whole, long negligible) {
        List<Range> taken = new ArrayList<>();
        long start = whole.address();
        for (Range hole : byAddress.subMap(whole.address(), whole.end()).values()) {
            if (hole.bytes() > negligible) {
                taken.add(new Range(start, hole.address() - start));
                start = hole.end();
            }
        }
        taken.add(new Range(start, whole.end() - start));
        taken.removeIf(range -> range.bytes() == 0);
        return taken;
    }

    private void add(Range range) {
        if (range.bytes() > 0) {
            byAddress.put(range.address(), range);
            bySize.add(range);
            total += range.bytes();
        }
    }

    private void remove(Range range) {
        byAddress.remove(range.address());
        bySize.remove(range);
        total -= range.bytes();
    }
}
