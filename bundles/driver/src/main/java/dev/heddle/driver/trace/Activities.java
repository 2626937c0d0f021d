package dev.heddle.driver.trace;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.trace.Tracer;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.stream.Stream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Times the work of streams with events, and puts those times on the host's clock. Thread-safe. */
final class Activities {
    /** GPUs measure between events in floats, and their clocks drift. */
    private static final Duration ANCHOR_LIFE = Duration.ofSeconds(1);

    /** An event whose time on the host's clock is known. */
    private static final class Anchor {
        final Event event;
        final long nanos;
        int users = 1;

        /**
         * The event falls somewhere between two looks at the clock. Going by the previous anchor as far as those allow keeps
         * work on either side in order, and erring early keeps work before the wait for it.
         *
         * @param queue is idle
         */
        Anchor(Device device, Queue queue, @Nullable Anchor previous) {
            event = device.newEvent(true);
            long before = System.nanoTime();
            queue.record(event);
            event.synchronize();
            long after = System.nanoTime();
            nanos = previous == null ? before : Math.clamp(previous.timeOf(event), before, after);
        }

        long timeOf(Event later) {
            return nanos + later.since(event).toNanos();
        }

        void release() {
            if (--users == 0) {
                event.close();
            }
        }
    }

    /** The activity's times say only how early it can have begun. */
    private record Pending(Tracer.Activity activity, Anchor anchor, Event start, Event end) {}

    private final Map<VisibleDevice, Queue> idleQueues = new HashMap<>();
    private final Map<VisibleDevice, Anchor> anchors = new HashMap<>();
    private final Deque<Pending> pending = new ArrayDeque<>();

    void around(Stream stream, String kind, String name, String details, Runnable enqueue) {
        VisibleDevice device = stream.context().device();
        Anchor anchor = anchorOn(device);
        Event start = device.backend().newEvent(true);
        Event end = device.backend().newEvent(true);
        long earliest = System.nanoTime();
        stream.queue().record(start);
        try {
            enqueue.run();
        } catch (RuntimeException e) {
            discard(anchor, start, end);
            throw e;
        }
        // A launch that compiles keeps its stream waiting behind the first event.
        if (kind.equals("kernel")
                && System.nanoTime() - earliest > Duration.ofMillis(1).toNanos()) {
            earliest = System.nanoTime();
        }
        stream.queue().record(end);
        Tracer.Activity activity =
                new Tracer.Activity(kind, name, details, device.ordinal(), stream.id(), earliest, earliest);
        synchronized (this) {
            pending.add(new Pending(activity, anchor, start, end));
        }
    }

    /** Passes on what has ended: up to the first that has not, or else all. */
    synchronized void collect(Tracer tracer, boolean all) {
        while (!pending.isEmpty() && passOn(tracer, pending.getFirst())) {
            pending.removeFirst();
        }
        if (all) {
            pending.removeIf(timing -> passOn(tracer, timing));
        }
    }

    private boolean passOn(Tracer tracer, Pending timing) {
        Tracer.Activity begun = timing.activity;
        String details = begun.details();
        long start = begun.start();
        long end = start;
        try {
            if (!timing.end.isComplete()) {
                return false;
            }
            start = Math.max(start, timing.anchor.timeOf(timing.start));
            end = Math.max(start, timing.anchor.timeOf(timing.end));
        } catch (HeddleException fault) {
            details += "; its stream has failed with " + fault.status();
        }
        tracer.activity(
                new Tracer.Activity(begun.kind(), begun.name(), details, begun.device(), begun.stream(), start, end));
        discard(timing.anchor, timing.start, timing.end);
        return true;
    }

    private synchronized void discard(Anchor anchor, Event start, Event end) {
        start.close();
        end.close();
        anchor.release();
    }

    private synchronized Anchor anchorOn(VisibleDevice device) {
        Anchor anchor = anchors.get(device);
        if (anchor == null || System.nanoTime() - anchor.nanos > ANCHOR_LIFE.toNanos()) {
            Queue idle =
                    idleQueues.computeIfAbsent(device, _ -> device.backend().newQueue(0));
            anchor = new Anchor(device.backend(), idle, anchor);
            Optional.ofNullable(anchors.put(device, anchor)).ifPresent(Anchor::release);
        }
        anchor.users++;
        return anchor;
    }
}
