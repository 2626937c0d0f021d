package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.os.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves all memory to another backend. The contents are copied into memory that is mapped in a window elsewhere, and only
 * then do the addresses change hands. The old memory is kept to the end, so going back takes no copy.
 */
final class MemoryMove {
    /** For copies between two backends of which neither has host memory. */
    private static final long STAGING_BYTES = 16 << 20;

    /** Physical memory's successor, and where that is mapped for the copy. */
    private static final class Successor {
        final long handle;
        DeviceMemory.@Nullable Mapping window;

        Successor(long handle) {
            this.handle = handle;
        }
    }

    private final Site site;
    private final DeviceMemory memory;
    private final Placement former;
    private final Placement next;
    private final Errands errands;
    private final Ledger ledger;
    private final Windows formerWindows;
    private final Windows nextWindows;
    private final Map<DeviceMemory.Physical, Successor> successors = new HashMap<>();
    private @Nullable MemorySegment staging;

    MemoryMove(Site site, Placement next, Errands errands, Ledger ledger) {
        this.site = site;
        this.memory = site.deviceMemory();
        this.former = site.placement();
        this.next = next;
        this.errands = errands;
        this.ledger = ledger;
        this.formerWindows = new Windows(former);
        this.nextWindows = new Windows(next);
    }

    /** Addresses on one backend at which memory is mapped for a while. */
    private final class Windows {
        private final Placement placement;
        private final FreeRanges free = new FreeRanges();

        Windows(Placement placement) {
            this.placement = placement;
        }

        DeviceMemory.Mapping open(DeviceMemory.Physical physical, long handle) {
            long address = free.take(physical.bytes, AddressPlan.GRANULARITY);
            if (address == 0) {
                VirtualMemory addresses = placement.addresses();
                Range range = memory.plan().reserveApart(addresses, physical.bytes);
                ledger.freeEitherWay(() -> memory.plan().releaseApart(addresses, range));
                free.give(range.address() + physical.bytes, range.bytes() - physical.bytes);
                address = range.address();
            }
            DeviceMemory.Mapping window =
                    new DeviceMemory.Mapping(new Range(address, physical.bytes), physical, Platform.Access.READ_WRITE);
            window.makeOn(placement, handle);
            return window;
        }
    }

    /** Gives a successor to all memory that has none yet. The program may be running. */
    void prepare() {
        List<DeviceMemory.Physical> lacking = new ArrayList<>(memory.physicals());
        lacking.removeIf(successors::containsKey);
        requireRoomFor(lacking);
        for (DeviceMemory.Physical physical : lacking) {
            VirtualMemory backend = next.memory(physical.owner);
            Successor successor = new Successor(physical.createOn(next));
            ledger.freeOnFailure(() -> backend.destroy(successor.handle, physical.bytes));
            successors.put(physical, successor);
            successor.window = nextWindows.open(physical, successor.handle);
            ledger.freeOnFailure(() -> closeWindow(successor));
        }
    }

    /** Writes to the successors, since host memory gets its pages at the first write, which takes as long as a copy. */
    void warmUp() {
        successors.forEach((physical, successor) -> errands.run(next.device(physical.owner), queue -> {
            for (Range part : physical.live()) {
                queue.fill(Region.device(windowOf(successor) + part.address()), Extent.linear(part.bytes()), 0, 1);
            }
        }));
    }

    /** The system would promise more host memory than it has, and end the process when that is written. */
    private void requireRoomFor(List<DeviceMemory.Physical> physicals) {
        Map<Device, Long> needs = new HashMap<>();
        for (DeviceMemory.Physical physical : physicals) {
            needs.merge(next.device(physical.owner), physical.bytes, Long::sum);
        }
        needs.forEach((device, bytes) -> {
            long free = device.freeMemory();
            if (bytes > free) {
                throw new HeddleException(
                        Status.OUT_OF_MEMORY,
                        "out of memory: the program needs " + (bytes >> 20) + " MiB, and "
                                + device.properties().name() + " has " + (free >> 20) + " MiB free");
            }
        });
    }

    /** The program is paused. Returns how many bytes were copied. */
    long carryOut() {
        prepare();
        long copied = 0;
        for (DeviceMemory.Physical physical : memory.physicals()) {
            copied += copy(physical, successorOf(physical));
        }
        successors.values().forEach(this::closeWindow);
        vacate();
        occupy();
        successors.forEach((physical, successor) -> {
            boolean alive = memory.physicals().contains(physical);
            Placement holder = alive ? former : next;
            long unwanted = alive ? physical.handle : successor.handle;
            ledger.freeOnSuccess(() -> holder.memory(physical.owner).destroy(unwanted, physical.bytes));
            ledger.onCommit(() -> physical.handle = successor.handle);
        });
        return copied;
    }

    private long copy(DeviceMemory.Physical physical, Successor successor) {
        List<Range> live = physical.live();
        if (physical.heap != null) {
            copy(physical.owner, windowOf(successor), physical.address, live);
        } else {
            // The program's own may be mapped nowhere, in part, or without access.
            DeviceMemory.Mapping window = formerWindows.open(physical, physical.handle);
            try {
                copy(physical.owner, windowOf(successor), window.range().address(), live);
            } finally {
                ledger.attempt(() -> window.removeFrom(former));
            }
        }
        return live.stream().mapToLong(Range::bytes).sum();
    }

    private void copy(int owner, long to, long from, List<Range> parts) {
        if (former.memory(owner).isHostMemory()) {
            copyOn(next.device(owner), Region.device(to), Region.host(from), parts);
        } else if (next.memory(owner).isHostMemory()) {
            copyOn(former.device(owner), Region.host(to), Region.device(from), parts);
        } else {
            if (staging == null) {
                staging = Arena.ofAuto().allocate(STAGING_BYTES);
            }
            Region between = Region.host(staging.address());
            for (Range part : parts) {
                for (long at = part.address(); at < part.end(); at += STAGING_BYTES) {
                    List<Range> piece = List.of(new Range(0, Math.min(STAGING_BYTES, part.end() - at)));
                    copyOn(former.device(owner), between, Region.device(from + at), piece);
                    copyOn(next.device(owner), Region.device(to + at), between, piece);
                }
            }
        }
    }

    private void copyOn(Device device, Region to, Region from, List<Range> parts) {
        errands.run(device, queue -> {
            for (Range part : parts) {
                queue.copy(advance(to, part.address()), advance(from, part.address()), Extent.linear(part.bytes()));
            }
        });
    }

    private static Region advance(Region region, long bytes) {
        return new Region(region.address() + bytes, region.onDevice(), 0, 0);
    }

    private void vacate() {
        for (HostMemory.Registration registration : site.hostMemory().registrations()) {
            registration.removeFrom(former);
            ledger.restoreOnFailure(() -> registration.makeOn(former));
        }
        for (DeviceMemory.Mapping mapping : memory.mappings()) {
            mapping.removeFrom(former);
            ledger.restoreOnFailure(() -> mapping.makeOn(former, mapping.memory().handle));
        }
        for (Range area : memory.plan().areas()) {
            former.addresses().release(area.address(), area.bytes());
            ledger.restoreOnFailure(() -> AddressPlan.reserveExactly(former, area));
        }
    }

    private void occupy() {
        for (Range area : memory.plan().areas()) {
            AddressPlan.reserveExactly(next, area);
            ledger.freeOnFailure(() -> next.addresses().release(area.address(), area.bytes()));
        }
        for (DeviceMemory.Mapping mapping : memory.mappings()) {
            mapping.makeOn(next, successorOf(mapping.memory()).handle);
            ledger.freeOnFailure(() -> mapping.removeFrom(next));
        }
        for (HostMemory.Registration registration : site.hostMemory().registrations()) {
            registration.makeOn(next);
            ledger.freeOnFailure(() -> registration.removeFrom(next));
        }
    }

    private Successor successorOf(DeviceMemory.Physical physical) {
        return Objects.requireNonNull(successors.get(physical));
    }

    private static long windowOf(Successor successor) {
        return Objects.requireNonNull(successor.window).range().address();
    }

    private void closeWindow(Successor successor) {
        if (successor.window != null) {
            successor.window.removeFrom(next);
            successor.window = null;
        }
    }
}
