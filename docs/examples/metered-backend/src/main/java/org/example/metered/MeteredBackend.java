package org.example.metered;

import dev.heddle.api.Host;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import java.util.List;

/** Runs on another backend's devices, and reports each launch. */
final class MeteredBackend implements DeviceBackend {
    private final Host host;
    private final DeviceBackend inner;
    private List<Device> devices = List.of();

    MeteredBackend(Host host, DeviceBackend inner) {
        this.host = host;
        this.inner = inner;
    }

    @Override
    public synchronized List<Device> devices() {
        if (devices.isEmpty()) {
            devices = inner.devices().stream()
                    .<Device>map(device -> new MeteredDevice(host, device))
                    .toList();
        }
        return devices;
    }

    @Override
    public synchronized void close() {
        devices = List.of();
        inner.close();
    }
}
