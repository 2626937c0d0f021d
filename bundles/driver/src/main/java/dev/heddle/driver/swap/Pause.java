package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A time in which no call and no queued work runs.
 *
 * <p>Queued work may be waiting for one of the calls that are held, as a stream waits for a value that the program is
 * about to write. So rounds of two kinds take turns: calls are held for ever longer, and then let through one by one.
 */
final class Pause implements AutoCloseable {
    private static final long FIRST_HOLD_NANOS = 50_000_000;
    private static final long STEP_NANOS = 2_000_000;
    private static final int STEPS = 64;
    private static final long POLL_NANOS = 200_000;

    private final Gate gate;
    private final BooleanSupplier queuesAreIdle;
    private long heldSince = System.nanoTime();

    private Pause(Gate gate, BooleanSupplier queuesAreIdle) {
        this.gate = gate;
        this.queuesAreIdle = queuesAreIdle;
    }

    /**
     * Fails, with the gate open again, if the program's work outlasts the patience.
     *
     * @param abandon throws if the wait should end early
     */
    static Pause begin(Gate gate, BooleanSupplier queuesAreIdle, Runnable abandon, Duration patience) {
        Pause pause = new Pause(gate, queuesAreIdle);
        gate.hold();
        boolean quiet = false;
        try {
            quiet = pause.drain(TimeUnit.NANOSECONDS.convert(patience), abandon);
        } finally {
            if (!quiet) {
                gate.open();
            }
        }
        if (!quiet) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the program's queued work did not end within " + patience.toMillis() / 1000.0
                            + " s: a kernel is still running, or a stream is waiting; allow more time, or try later");
        }
        return pause;
    }

    private boolean drain(long patience, Runnable abandon) {
        long start = System.nanoTime();
        // The last and longest wait is for a program that queues far ahead, and would only add to that if let through.
        for (long hold = FIRST_HOLD_NANOS; System.nanoTime() - start + hold < patience / 2; hold *= 2) {
            if (awaitQuiet(hold, abandon)) {
                return true;
            }
            for (int step = 0; step < STEPS && gate.admitHeld(); step++) {
                heldSince = System.nanoTime();
                if (awaitQuiet(STEP_NANOS, abandon)) {
                    return true;
                }
            }
        }
        return awaitQuiet(patience - (System.nanoTime() - start), abandon);
    }

    private boolean awaitQuiet(long nanos, Runnable abandon) {
        long start = System.nanoTime();
        while (!gate.isEmpty() || !queuesAreIdle.getAsBoolean()) {
            abandon.run();
            if (System.nanoTime() - start >= nanos) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    /** The longest that any call has now been held. */
    Duration length() {
        return Duration.ofNanos(System.nanoTime() - heldSince);
    }

    @Override
    public void close() {
        gate.open();
    }
}
