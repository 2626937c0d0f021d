package dev.heddle.driver.swap;

import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.os.Platform;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One device's side of {@link DeviceMemory}, for the program's own virtual memory management. */
final class MovableVirtualMemory implements VirtualMemory {
    private final DeviceMemory memory;
    private final int ordinal;
    private final Map<Long, DeviceMemory.Physical> byHandle = new ConcurrentHashMap<>();
    private final AtomicLong lastHandle = new AtomicLong();

    MovableVirtualMemory(DeviceMemory memory, int ordinal) {
        this.memory = memory;
        this.ordinal = ordinal;
    }

    @Override
    public long granularity() {
        return AddressPlan.GRANULARITY;
    }

    @Override
    public long reserve(long hint, long bytes, long alignment) {
        return memory.reserve(hint, bytes, alignment);
    }

    @Override
    public void release(long address, long bytes) {
        memory.release(address, bytes);
    }

    @Override
    public long create(long bytes) {
        long handle = lastHandle.incrementAndGet();
        byHandle.put(handle, memory.create(ordinal, bytes, null));
        return handle;
    }

    @Override
    public void destroy(long handle, long bytes) {
        memory.destroy(Objects.requireNonNull(byHandle.remove(handle)));
    }

    @Override
    public void map(long address, long bytes, long handle) {
        memory.map(new DeviceMemory.Mapping(
                new Range(address, bytes), Objects.requireNonNull(byHandle.get(handle)), Platform.Access.NONE));
    }

    @Override
    public void unmap(long address, long bytes) {
        memory.unmap(address, bytes);
    }

    @Override
    public void setAccess(long address, long bytes, Platform.Access access) {
        memory.setAccess(address, bytes, access);
    }
}
