package dev.heddle.cpu;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What a thread needs to do a job's work: a seat, and the units that it began but that are waiting. */
final class Runner {
    interface Suspended {
        /** Goes on for a while, and says whether the unit has ended. */
        boolean resume();

        /** Whether it only looks at memory, as opposed to getting on with work between its looks. */
        default boolean onlyPolls() {
            return false;
        }
    }

    /** Like a GPU, a worker holds only so many blocks at once. */
    static final int MOST_SUSPENDED = 1024;

    private final Seats seats;
    private final Deque<Suspended> suspended = new ArrayDeque<>(0);
    private @Nullable Seat seat;

    Runner(Seats seats) {
        this.seats = seats;
    }

    Seat seat() {
        if (seat == null) {
            seat = seats.take();
        }
        return seat;
    }

    /** Leaves the seat to a block that is waiting in it. */
    Seat vacate() {
        Seat occupied = seat();
        seat = null;
        return occupied;
    }

    void suspend(Suspended unit) {
        suspended.add(unit);
    }

    boolean hasSuspended() {
        return !suspended.isEmpty();
    }

    boolean onlyPolls() {
        for (Suspended unit : suspended) {
            if (!unit.onlyPolls()) {
                return false;
            }
        }
        return true;
    }

    boolean isFull() {
        return suspended.size() >= MOST_SUSPENDED;
    }

    /** Gives each waiting unit a turn, oldest first, and says whether any ended. */
    boolean resumeAll() {
        int before = suspended.size();
        for (int i = 0; i < before; i++) {
            Suspended unit = suspended.remove();
            if (!unit.resume()) {
                suspended.add(unit);
            }
        }
        return suspended.size() < before;
    }

    void release() {
        if (seat != null) {
            seats.give(vacate());
        }
    }
}
