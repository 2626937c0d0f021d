package dev.heddle.launcher.linux;

import dev.heddle.api.os.Platform;
import java.io.File;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** What the kernel tells about the processors' load, temperature and clock. */
final class ProcessorSensors {
    private static final File MONITORS = new File("/sys/class/hwmon");

    /** The drivers of AMD's and Intel's sensors, whose first is that of the whole package. */
    private static final Set<String> THERMOMETERS = Set.of("k10temp", "zenpower", "coretemp");

    private ProcessorSensors() {}

    static Platform.ProcessorState read() {
        // The columns are user, nice, system, idle, waiting for a disk, two kinds of interrupt, and stolen.
        long[] ticks = Stream.of(KernelFiles.read("/proc/stat").split("\\s+", -1))
                .skip(1)
                .limit(8)
                .mapToLong(Long::parseLong)
                .toArray();
        long idle = ticks[3] + ticks[4];
        return new Platform.ProcessorState(Arrays.stream(ticks).sum() - idle, idle, celsius(), megahertz());
    }

    private static OptionalInt celsius() {
        return Stream.of(Objects.requireNonNullElse(MONITORS.listFiles(), new File[0]))
                .filter(monitor -> THERMOMETERS.contains(
                        KernelFiles.read(monitor + "/name").strip()))
                .map(monitor -> KernelFiles.read(monitor + "/temp1_input").strip())
                .filter(millidegrees -> !millidegrees.isEmpty())
                .mapToInt(millidegrees -> Integer.parseInt(millidegrees) / 1000)
                .max();
    }

    private static OptionalInt megahertz() {
        return OptionalInt.of((int) Double.parseDouble(KernelFiles.processor("cpu MHz")));
    }
}
