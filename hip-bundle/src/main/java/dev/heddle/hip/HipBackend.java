package dev.heddle.hip;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.rocm.RocmLibrary;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every default start asks this backend first, so on a machine without an AMD GPU it answers before loading anything. */
final class HipBackend implements DeviceBackend {
    /** The compute interface of Linux's amdgpu driver. */
    static final File KERNEL_DRIVER = new File("/dev/kfd");

    /** WSL's way to the host's GPUs, of any vendor. */
    private static final File WSL_DRIVER = new File("/dev/dxg");

    private final Host host;
    private @Nullable HipApi api;
    private @Nullable List<Device> devices;

    HipBackend(Host host) {
        this.host = host;
    }

    @Override
    public synchronized List<Device> devices() {
        if (devices == null) {
            // Whoever names a ROCm installation may be running it over an emulator.
            if (!KERNEL_DRIVER.exists()
                    && !WSL_DRIVER.exists()
                    && host.setting("ROCM_PATH").isEmpty()) {
                throw new HeddleException(Status.NO_DEVICE, "found no AMD GPU: there is no " + KERNEL_DRIVER);
            }
            api = Discovery.start(host);
            devices = Discovery.devices(host, api);
        }
        return devices;
    }

    @Override
    public synchronized List<String> software() {
        List<String> lines = new ArrayList<>();
        for (RocmLibrary library : List.of(RocmLibrary.HIP, RocmLibrary.COMGR)) {
            Optional<Path> file = library.find(host);
            lines.add(library + ": " + (file.isPresent() ? file.get() : library.absence(host)));
        }
        if (api != null) {
            lines.add("HIP version: " + api.version());
        }
        return lines;
    }

    @Override
    public synchronized void close() {
        HipApi left = api;
        List<Device> opened = devices;
        api = null;
        devices = null;
        if (left != null) {
            left.leave(host, opened == null ? List.of() : opened);
        }
    }
}
