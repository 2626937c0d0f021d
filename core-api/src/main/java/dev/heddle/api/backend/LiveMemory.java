package dev.heddle.api.backend;

import java.util.Optional;

/** The allocations that the program holds, as the driver shows them to a device that checks accesses. Thread-safe. */
public interface LiveMemory {
    /** Addresses that can be used as one array. */
    record Range(long start, long end) {}

    /** The last allocation that starts at an address or before it. */
    Optional<Range> atOrBelow(long address);

    /** The first that starts behind it. */
    Optional<Range> above(long address);
}
