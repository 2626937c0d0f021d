package dev.heddle.cpu;

import dev.heddle.api.os.Platform;
import java.util.ArrayDeque;
import java.util.Deque;

/** The seats that are free. Thread-safe. */
final class Seats implements AutoCloseable {
    private final Platform platform;
    private final long timeFunction;
    private final Deque<Seat> free = new ArrayDeque<>();
    private int kept;

    /** Creates a store that keeps so many seats for reuse, and unmaps the rest. */
    Seats(Platform platform, int kept) {
        this.platform = platform;
        this.kept = kept;
        timeFunction = platform.cFunction("timespec_get");
    }

    Seat take() {
        synchronized (this) {
            if (!free.isEmpty()) {
                return free.pop();
            }
        }
        return new Seat(platform, timeFunction);
    }

    void give(Seat seat) {
        synchronized (this) {
            if (free.size() < kept) {
                free.push(seat);
                return;
            }
        }
        seat.close();
    }

    @Override
    public synchronized void close() {
        // Workers give their seats back as they end.
        kept = 0;
        while (!free.isEmpty()) {
            free.pop().close();
        }
    }
}
