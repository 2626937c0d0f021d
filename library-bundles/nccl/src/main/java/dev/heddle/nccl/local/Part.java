package dev.heddle.nccl.local;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Operation;

/** An operation that a rank has put on its queue. Its {@link Clique} guards it. */
final class Part {
    final int rank;
    final Operation operation;
    final Device device;

    /** Counts the rank's parts. */
    final int number;

    private final Event reached;
    boolean done;

    Part(WorkQueue queue, int rank, int number, Operation operation) {
        this.rank = rank;
        this.number = number;
        this.operation = operation;
        device = queue.device();
        reached = device.newEvent(false);
        queue.queue().record(reached);
    }

    /** Holds another queue until the rank's has come to this part. It can be done once. */
    void awaitOn(Queue queue) {
        queue.await(reached);
        reached.close();
    }

    /** Instead of that. */
    void abandon() {
        reached.close();
    }
}
