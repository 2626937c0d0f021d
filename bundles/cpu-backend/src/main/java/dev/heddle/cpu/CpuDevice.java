package dev.heddle.cpu;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.LiveMemory;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.os.Platform;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

final class CpuDevice implements Device {
    /**
     * Programs size grids by this count, and a cooperative grid must fit it. More than there are workers costs little,
     * and evens out their load.
     */
    private static final int LEAST_MULTIPROCESSORS = 16;

    // Programs divide by these to print peak rates. A process cannot learn the true ones, so they are nominal.
    private static final int CLOCK_KILOHERTZ = 3_000_000;
    private static final int MEMORY_CLOCK_KILOHERTZ = 2_400_000;
    private static final int MEMORY_BUS_BITS = 128;
    private static final int CACHE_BYTES = 4 << 20;

    /** "HeddleCP" in ASCII. */
    private static final long UUID_PREFIX = 0x486564646c654350L;

    private CpuKernel.Toolchain toolchain;
    private final Heap heap;
    private final WorkerPool pool;
    private final Transfers transfers;
    private final DeviceProperties properties;
    private @Nullable Mappings mappings;

    CpuDevice(int ordinal, CpuKernel.Toolchain toolchain, Heap heap, WorkerPool pool) {
        this.toolchain = toolchain;
        this.heap = heap;
        this.pool = pool;
        Platform platform = toolchain.host().platform();
        transfers = new Transfers(platform);
        properties = new DeviceProperties(
                platform.processorName(),
                toolchain.level().processor(),
                new UUID(UUID_PREFIX, ordinal),
                new DeviceProperties.PciAddress(0, ordinal + 1, 0),
                heap.capacity(),
                Math.max(LEAST_MULTIPROCESSORS, pool.size()),
                CLOCK_KILOHERTZ,
                MEMORY_CLOCK_KILOHERTZ,
                MEMORY_BUS_BITS,
                CACHE_BYTES,
                true);
    }

    @Override
    public DeviceProperties properties() {
        return properties;
    }

    @Override
    public long freeMemory() {
        return heap.available();
    }

    @Override
    public long allocate(long bytes) {
        Sanitizer sanitizer = toolchain.sanitizer();
        return sanitizer == null ? heap.allocate(bytes) : sanitizer.heap().allocate(bytes);
    }

    @Override
    public void free(long address, long bytes) {
        Sanitizer sanitizer = toolchain.sanitizer();
        if (sanitizer == null) {
            heap.free(address, bytes);
        } else {
            sanitizer.heap().free(address, bytes);
        }
    }

    @Override
    public long allocatePinned(long bytes) {
        return allocate(bytes);
    }

    @Override
    public void freePinned(long address, long bytes) {
        free(address, bytes);
    }

    // Kernels run in the program's own address space, so all of its memory is within their reach already.

    @Override
    public long register(long hostAddress, long bytes) {
        return hostAddress;
    }

    @Override
    public void unregister(long hostAddress) {}

    @Override
    public boolean canReach(Device peer) {
        return true;
    }

    @Override
    public void reach(Device peer) {}

    @Override
    public synchronized Optional<VirtualMemory> virtualMemory() {
        if (mappings == null) {
            mappings = new Mappings(toolchain.host().platform(), heap);
        }
        return Optional.of(mappings);
    }

    @Override
    public Queue newQueue(int priority) {
        return new CpuQueue(pool, transfers, priority);
    }

    @Override
    public Event newEvent(boolean timed) {
        return new CpuEvent();
    }

    @Override
    public List<Target> generalTargets(int stackBytes) {
        return toolchain.generalTargets(stackBytes);
    }

    @Override
    public void checkAccesses(LiveMemory memory) {
        toolchain = toolchain.checkedBy(new Sanitizer(toolchain.host(), memory, new WatchedHeap(heap)));
    }

    @Override
    public LoadedKernel load(Kernel kernel, int stackBytes) {
        return new CpuKernel(
                kernel, stackBytes, toolchain, Runner.MOST_SUSPENDED * pool.size() / properties.multiprocessors());
    }
}
