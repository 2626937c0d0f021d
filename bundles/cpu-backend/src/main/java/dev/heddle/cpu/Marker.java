package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A point in a queue, for events. */
final class Marker extends Command {
    final CpuQueue queue;

    /** Its place in the queue, which is set before anyone else sees the marker. */
    long ticket;

    private final List<CpuQueue> waiting = new ArrayList<>(0);
    private volatile boolean reached;
    private long nanoTime;
    private @Nullable HeddleException failure;

    Marker(CpuQueue queue) {
        this.queue = queue;
    }

    @Override
    boolean start(CpuQueue owner) {
        nanoTime = System.nanoTime();
        failure = owner.failure();
        synchronized (this) {
            reached = true;
        }
        for (CpuQueue other : waiting) {
            other.finished();
        }
        waiting.clear();
        return true;
    }

    /** Says whether the queue has come this far, and throws what made it fail on the way. */
    boolean check() {
        boolean done = reached;
        if (!done) {
            queue.pool().hurry();
        }
        if (done && failure != null) {
            throw failure;
        }
        return done;
    }

    long nanoTime() {
        return nanoTime;
    }

    /** The command that holds another queue until this point is reached. */
    Command barrier() {
        return new Command() {
            @Override
            boolean start(CpuQueue other) {
                synchronized (Marker.this) {
                    if (!reached) {
                        waiting.add(other);
                    }
                    return reached;
                }
            }
        };
    }
}
