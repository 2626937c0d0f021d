package dev.heddle.nvml;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.library.Machine;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** AMD GPUs, through ROCm SMI. That numbers them in its own way, so they are found by their PCI addresses. */
final class SmiMonitor extends Monitor {
    // rsmi_frequencies_t and rsmi_process_info_t.
    private static final int CURRENT_LEVEL = 8;
    private static final int FREQUENCIES = 16;
    private static final int PROCESS_BYTES = 32;
    private static final int PROCESS_MEMORY = 8;

    private static final int MOST_PROCESSES = 1024;
    private static final int MOST_GPUS = 256;

    private final RocmBinding smi;
    private final Map<DeviceProperties.PciAddress, Long> indices = new HashMap<>();

    SmiMonitor(Host host) {
        smi = RocmBinding.load(host, RocmLibrary.SMI, SmiMonitor.class, "rocm_smi.binding");
        int status = smi.function("rsmi_init").call(0);
        if (!is(status, "SUCCESS")) {
            throw new HeddleException(Status.NOT_SUPPORTED, "ROCm SMI's rsmi_init failed with status " + status);
        }
        long count = ask("rsmi_num_monitor_devices").orElse(0);
        for (long index = 0; index < count; index++) {
            // The domain is in the high half, and the bus, device and function in the low 8, 5 and 3 bits.
            long id = ask("rsmi_dev_pci_id_get", index).orElse(0);
            indices.putIfAbsent(
                    new DeviceProperties.PciAddress((int) (id >>> 32), (int) id >> 8 & 0xff, (int) id >> 3 & 0x1f),
                    index);
        }
    }

    @Override
    long usedMemory(Device device) {
        // The memory that HIP gives a processor's own graphics is mostly not what SMI calls theirs.
        return device.properties().integrated()
                ? super.usedMemory(device)
                : ask("rsmi_dev_memory_usage_get", indexOf(device), smi.constant("RSMI_MEM_TYPE_VRAM"))
                        .orElseGet(() -> super.usedMemory(device));
    }

    @Override
    OptionalInt read(Device device, Sensor sensor) {
        long index = indexOf(device);
        return switch (sensor) {
            case BUSY_PERCENT -> divided(ask("rsmi_dev_busy_percent_get", index), 1);
            case MEMORY_BUSY_PERCENT -> divided(ask("rsmi_dev_memory_busy_percent_get", index), 1);
            case CELSIUS -> divided(millidegrees(index), 1000);
            case MILLIWATTS -> divided(microwatts(index), 1000);
            case MOST_MILLIWATTS -> divided(ask("rsmi_dev_power_cap_get", index, 0), 1000);
            case FAN_PERCENT -> fanPercent(index);
            case CORE_MEGAHERTZ -> divided(hertz(index, "RSMI_CLK_TYPE_SYS"), 1_000_000);
            case MEMORY_MEGAHERTZ -> divided(hertz(index, "RSMI_CLK_TYPE_MEM"), 1_000_000);
        };
    }

    @Override
    List<User> users(Machine machine, Device device) {
        long index = indexOf(device);
        List<User> users = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate((long) PROCESS_BYTES * MOST_PROCESSES, Long.BYTES);
            MemorySegment count = arena.allocateFrom(ValueLayout.JAVA_INT, MOST_PROCESSES);
            Result.NOT_SUPPORTED.unless(succeeds("rsmi_compute_process_info_get", all.address(), count.address()));
            MemorySegment one = arena.allocate(PROCESS_BYTES, Long.BYTES);
            for (long i = 0; i < count.get(ValueLayout.JAVA_INT, 0); i++) {
                int process = all.get(ValueLayout.JAVA_INT, i * PROCESS_BYTES);
                // A process may end at any time.
                if (uses(process, index)
                        && succeeds("rsmi_compute_process_info_by_device_get", process, index, one.address())) {
                    users.add(new User(process, one.get(ValueLayout.JAVA_LONG, PROCESS_MEMORY)));
                }
            }
        }
        return users;
    }

    private boolean uses(int process, long index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment gpus = arena.allocate(ValueLayout.JAVA_INT, MOST_GPUS);
            MemorySegment count = arena.allocateFrom(ValueLayout.JAVA_INT, MOST_GPUS);
            return succeeds("rsmi_compute_process_gpus_get", process, gpus.address(), count.address())
                    && IntStream.range(0, count.get(ValueLayout.JAVA_INT, 0))
                            .anyMatch(i -> gpus.getAtIndex(ValueLayout.JAVA_INT, i) == index);
        }
    }

    /** The newest data-centre GPUs have no sensor at the edge. */
    private OptionalLong millidegrees(long index) {
        return Stream.of("RSMI_TEMP_TYPE_EDGE", "RSMI_TEMP_TYPE_JUNCTION")
                .map(place ->
                        ask("rsmi_dev_temp_metric_get", index, smi.constant(place), smi.constant("RSMI_TEMP_CURRENT")))
                .flatMapToLong(OptionalLong::stream)
                .findFirst();
    }

    private OptionalLong microwatts(long index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment power = arena.allocate(ValueLayout.JAVA_LONG);
            long kind = arena.allocate(ValueLayout.JAVA_INT).address();
            return succeeds("rsmi_dev_power_get", index, power.address(), kind)
                    ? OptionalLong.of(power.get(ValueLayout.JAVA_LONG, 0))
                    : OptionalLong.empty();
        }
    }

    private OptionalInt fanPercent(long index) {
        OptionalLong speed = ask("rsmi_dev_fan_speed_get", index, 0);
        long most = ask("rsmi_dev_fan_speed_max_get", index, 0).orElse(0);
        return speed.isEmpty() || most == 0
                ? OptionalInt.empty()
                : OptionalInt.of((int) (100 * speed.getAsLong() / most));
    }

    private OptionalLong hertz(long index, String clock) {
        long most = smi.constant("RSMI_MAX_NUM_FREQUENCIES");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment levels = arena.allocate(FREQUENCIES + Long.BYTES * most, Long.BYTES);
            boolean known = succeeds("rsmi_dev_gpu_clk_freq_get", index, smi.constant(clock), levels.address());
            long level = Integer.toUnsignedLong(levels.get(ValueLayout.JAVA_INT, CURRENT_LEVEL));
            return known && level < most
                    ? OptionalLong.of(levels.get(ValueLayout.JAVA_LONG, FREQUENCIES + Long.BYTES * level))
                    : OptionalLong.empty();
        }
    }

    private long indexOf(Device device) {
        Long index = indices.get(device.properties().pci());
        if (index == null) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "ROCm SMI does not list " + device.properties().name());
        }
        return index;
    }

    /** Calls a function that stores a number of four or eight bytes through its last parameter. */
    private OptionalLong ask(String function, long... leading) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(ValueLayout.JAVA_LONG);
            long[] arguments = Arrays.copyOf(leading, leading.length + 1);
            arguments[leading.length] = value.address();
            return succeeds(function, arguments)
                    ? OptionalLong.of(value.get(ValueLayout.JAVA_LONG, 0))
                    : OptionalLong.empty();
        }
    }

    private boolean succeeds(String function, long... arguments) {
        int status = smi.function(function).call(arguments);
        Result.NO_PERMISSION.unless(!is(status, "PERMISSION"));
        return is(status, "SUCCESS");
    }

    private boolean is(int status, String name) {
        return status == smi.constant("RSMI_STATUS_" + name);
    }

    private static OptionalInt divided(OptionalLong value, long divisor) {
        return value.isPresent() ? OptionalInt.of((int) (value.getAsLong() / divisor)) : OptionalInt.empty();
    }
}
