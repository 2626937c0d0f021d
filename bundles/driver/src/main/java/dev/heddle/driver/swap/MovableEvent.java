package dev.heddle.driver.swap;

import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Queue;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An event. A swap leaves of it only its time, until it is recorded again. */
final class MovableEvent implements Event {
    private final MovableDevice device;
    private final boolean timed;

    /** Made at the first recording on the present backend. */
    private @Nullable Event event;

    /** The same, once that recording has been queued. */
    private volatile @Nullable Event recorded;

    private volatile long sequence;

    /** When an earlier backend reached it, on the scale of {@link System#nanoTime}. */
    private volatile long formerNanos;

    MovableEvent(MovableDevice device, boolean timed) {
        this.device = device;
        this.timed = timed;
    }

    /** The present backend's event, unless this one was last recorded on another or never. */
    @Nullable
    Event recorded() {
        return recorded;
    }

    boolean isTimed() {
        return timed;
    }

    /** Orders the recordings on one device. */
    long sequence() {
        return sequence;
    }

    void recordIn(Queue queue) {
        Event target;
        synchronized (this) {
            if (event == null) {
                event = device.backend().newEvent(timed);
            }
            target = event;
        }
        queue.record(target);
        if (timed) {
            sequence = device.timeline().nextSequence();
        }
        recorded = target;
    }

    /** Has a swap drop the backend's event, which was reached at this time if it is timed and has been recorded. */
    synchronized void leaveBehind(OptionalLong nanos, Ledger ledger) {
        if (event != null) {
            ledger.freeOnSuccess(event::close);
            ledger.onCommit(() -> forget(nanos));
        }
    }

    private synchronized void forget(OptionalLong nanos) {
        formerNanos = nanos.orElse(formerNanos);
        recorded = null;
        event = null;
    }

    @Override
    public boolean isComplete() {
        Event point = recorded;
        return point == null || point.isComplete();
    }

    @Override
    public void synchronize() {
        Event point = recorded;
        if (point != null) {
            point.synchronize();
        }
    }

    @Override
    public Duration since(Event start) {
        MovableEvent other = (MovableEvent) start;
        Event from = other.recorded;
        Event to = recorded;
        return from != null && to != null ? to.since(from) : Duration.ofNanos(nanos() - other.nanos());
    }

    private long nanos() {
        Event point = recorded;
        return point == null ? formerNanos : device.timeline().nanosOf(point);
    }

    @Override
    public synchronized void close() {
        if (device.timeline().remove(this) && event != null) {
            event.close();
        }
    }
}
