package dev.heddle.nvml;

/** A reading of a device, named for NVML's unit. */
enum Sensor {
    BUSY_PERCENT,
    MEMORY_BUSY_PERCENT,
    CELSIUS,
    MILLIWATTS,
    MOST_MILLIWATTS,
    FAN_PERCENT,
    CORE_MEGAHERTZ,
    MEMORY_MEGAHERTZ;

    /** Of an {@code nvmlClockType_t}: graphics, multiprocessors, memory or video. */
    static Sensor clock(int type) {
        return switch (type) {
            case 0, 1 -> CORE_MEGAHERTZ;
            case 2 -> MEMORY_MEGAHERTZ;
            default -> throw Result.NOT_SUPPORTED.failure();
        };
    }
}
