package dev.heddle.nccl;

import dev.heddle.api.Host;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Operation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A group's operations, as one piece of work for each stream. */
final class Launches {
    /** Every device has its own default stream. */
    private record Destination(int device, long stream) {}

    /** Threads that enter the same streams must do so in one order. */
    private final Map<Destination, Map<Communicator, List<Operation>>> byStream =
            new TreeMap<>(Comparator.comparingInt(Destination::device).thenComparingLong(Destination::stream));

    /** How many more times each communicator sends to its own rank than it receives from it. */
    private final Map<Communicator, Integer> unreceived = new HashMap<>();

    void add(Communicator communicator, long stream, List<Operation> operations) {
        for (Operation operation : operations) {
            boolean collective = operation.kind().isCollective();
            if (!collective && operation.peer() == communicator.rank) {
                unreceived.merge(communicator, operation.kind() == Kind.SEND ? 1 : -1, Integer::sum);
            }
            if (!collective || operation.count() != 0) {
                byStream.computeIfAbsent(
                                new Destination(communicator.seat.device(), stream), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(communicator, _ -> new ArrayList<>())
                        .add(operation);
            }
        }
    }

    void submit(LibraryCall call) {
        Checks.usage(
                unreceived.values().stream().allMatch(excess -> excess == 0),
                "a rank that sends to itself must receive in the same group");
        Host host = call.host();
        List<Destination> now = new ArrayList<>();
        for (Destination destination : byStream.keySet()) {
            for (Communicator communicator : operations(destination).keySet()) {
                Checks.usage(call.isOnDevice(communicator.seat.word()), "the communicator or its context has ended");
            }
            LibraryCall onDevice = call.onDevice(destination.device);
            if (onDevice.isCapturing(destination.stream)) {
                onDevice.submit(destination.stream, queue -> {
                    try (Vendor vendor = new Vendor(host)) {
                        enqueue(host, queue, destination, vendor);
                    }
                });
            } else {
                now.add(destination);
            }
        }
        try (Vendor vendor = new Vendor(host)) {
            submitNested(call, now, vendor);
        }
    }

    /**
     * The vendor's library launches nothing until its group ends, and the driver may wait for a stream as soon as it has
     * been given work. So no stream's work is complete before that of all has been enqueued.
     */
    private void submitNested(LibraryCall call, List<Destination> destinations, Vendor vendor) {
        if (destinations.isEmpty()) {
            vendor.close();
            return;
        }
        Destination first = destinations.getFirst();
        call.onDevice(first.device).submit(first.stream, queue -> {
            enqueue(call.host(), queue, first, vendor);
            submitNested(call, destinations.subList(1, destinations.size()), vendor);
        });
    }

    private void enqueue(Host host, WorkQueue queue, Destination destination, Vendor vendor) {
        List<Runnable> waits = new ArrayList<>();
        operations(destination)
                .forEach((communicator, operations) ->
                        communicator.enqueue(host, queue, operations, vendor).ifPresent(waits::add));
        waits.forEach(Runnable::run);
    }

    private Map<Communicator, List<Operation>> operations(Destination destination) {
        return Objects.requireNonNull(byStream.get(destination));
    }
}
