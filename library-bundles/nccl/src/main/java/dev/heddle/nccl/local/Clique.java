package dev.heddle.nccl.local;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Operation.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a communicator that lies wholly in this process. Thread-safe.
 *
 * <p>Operations are matched as they are enqueued, and no thread ever waits for another rank. The rank that comes last
 * knows all addresses, so it enqueues the whole exchange, behind an event of each of the others. Their queues wait for a
 * word in memory.
 */
public final class Clique {
    /** Sends and receives are matched in order, for each pair of ranks. */
    private record Route(int from, int to) {}

    private final List<Progress> progress = new ArrayList<>();
    private final List<Deque<Part>> collectives = new ArrayList<>();

    /** Either the sends or the receives that have come first. */
    private final Map<Route, Deque<Part>> transfers = new HashMap<>();

    private @Nullable String failure;

    /** Each rank has a word of pinned memory, which must last until {@link #drain} has returned for it. */
    public Clique(List<Long> words) {
        for (long word : words) {
            progress.add(new Progress(word));
            collectives.add(new ArrayDeque<>());
        }
    }

    /**
     * Enqueues a group's operations, of which no send or receive waits for another.
     *
     * @return what makes the queue wait for them, once it has been given those of the group's other communicators
     */
    public synchronized Runnable enqueue(WorkQueue queue, int rank, List<Operation> operations) {
        if (failure != null) {
            throw new HeddleException(Status.NOT_SUPPORTED, "NCCL: the communicator is out of use: " + failure);
        }
        Progress own = progress.get(rank);
        List<Part> parts = new ArrayList<>();
        try {
            operations.forEach(operation -> parts.add(own.begin(queue, rank, operation)));
            for (Part part : parts) {
                if (part.operation.kind().isCollective()) {
                    matchCollective(queue, part);
                } else {
                    matchTransfer(queue, part);
                }
            }
        } catch (HeddleException e) {
            fail(String.valueOf(e.getMessage()));
            parts.forEach(own::finish);
            throw e;
        }
        return () -> own.holdUntilDone(queue.queue(), parts.getLast());
    }

    private void matchCollective(WorkQueue queue, Part part) {
        collectives.get(part.rank).add(part);
        if (collectives.stream().noneMatch(Deque::isEmpty)) {
            List<Part> parts = collectives.stream().map(Deque::getFirst).toList();
            Exchange exchange = new Exchange(queue, parts);
            parts.forEach(each -> each.awaitOn(queue.queue()));
            collectives.forEach(Deque::remove);
            try {
                exchange.enqueue();
            } finally {
                queue.queue().call(() -> finish(parts));
            }
        }
    }

    private void matchTransfer(WorkQueue queue, Part part) {
        Operation operation = part.operation;
        boolean sends = operation.kind() == Kind.SEND;
        Route route = sends ? new Route(part.rank, operation.peer()) : new Route(operation.peer(), part.rank);
        Deque<Part> waiting = transfers.computeIfAbsent(route, _ -> new ArrayDeque<>());
        Part other = waiting.peek();
        if (other == null || other.operation.kind() == operation.kind()) {
            waiting.add(part);
            return;
        }
        Operation send = sends ? operation : other.operation;
        Operation receive = sends ? other.operation : operation;
        if (send.bytes() != receive.bytes()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "NCCL: rank %d sends %d bytes, but rank %d receives %d"
                            .formatted(route.from, send.bytes(), route.to, receive.bytes()));
        }
        List<Part> ends = List.of(waiting.remove(), part);
        // A late peer must not hold up the group's other transfers, on which it may depend.
        try (Queue aside = queue.device().newQueue(0)) {
            ends.forEach(end -> end.awaitOn(aside));
            Exchange.copy(aside, receive.to(), send.from(), send.bytes());
            aside.call(() -> finish(ends));
        }
    }

    private synchronized void finish(List<Part> parts) {
        parts.forEach(part -> progress.get(part.rank).finish(part));
        notifyAll();
    }

    /** Lets go of the queues that wait for operations yet to be enqueued, and refuses those. */
    public synchronized void fail(String reason) {
        if (failure == null) {
            failure = reason;
        }
        for (Deque<Part> unmatched :
                Stream.concat(collectives.stream(), transfers.values().stream()).toList()) {
            unmatched.forEach(Part::abandon);
            finish(List.copyOf(unmatched));
            unmatched.clear();
        }
    }

    public synchronized Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Waits until a rank's operations are done. */
    public synchronized void drain(int rank) throws InterruptedException {
        while (!progress.get(rank).isIdle()) {
            wait();
        }
    }
}
