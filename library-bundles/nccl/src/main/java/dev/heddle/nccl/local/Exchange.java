package dev.heddle.nccl.local;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.Region;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Reduction.BuiltIn;
import java.util.List;

/** A whole collective, as copies or as one kernel on one rank's queue. */
final class Exchange {
    private final WorkQueue queue;
    private final List<Operation> byRank;
    private final Operation common;

    /** Fails if the ranks' parts do not belong together, or if the queue's device cannot do the work. */
    Exchange(WorkQueue queue, List<Part> parts) {
        this.queue = queue;
        byRank = parts.stream().map(part -> part.operation).toList();
        common = byRank.getFirst();
        for (Part part : parts) {
            if (!describe(part.operation).equals(describe(common))) {
                throw new HeddleException(
                        Status.NOT_SUPPORTED,
                        "NCCL: rank 0 calls %s, but rank %d calls %s"
                                .formatted(describe(common), part.rank, describe(part.operation)));
            }
            if (common.reduction() != null && !part.device.equals(queue.device())) {
                reach(part.device);
            }
        }
    }

    /** What all ranks must agree on. */
    private static String describe(Operation operation) {
        String reduction = switch (operation.reduction()) {
            case null -> "";
            case BuiltIn builtIn -> " with " + builtIn;
            default -> " with a scaled sum";
        };
        return operation.kind() + " of " + operation.count() + " " + operation.element() + reduction + " and root "
                + operation.peer();
    }

    private void reach(Device peer) {
        if (!queue.device().canReach(peer)) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, "NCCL: on this backend, reductions need peer access between the devices");
        }
        queue.device().reach(peer);
    }

    void enqueue() {
        long bytes = common.bytes();
        Operation root = byRank.get(common.peer());
        switch (common.kind()) {
            case ALL_REDUCE -> reduce(0, byRank);
            case REDUCE -> reduce(0, List.of(root));
            case REDUCE_SCATTER -> {
                for (int rank = 0; rank < byRank.size(); rank++) {
                    reduce(rank * bytes, List.of(byRank.get(rank)));
                }
            }
            case BROADCAST -> spread(root, 0);
            case ALL_GATHER -> {
                for (int rank = 0; rank < byRank.size(); rank++) {
                    spread(byRank.get(rank), rank * bytes);
                }
            }
            case SEND, RECEIVE -> throw new IllegalStateException(common.kind() + " is no collective");
        }
    }

    private void reduce(long offset, List<Operation> receivers) {
        new Reducer(queue, byRank)
                .enqueue(offset, receivers.stream().map(Operation::to).toList());
    }

    private void spread(Operation sender, long offset) {
        byRank.forEach(receiver -> copy(queue.queue(), receiver.to() + offset, sender.from(), sender.bytes()));
    }

    static void copy(Queue queue, long to, long from, long bytes) {
        if (to != from && bytes != 0) {
            queue.copy(Region.device(to), Region.device(from), Extent.linear(bytes));
        }
    }
}
