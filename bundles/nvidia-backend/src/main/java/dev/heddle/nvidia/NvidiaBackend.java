package dev.heddle.nvidia;

import dev.heddle.api.Host;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.os.TemporaryVariable;
import dev.heddle.gpubackend.Call;
import dev.heddle.gpubackend.Gpu;
import dev.heddle.gpubackend.GpuDevice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class NvidiaBackend implements DeviceBackend {
    private final Host host;
    private List<String> software = List.of();
    private @Nullable CudaApi api;
    private @Nullable List<Device> devices;

    NvidiaBackend(Host host) {
        this.host = host;
    }

    @Override
    public synchronized List<Device> devices() {
        if (devices == null) {
            api = start();
            boolean retranslate =
                    !host.setting("HEDDLE_RETRANSLATE").orElse("0").equals("0");
            List<Device> found = new ArrayList<>();
            long count = api.ask(Call.DEVICE_COUNT);
            for (int ordinal = 0; ordinal < count; ordinal++) {
                Gpu gpu = api.describe(ordinal);
                found.add(retranslate ? new GpuDevice(host, api, gpu) : new OriginalDevice(host, api, gpu));
            }
            devices = List.copyOf(found);
        }
        return devices;
    }

    /** NVIDIA's driver notes which addresses are free when it first starts, and will reserve no others. */
    @Override
    public synchronized void standBy() {
        if (devices == null) {
            try {
                devices();
            } finally {
                close();
            }
        }
    }

    @Override
    public synchronized List<String> software() {
        return software;
    }

    @Override
    public synchronized void close() {
        CudaApi left = api;
        List<Device> opened = devices;
        api = null;
        devices = null;
        if (left != null) {
            left.leave(host, opened == null ? List.of() : opened);
        }
    }

    private CudaApi start() {
        Path library = DriverLibrary.find(host.setting("LD_LIBRARY_PATH").orElse(""));
        try (TemporaryVariable _ = TemporaryVariable.allDevicesVisible(host.platform())) {
            CudaApi started = new CudaApi(host.platform().load(library.toString()));
            started.run(Call.INITIALIZE, 0);
            long version = started.ask(Call.VERSION);
            software = List.of("Driver: " + library + ", for CUDA " + version / 1000 + "." + version % 1000 / 10);
            started.shutDownAtExit(host);
            return started;
        }
    }
}
