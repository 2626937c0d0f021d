package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.Platform;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Pinned and registered memory. Its pages are the driver's or the program's, and each backend only registers them. So
 * they never move, and the program's threads can go on using them during a swap. Thread-safe.
 */
final class HostMemory {
    record Registration(Range range, int ordinal) {
        void makeOn(Placement placement) {
            placement.device(ordinal).registerInPlace(range.address(), range.bytes());
        }

        void removeFrom(Placement placement) {
            placement.device(ordinal).unregister(range.address());
        }
    }

    private static final long CHUNK_BYTES = 2 * AddressPlan.GRANULARITY;
    private static final long GUARD_BYTES = AddressPlan.GRANULARITY;

    private final Site site;
    private final Platform platform;
    private final Map<Long, Registration> registrations = new ConcurrentHashMap<>();
    private final AtomicLong pinnedBytes = new AtomicLong();
    private final long capacity;

    HostMemory(Site site, Platform platform) {
        this.site = site;
        this.platform = platform;
        this.capacity = platform.totalMemory();
    }

    Collection<Registration> registrations() {
        return registrations.values();
    }

    /** Fails with {@link Status#NOT_SUPPORTED} if the backend cannot use the host's addresses. */
    void register(long address, long bytes, int ordinal) {
        Registration registration = new Registration(new Range(address, bytes), ordinal);
        registration.makeOn(site.placement());
        registrations.put(address, registration);
    }

    void unregister(long address) {
        Objects.requireNonNull(registrations.remove(address)).removeFrom(site.placement());
    }

    /** A heap of pinned memory, which one device registers for all. It fails as {@link #register} does. */
    ChunkedHeap newHeap(int ordinal) {
        ChunkedHeap.Source source = new ChunkedHeap.Source() {
            @Override
            public long obtain(long bytes) {
                return pin(bytes, ordinal);
            }

            @Override
            public void giveBack(long address, long bytes) {
                unregister(address);
                unmap(address, bytes);
            }

            @Override
            public boolean isHostMemory() {
                return true;
            }
        };
        return new ChunkedHeap(source, CHUNK_BYTES);
    }

    private long pin(long bytes, int ordinal) {
        long address = platform.reserve(0, bytes + 2 * GUARD_BYTES) + GUARD_BYTES;
        try {
            if (pinnedBytes.addAndGet(bytes) > capacity) {
                throw new HeddleException(Status.OUT_OF_MEMORY, "cannot pin " + bytes + " bytes: out of memory");
            }
            platform.protect(address, bytes, Platform.Access.READ_WRITE);
            platform.preferHugePages(address, bytes);
            register(address, bytes, ordinal);
            return address;
        } catch (HeddleException e) {
            unmap(address, bytes);
            throw e;
        }
    }

    private void unmap(long address, long bytes) {
        pinnedBytes.addAndGet(-bytes);
        platform.release(address - GUARD_BYTES, bytes + 2 * GUARD_BYTES);
    }
}
