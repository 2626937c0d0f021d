package dev.heddle.nvml;

import dev.heddle.api.backend.Device;
import dev.heddle.api.os.Platform;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;

/** The CPU backend's devices, which are all the one processor, as the operating system sees it. */
final class ProcessorMonitor extends Monitor {
    /** A share of a shorter time would mostly tell how the system's clock ticks. */
    private static final Duration LEAST_PERIOD = Duration.ofMillis(100);

    /** A share of a longer one would not tell what happens now. */
    private static final Duration MOST_PERIOD = Duration.ofSeconds(5);

    private final Platform platform;
    private Platform.ProcessorState last;
    private long lastNanos;
    private int busyPercent = -1;

    ProcessorMonitor(Platform platform) {
        this.platform = platform;
        last = platform.processorState();
        lastNanos = System.nanoTime();
    }

    @Override
    OptionalInt read(Device device, Sensor sensor) {
        return switch (sensor) {
            case BUSY_PERCENT -> OptionalInt.of(busyPercent());
            case CELSIUS -> platform.processorState().celsius();
            case CORE_MEGAHERTZ -> platform.processorState().megahertz();
            default -> OptionalInt.empty();
        };
    }

    private synchronized int busyPercent() {
        if (System.nanoTime() - lastNanos > MOST_PERIOD.toNanos()) {
            sample();
            busyPercent = -1;
        }
        long due = lastNanos + LEAST_PERIOD.toNanos();
        while (busyPercent < 0 && System.nanoTime() - due < 0) {
            LockSupport.parkNanos(due - System.nanoTime());
        }
        if (System.nanoTime() - due >= 0) {
            Platform.ProcessorState before = last;
            sample();
            long busy = last.busyTicks() - before.busyTicks();
            long all = busy + last.idleTicks() - before.idleTicks();
            busyPercent = Math.clamp(100 * busy / Math.max(all, 1), 0, 100);
        }
        return busyPercent;
    }

    private void sample() {
        last = platform.processorState();
        lastNanos = System.nanoTime();
    }
}
