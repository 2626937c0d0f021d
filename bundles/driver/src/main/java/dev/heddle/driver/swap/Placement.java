package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.os.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which of a backend's devices serves each of the program's. If it has too few, some serve several.
 *
 * @param devices by the program's ordinals
 */
record Placement(String name, DeviceBackend backend, List<Device> devices) {
    static Placement of(String name, DeviceBackend backend, List<Device> offered, int wanted) {
        List<Device> devices = new ArrayList<>();
        for (int ordinal = 0; ordinal < wanted; ordinal++) {
            devices.add(offered.get(ordinal % offered.size()));
        }
        return new Placement(name, backend, List.copyOf(devices));
    }

    Device device(int ordinal) {
        return devices.get(ordinal);
    }

    /** Whether all devices map memory at addresses of the driver's choice. */
    boolean keepsAddresses() {
        for (Device device : devices) {
            Optional<VirtualMemory> memory = device.virtualMemory();
            if (memory.isEmpty() || AddressPlan.GRANULARITY % memory.get().granularity() != 0) {
                return false;
            }
        }
        return true;
    }

    VirtualMemory memory(int ordinal) {
        return device(ordinal).virtualMemory().orElseThrow();
    }

    /** All devices share one address space, so any can reserve in it. */
    VirtualMemory addresses() {
        return memory(0);
    }

    boolean canReach(int ordinal, int peer) {
        return device(ordinal).equals(device(peer)) || device(ordinal).canReach(device(peer));
    }

    /** Sets the access to a mapping for all devices. Those that are no peers of its owner may need it for copies. */
    void setAccess(int owner, Range range, Platform.Access access) {
        memory(owner).setAccess(range.address(), range.bytes(), access);
        for (int other = 0; other < devices.size(); other++) {
            if (!device(other).equals(device(owner))) {
                try {
                    memory(other).setAccess(range.address(), range.bytes(), access);
                } catch (HeddleException e) {
                    if (canReach(other, owner)) {
                        throw e;
                    }
                }
            }
        }
    }
}
