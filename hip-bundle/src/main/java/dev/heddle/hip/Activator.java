package dev.heddle.hip;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.backend.DeviceBackend;

public final class Activator extends ServiceActivator<DeviceBackend> {
    public Activator() {
        super(DeviceBackend.class, "hip");
    }

    @Override
    protected DeviceBackend create(Host host) {
        return new HipBackend(host);
    }
}
