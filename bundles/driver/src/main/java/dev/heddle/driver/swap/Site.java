package dev.heddle.driver.swap;

import dev.heddle.api.os.Platform;
import java.util.ArrayList;
import java.util.List;

/** Where the program is now, and all that it has there. */
final class Site {
    private final List<MovableDevice> devices = new ArrayList<>();
    private final DeviceMemory deviceMemory = new DeviceMemory(this);
    private final HostMemory hostMemory;
    private final Anchors anchors = new Anchors();
    private volatile Placement placement;

    Site(Placement placement, Platform platform) {
        this.placement = placement;
        this.hostMemory = new HostMemory(this, platform);
        for (int ordinal = 0; ordinal < placement.devices().size(); ordinal++) {
            devices.add(
                    new MovableDevice(this, ordinal, placement.device(ordinal).properties()));
        }
    }

    Placement placement() {
        return placement;
    }

    void settle(Placement next) {
        placement = next;
    }

    List<MovableDevice> devices() {
        return devices;
    }

    DeviceMemory deviceMemory() {
        return deviceMemory;
    }

    HostMemory hostMemory() {
        return hostMemory;
    }

    Anchors anchors() {
        return anchors;
    }

    /** Throws the fault of any queue that has one. */
    boolean isIdle() {
        for (MovableDevice device : devices) {
            for (MovableQueue queue : device.queues()) {
                if (!queue.isIdle()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Frees all that is left, and closes the backend. */
    void close() {
        for (MovableDevice device : devices) {
            device.close();
        }
        anchors.freeAll();
        deviceMemory.close();
        placement.backend().close();
    }
}
