package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Where the program's calls wait during a swap. A thread passes it holding none of the driver's locks. Thread-safe. */
public final class Gate {
    /** How deep the thread's calls nest. Only the outermost can be held. */
    private final ThreadLocal<int[]> depth = ThreadLocal.withInitial(() -> new int[1]);

    private final AtomicInteger inside = new AtomicInteger();
    private volatile boolean holding;
    private volatile @Nullable HeddleException refusal;
    private int held;
    private long turn;

    Gate() {}

    /** Begins a call, once no swap is under way. Unless this throws, {@link #leave} must follow. */
    public void enter() {
        int[] nesting = depth.get();
        if (nesting[0] == 0) {
            inside.incrementAndGet();
            if (holding) {
                inside.decrementAndGet();
                awaitTurn();
            }
            HeddleException reason = refusal;
            if (reason != null) {
                inside.decrementAndGet();
                throw reason;
            }
        }
        nesting[0]++;
    }

    public void leave() {
        if (--depth.get()[0] == 0) {
            inside.decrementAndGet();
        }
    }

    private synchronized void awaitTurn() {
        if (!holding) {
            inside.incrementAndGet();
            return;
        }
        held++;
        boolean interrupted = false;
        for (long arrival = turn; turn == arrival; ) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void hold() {
        holding = true;
    }

    /** Admits the calls that are waiting now and no others, and returns whether there were any. */
    synchronized boolean admitHeld() {
        int admitted = held;
        inside.addAndGet(admitted);
        held = 0;
        turn++;
        notifyAll();
        return admitted > 0;
    }

    synchronized void open() {
        holding = false;
        admitHeld();
    }

    boolean isEmpty() {
        return inside.get() == 0;
    }

    /** Makes all later calls fail. */
    void shut(HeddleException reason) {
        refusal = reason;
    }

    boolean isShut() {
        return refusal != null;
    }
}
