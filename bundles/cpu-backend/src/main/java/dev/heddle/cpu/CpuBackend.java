package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One device, or as many as {@code HEDDLE_CPU_DEVICES} says, which share the processors and the memory. */
final class CpuBackend implements DeviceBackend {
    private static final int MOST_DEVICES = 64;
    private static final Target.Effort[] EFFORTS = {
        Target.Effort.PROMPT, Target.Effort.DRAFT, Target.Effort.COMPACT, Target.Effort.FULL
    };

    private final Host host;
    private final List<Device> devices = new ArrayList<>();
    private @Nullable WorkerPool pool;
    private @Nullable Heap heap;

    CpuBackend(Host host) {
        this.host = host;
    }

    @Override
    public synchronized List<Device> devices() {
        if (devices.isEmpty()) {
            int count = deviceCount();
            CpuKernel.Toolchain toolchain = new CpuKernel.Toolchain(
                    host,
                    CpuLevel.of(host),
                    choice(host, "HEDDLE_CPU_SPECIALISE", Specialising.values()),
                    choice(host, "HEDDLE_CPU_EFFORT", EFFORTS),
                    null);
            // The JVM's count follows the process's affinity and its control group's quota.
            pool = new WorkerPool(Runtime.getRuntime().availableProcessors(), host.platform());
            heap = new Heap(host.platform());
            for (int ordinal = 0; ordinal < count; ordinal++) {
                devices.add(new CpuDevice(ordinal, toolchain, heap, pool));
            }
        }
        return List.copyOf(devices);
    }

    @Override
    public DeviceBackend another() {
        return new CpuBackend(host);
    }

    private int deviceCount() {
        String setting = host.setting("HEDDLE_CPU_DEVICES").orElse("1");
        for (int count = 1; count <= MOST_DEVICES; count++) {
            if (setting.equals(Integer.toString(count))) {
                return count;
            }
        }
        throw new HeddleException(
                Status.INVALID_VALUE, "HEDDLE_CPU_DEVICES is '" + setting + "'; it must be from 1 to " + MOST_DEVICES);
    }

    @Override
    public synchronized void close() {
        if (pool != null && heap != null) {
            pool.close();
            heap.close();
        }
        pool = null;
        heap = null;
        devices.clear();
    }

    /** The constant that a variable names, or the first. */
    private static <E extends Enum<E>> E choice(Host host, String variable, E[] choices) {
        String setting = host.setting(variable).orElse(choices[0].name());
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(setting)) {
                return choice;
            }
        }
        throw new HeddleException(
                Status.INVALID_VALUE,
                variable + " is '" + setting + "'; choose one of "
                        + Arrays.toString(choices).toLowerCase(Locale.ROOT));
    }
}
