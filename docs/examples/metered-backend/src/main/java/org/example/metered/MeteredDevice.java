package org.example.metered;

import dev.heddle.api.Host;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.frontend.Kernel;
import java.util.Optional;

record MeteredDevice(Host host, Device inner) implements Device {
    @Override
    public Queue newQueue(int priority) {
        return new MeteredQueue(host, inner.newQueue(priority));
    }

    @Override
    public DeviceProperties properties() {
        return inner.properties();
    }

    @Override
    public long freeMemory() {
        return inner.freeMemory();
    }

    @Override
    public long allocate(long bytes) {
        return inner.allocate(bytes);
    }

    @Override
    public void free(long address, long bytes) {
        inner.free(address, bytes);
    }

    @Override
    public long allocatePinned(long bytes) {
        return inner.allocatePinned(bytes);
    }

    @Override
    public void freePinned(long address, long bytes) {
        inner.freePinned(address, bytes);
    }

    @Override
    public long register(long hostAddress, long bytes) {
        return inner.register(hostAddress, bytes);
    }

    @Override
    public void unregister(long hostAddress) {
        inner.unregister(hostAddress);
    }

    @Override
    public boolean canReach(Device peer) {
        return inner.canReach(((MeteredDevice) peer).inner);
    }

    @Override
    public void reach(Device peer) {
        inner.reach(((MeteredDevice) peer).inner);
    }

    @Override
    public Optional<VirtualMemory> virtualMemory() {
        return inner.virtualMemory();
    }

    @Override
    public Event newEvent(boolean timed) {
        return inner.newEvent(timed);
    }

    @Override
    public LoadedKernel load(Kernel kernel, int stackBytes) {
        return inner.load(kernel, stackBytes);
    }
}
