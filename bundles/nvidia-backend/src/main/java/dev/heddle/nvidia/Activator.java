package dev.heddle.nvidia;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.backend.DeviceBackend;

public final class Activator extends ServiceActivator<DeviceBackend> {
    public Activator() {
        super(DeviceBackend.class, "nvidia");
    }

    @Override
    protected DeviceBackend create(Host host) {
        return new NvidiaBackend(host);
    }
}
