package dev.heddle.hip;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.os.TemporaryVariable;
import dev.heddle.gpubackend.Call;
import dev.heddle.gpubackend.Gpu;
import dev.heddle.gpubackend.GpuDevice;
import dev.heddle.gpubackend.ModuleApi;
import dev.heddle.rocm.RocmLibrary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts HIP, and lists its GPUs or says why there are none to use. */
final class Discovery {
    /** RDNA 1 to 4, and CDNA 2 to 4. */
    private static final List<String> FAMILIES = List.of("gfx10", "gfx11", "gfx120", "gfx90a", "gfx94", "gfx950");

    private Discovery() {}

    /** Discrete GPUs come first: most programs take device 0, and HIP often lists a processor's own graphics there. */
    static List<Device> devices(Host host, HipApi api) {
        List<Device> discrete = new ArrayList<>();
        List<Device> integrated = new ArrayList<>();
        List<String> unsupported = new ArrayList<>();
        long count = api.ask(Call.DEVICE_COUNT);
        for (int ordinal = 0; ordinal < count; ordinal++) {
            Gpu gpu = api.describe(ordinal);
            DeviceProperties properties = gpu.properties();
            if (!isSupported(properties.architecture())) {
                unsupported.add(properties.name() + " (" + properties.architecture() + ")");
            } else {
                (properties.integrated() ? integrated : discrete).add(new GpuDevice(host, api, gpu));
            }
        }
        discrete.addAll(integrated);
        if (discrete.isEmpty()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "Heddle needs an RDNA 1 to 4 or a CDNA 2 to 4 GPU, and HIP lists only " + unsupported);
        }
        return List.copyOf(discrete);
    }

    static HipApi start(Host host) {
        Optional<Path> library = RocmLibrary.HIP.find(host);
        if (library.isEmpty()) {
            throw unusable(RocmLibrary.HIP.absence(host));
        }
        try (TemporaryVariable _ = TemporaryVariable.allDevicesVisible(host.platform());
                TemporaryVariable _ = HipApi.moreHardwareQueues(host.platform())) {
            HipApi api = bind(host, library.get());
            int code = api.attempt(Call.INITIALIZE, 0);
            if (code != ModuleApi.SUCCESS) {
                throw unusable("hipInit of " + library.get() + " failed with " + api.nameOf(code));
            }
            api.shutDownAtExit(host);
            return api;
        }
    }

    private static HipApi bind(Host host, Path library) {
        try {
            return new HipApi(host.platform().loadLikeTheProgram(library.toString()));
        } catch (HeddleException e) {
            throw unusable(String.valueOf(e.getMessage()));
        }
    }

    /** HIP gives the same error for a GPU that is not there and for one that it cannot open. */
    private static HeddleException unusable(String reason) {
        if (!HipBackend.KERNEL_DRIVER.exists()) {
            return new HeddleException(Status.NO_DEVICE, "found no AMD GPU: " + reason);
        }
        String remedy = HipBackend.KERNEL_DRIVER.canWrite()
                ? ""
                : "; this user may not open " + HipBackend.KERNEL_DRIVER + ", so join the group that owns it";
        return new HeddleException(Status.OPERATING_SYSTEM, "cannot use the AMD GPU: " + reason + remedy);
    }

    private static boolean isSupported(String architecture) {
        for (String family : FAMILIES) {
            if (architecture.startsWith(family)) {
                return true;
            }
        }
        return false;
    }
}
