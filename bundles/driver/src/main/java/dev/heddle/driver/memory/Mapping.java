package dev.heddle.driver.memory;

import dev.heddle.api.os.Platform;
import dev.heddle.driver.device.VisibleDevice;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Physical memory at reserved addresses. Its pages allow the most that any device has been granted. */
final class Mapping extends Allocation {
    private final PhysicalMemory memory;
    private final Map<VisibleDevice, Platform.Access> grants = new ConcurrentHashMap<>();

    Mapping(PhysicalMemory memory, long address, long bytes) {
        super(memory.device(), null, address, bytes);
        this.memory = memory;
    }

    PhysicalMemory memory() {
        return memory;
    }

    @Override
    public Platform.Access access() {
        if (grants.containsValue(Platform.Access.READ_WRITE)) {
            return Platform.Access.READ_WRITE;
        }
        return grants.containsValue(Platform.Access.READ) ? Platform.Access.READ : Platform.Access.NONE;
    }

    Platform.Access accessOf(VisibleDevice device) {
        return grants.getOrDefault(device, Platform.Access.NONE);
    }

    void grant(List<AccessRequest> requests) {
        for (AccessRequest request : requests) {
            request.reach(device());
            grants.put(request.device(), request.access());
        }
        VirtualMemories.of(device()).setAccess(address(), bytes(), access());
    }
}
