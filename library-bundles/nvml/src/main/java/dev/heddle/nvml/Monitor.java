package dev.heddle.nvml;

import dev.heddle.api.backend.Device;
import dev.heddle.api.library.Machine;
import java.util.List;
import java.util.OptionalInt;

/** Reads one backend's devices. As it stands it knows only what every backend does. Thread-safe. */
class Monitor {
    /** A process that computes on a device. */
    record User(int process, long bytes) {}

    long usedMemory(Device device) {
        return device.properties().totalMemory() - device.freeMemory();
    }

    /** Empty if the device has no such sensor. */
    OptionalInt read(Device device, Sensor sensor) {
        return OptionalInt.empty();
    }

    /** Other processes are unknown. */
    List<User> users(Machine machine, Device device) {
        return machine.inUse() ? List.of(new User((int) ProcessHandle.current().pid(), usedMemory(device))) : List.of();
    }
}
