package dev.heddle.driver.swap;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Queue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A device's events, and the link between its clock and the host's that lets their times outlast a backend. */
final class Timeline {
    /** An event whose time the host knows. */
    private record Benchmark(Event event, long nanos) {
        static Benchmark take(Device device, Queue queue, Consumer<Runnable> disposal) {
            Event event = device.newEvent(true);
            disposal.accept(event::close);
            queue.record(event);
            event.synchronize();
            return new Benchmark(event, System.nanoTime());
        }
    }

    private final Set<MovableEvent> events = ConcurrentHashMap.newKeySet();
    private final AtomicLong recordings = new AtomicLong();

    /** Taken on arrival at the present backend, if timed events came along. */
    private volatile @Nullable Benchmark arrival;

    MovableEvent add(MovableEvent event) {
        events.add(event);
        return event;
    }

    boolean remove(MovableEvent event) {
        return events.remove(event);
    }

    long nextSequence() {
        return recordings.incrementAndGet();
    }

    /** The host's time at a complete event of the present backend. */
    long nanosOf(Event event) {
        Benchmark known = Objects.requireNonNull(arrival, "an event was never recorded");
        return known.nanos + event.since(known.event).toNanos();
    }

    void move(Device from, Device to, Errands errands, Ledger ledger) {
        List<MovableEvent> timed = new ArrayList<>();
        for (MovableEvent event : events) {
            if (event.isTimed() && event.recorded() != null) {
                timed.add(event);
            } else {
                event.leaveBehind(OptionalLong.empty(), ledger);
            }
        }
        Benchmark former = arrival;
        if (former == null && timed.isEmpty()) {
            return;
        }
        stamp(timed, Benchmark.take(from, errands.on(from), ledger::freeEitherWay), ledger);
        Benchmark next = Benchmark.take(to, errands.on(to), ledger::freeOnFailure);
        ledger.onCommit(() -> arrival = next);
        if (former != null) {
            ledger.freeOnSuccess(former.event::close);
        }
    }

    /** Measures each event from the next, because GPUs give long times with less precision than short ones. */
    private static void stamp(List<MovableEvent> timed, Benchmark departure, Ledger ledger) {
        timed.sort(Comparator.comparingLong(MovableEvent::sequence).reversed());
        Benchmark later = departure;
        for (MovableEvent event : timed) {
            Event point = Objects.requireNonNull(event.recorded());
            later = new Benchmark(point, later.nanos - later.event.since(point).toNanos());
            event.leaveBehind(OptionalLong.of(later.nanos), ledger);
        }
    }

    void close() {
        events.forEach(MovableEvent::close);
        Benchmark known = arrival;
        if (known != null) {
            known.event.close();
        }
    }
}
