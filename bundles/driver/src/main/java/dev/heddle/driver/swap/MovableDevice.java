package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.frontend.Kernel;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A device that keeps its identity and its addresses, whichever backend serves it. */
final class MovableDevice implements Device {
    private static final long CHUNK_BYTES = 32 << 20;

    private final Site site;
    private final int ordinal;
    private final DeviceProperties properties;
    private final ChunkedHeap heap;
    private final ChunkedHeap pinned;
    private final MovableVirtualMemory virtualMemory;
    private final Timeline timeline = new Timeline();
    private final Set<MovableQueue> queues = ConcurrentHashMap.newKeySet();
    private final Set<MovableKernel> kernels = ConcurrentHashMap.newKeySet();

    /** What the program has been told about reaching other devices, by their ordinals. */
    private final Map<Integer, Boolean> peers = new ConcurrentHashMap<>();

    MovableDevice(Site site, int ordinal, DeviceProperties properties) {
        this.site = site;
        this.ordinal = ordinal;
        this.properties = properties;
        this.heap = new ChunkedHeap(new Chunks(), CHUNK_BYTES);
        this.pinned = site.hostMemory().newHeap(ordinal);
        this.virtualMemory = new MovableVirtualMemory(site.deviceMemory(), ordinal);
    }

    private final class Chunks implements ChunkedHeap.Source {
        @Override
        public long obtain(long bytes) {
            return site.deviceMemory().newChunk(ordinal, bytes, heap);
        }

        @Override
        public void giveBack(long address, long bytes) {
            site.deviceMemory().freeChunk(address, bytes);
        }

        @Override
        public boolean isHostMemory() {
            return site.placement().memory(ordinal).isHostMemory();
        }
    }

    int ordinal() {
        return ordinal;
    }

    /** The present backend's device. */
    Device backend() {
        return site.placement().device(ordinal);
    }

    Timeline timeline() {
        return timeline;
    }

    Set<MovableQueue> queues() {
        return queues;
    }

    Set<MovableKernel> kernels() {
        return kernels;
    }

    @Override
    public DeviceProperties properties() {
        return properties;
    }

    @Override
    public long freeMemory() {
        return backend().freeMemory() + heap.freeBytes();
    }

    @Override
    public long allocate(long bytes) {
        if (site.placement().keepsAddresses()) {
            return heap.allocate(bytes);
        }
        long address = backend().allocate(bytes);
        String reason = "the " + site.placement().name() + " backend has no virtual memory management";
        site.anchors().add(address, reason, () -> backend().free(address, bytes));
        return address;
    }

    @Override
    public void free(long address, long bytes) {
        if (!site.anchors().free(address)) {
            heap.free(address, bytes);
        }
    }

    @Override
    public long allocatePinned(long bytes) {
        try {
            return pinned.allocate(bytes);
        } catch (HeddleException e) {
            String reason = whyNotInPlace(e);
            long address = backend().allocatePinned(bytes);
            site.anchors().add(address, reason, () -> backend().freePinned(address, bytes));
            return address;
        }
    }

    @Override
    public void freePinned(long address, long bytes) {
        if (!site.anchors().free(address)) {
            pinned.free(address, bytes);
        }
    }

    @Override
    public long register(long hostAddress, long bytes) {
        try {
            site.hostMemory().register(hostAddress, bytes, ordinal);
            return hostAddress;
        } catch (HeddleException e) {
            String reason = whyNotInPlace(e);
            long address = backend().register(hostAddress, bytes);
            site.anchors().add(hostAddress, reason, () -> backend().unregister(hostAddress));
            return address;
        }
    }

    /** Throws the failure on if it is of any other kind. */
    private static String whyNotInPlace(HeddleException failure) {
        if (failure.status() != Status.NOT_SUPPORTED) {
            throw failure;
        }
        return String.valueOf(failure.getMessage());
    }

    @Override
    public void unregister(long hostAddress) {
        if (!site.anchors().free(hostAddress)) {
            site.hostMemory().unregister(hostAddress);
        }
    }

    @Override
    public boolean canReach(Device peer) {
        return peers.computeIfAbsent(
                ((MovableDevice) peer).ordinal, other -> site.placement().canReach(ordinal, other));
    }

    /** Mapped memory is within all peers' reach from the start. */
    @Override
    public void reach(Device peer) {
        if (!site.placement().keepsAddresses()) {
            backend().reach(((MovableDevice) peer).backend());
        }
    }

    void requirePeersOn(Placement next) {
        peers.forEach((peer, promised) -> {
            if (promised && !next.canReach(ordinal, peer)) {
                throw new HeddleException(
                        Status.NOT_SUPPORTED,
                        "the program has been told that device " + ordinal + " can reach the memory of device " + peer
                                + ", and there it could not");
            }
        });
    }

    @Override
    public Optional<VirtualMemory> virtualMemory() {
        return site.placement().keepsAddresses() ? Optional.of(virtualMemory) : Optional.empty();
    }

    @Override
    public Queue newQueue(int priority) {
        MovableQueue queue = new MovableQueue(this, priority);
        queues.add(queue);
        return queue;
    }

    @Override
    public Event newEvent(boolean timed) {
        return timeline.add(new MovableEvent(this, timed));
    }

    @Override
    public LoadedKernel load(Kernel kernel, int stackBytes) {
        MovableKernel loaded = new MovableKernel(this, kernel, stackBytes);
        kernels.add(loaded);
        return loaded;
    }

    @Override
    public boolean loadsEagerly() {
        return backend().loadsEagerly();
    }

    void close() {
        kernels.forEach(MovableKernel::close);
        timeline.close();
        queues.forEach(MovableQueue::close);
        pinned.close();
    }
}
