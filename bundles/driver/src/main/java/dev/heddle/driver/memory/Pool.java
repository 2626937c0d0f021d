package dev.heddle.driver.memory;

import static dev.heddle.driver.call.Checks.alignUp;
import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Event;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.device.Limits;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.stream.Stream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A pool of stream-ordered memory. A freed block serves the next request of about its size on the same stream at once,
 * and on another stream once the work before its free is done. Thread-safe.
 */
public final class Pool extends Resource {
    /** A block may be this fraction larger than the request that it serves. */
    private static final int SLACK_DIVISOR = 4;

    /** Memory that the program holds. */
    final class Lease extends Allocation {
        private final long blockBytes;

        private Lease(long address, long bytes, long blockBytes) {
            super(device, null, address, bytes);
            this.blockBytes = blockBytes;
        }

        Pool pool() {
            return Pool.this;
        }

        @Override
        public void free() {
            device.drain();
            giveBack(this, null);
            trim();
        }

        @Override
        public void freeAfter(Stream stream) {
            giveBack(this, stream);
        }
    }

    /** Memory that the program has freed, and that is unused once the event is complete. */
    private record Spare(long address, long bytes, long streamId, Event unused) {
        boolean isUnused() {
            try {
                return unused.isComplete();
            } catch (HeddleException fault) {
                return true;
            }
        }
    }

    private final Driver driver;
    private final VisibleDevice device;
    private final long mostBytes;
    private final NavigableMap<Long, Deque<Spare>> sparesBySize = new TreeMap<>();
    private final Map<VisibleDevice, Platform.Access> peerAccess = new ConcurrentHashMap<>();
    private final Gauge used = new Gauge();
    private final Gauge reserved = new Gauge();
    private final Set<Integer> reusePoliciesOff = ConcurrentHashMap.newKeySet();
    private volatile long releaseThreshold;

    Pool(Driver driver, VisibleDevice device, long mostBytes) {
        this.driver = driver;
        this.device = device;
        this.mostBytes = mostBytes == 0 ? Long.MAX_VALUE : mostBytes;
    }

    public VisibleDevice device() {
        return device;
    }

    Gauge used() {
        return used;
    }

    Gauge reserved() {
        return reserved;
    }

    Map<VisibleDevice, Platform.Access> peerAccess() {
        return peerAccess;
    }

    /** The attributes, among those that allow some kind of reuse, that the program has cleared. */
    Set<Integer> reusePoliciesOff() {
        return reusePoliciesOff;
    }

    long releaseThreshold() {
        return releaseThreshold;
    }

    void setReleaseThreshold(long bytes) {
        releaseThreshold = bytes;
    }

    long allocate(long bytes, Stream stream) {
        require(bytes > 0 && bytes <= device.properties().totalMemory(), Result.OUT_OF_MEMORY);
        long blockBytes = alignUp(bytes, Limits.ALIGNMENT);
        Spare spare = takeSpare(blockBytes, stream);
        Lease lease = spare == null
                ? new Lease(grow(blockBytes), bytes, blockBytes)
                : new Lease(spare.address, bytes, spare.bytes);
        used.add(bytes);
        driver.memory().add(lease);
        if (spare != null) {
            spare.unused.close();
            // Where the device is the host, no allocation may show what another held.
            if (device.properties().integrated()) {
                stream.submit(new Fill(driver, lease.address(), 0, 0, 1, bytes, 1));
            }
        }
        return lease.address();
    }

    private long grow(long bytes) {
        if (reserved.current() + bytes > mostBytes) {
            surrender();
            require(reserved.current() + bytes <= mostBytes, Result.OUT_OF_MEMORY);
        }
        long address = device.allocate(bytes);
        reserved.add(bytes);
        return address;
    }

    private synchronized @Nullable Spare takeSpare(long bytes, Stream stream) {
        boolean opportunistic = !reusePoliciesOff.contains(Pools.ALLOW_OPPORTUNISTIC);
        for (Deque<Spare> spares : sparesBySize
                .subMap(bytes, true, bytes + bytes / SLACK_DIVISOR, true)
                .values()) {
            for (Iterator<Spare> candidates = spares.iterator(); candidates.hasNext(); ) {
                Spare spare = candidates.next();
                if (spare.streamId == stream.id() || (opportunistic && spare.isUnused())) {
                    candidates.remove();
                    if (spares.isEmpty()) {
                        sparesBySize.remove(spare.bytes);
                    }
                    return spare;
                }
            }
        }
        return null;
    }

    private void giveBack(Lease lease, @Nullable Stream stream) {
        if (driver.sanitizes() && stream != null) {
            stream.synchronize(); // Until then, earlier kernels must find the memory live.
        }
        require(driver.memory().remove(lease));
        keep(lease.address(), lease.blockBytes, stream);
        if (driver.sanitizes()) {
            surrender(); // A spare block would pass for the driver's own.
        }
        used.add(-lease.bytes());
    }

    /** Takes over memory from elsewhere, which the stream's work so far may still use. */
    void adopt(long address, long bytes, @Nullable Stream stream) {
        reserved.add(bytes);
        keep(address, bytes, stream);
    }

    private void keep(long address, long bytes, @Nullable Stream stream) {
        Event unused =
                (stream == null ? device : stream.context().device()).backend().newEvent(false);
        if (stream != null) {
            stream.queue().record(unused);
        }
        synchronized (this) {
            sparesBySize
                    .computeIfAbsent(bytes, _ -> new ArrayDeque<>())
                    .add(new Spare(address, bytes, stream == null ? 0 : stream.id(), unused));
        }
    }

    /** Frees unused memory above the release threshold. */
    void trim() {
        trimTo(releaseThreshold);
    }

    void trimTo(long keptBytes) {
        if (Long.compareUnsigned(reserved.current(), keptBytes) > 0) {
            free(takeSpares(keptBytes, false));
        }
    }

    /** Frees all that the program has freed, waiting for it if need be. Returns whether there was any. */
    boolean surrender() {
        List<Spare> spares = takeSpares(0, true);
        for (Spare spare : spares) {
            try {
                spare.unused.synchronize();
            } catch (HeddleException fault) {
                // The work has ended all the same, and its own context reports how.
            }
        }
        free(spares);
        return !spares.isEmpty();
    }

    private synchronized List<Spare> takeSpares(long keptBytes, boolean evenInUse) {
        List<Spare> taken = new ArrayList<>();
        for (Iterator<Deque<Spare>> sizes =
                        sparesBySize.descendingMap().values().iterator();
                sizes.hasNext(); ) {
            Deque<Spare> spares = sizes.next();
            for (Iterator<Spare> candidates = spares.iterator(); candidates.hasNext(); ) {
                Spare spare = candidates.next();
                if (reserved.current() - spare.bytes >= keptBytes && (evenInUse || spare.isUnused())) {
                    candidates.remove();
                    reserved.add(-spare.bytes);
                    taken.add(spare);
                }
            }
            if (spares.isEmpty()) {
                sizes.remove();
            }
        }
        return taken;
    }

    private void free(List<Spare> spares) {
        for (Spare spare : spares) {
            spare.unused.close();
            device.backend().free(spare.address, spare.bytes);
        }
    }
}
