package dev.heddle.driver.swap;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** What is left to do when a swap succeeds, and when it fails. Each step of a swap notes here how to take it back. */
final class Ledger {
    /** @param vital whether the program cannot go on unless it succeeds */
    private record Reversal(Runnable action, boolean vital) {}

    private final Consumer<Throwable> leaked;
    private final Deque<Reversal> reversals = new ArrayDeque<>();
    private final List<Runnable> switches = new ArrayList<>();
    private final Deque<Runnable> leftovers = new ArrayDeque<>();

    /** @param leaked hears of failures to free what is no longer needed */
    Ledger(Consumer<Throwable> leaked) {
        this.leaked = leaked;
    }

    /** If the swap fails, this gives the program back something that the swap took from it. */
    void restoreOnFailure(Runnable action) {
        reversals.push(new Reversal(action, true));
    }

    /** If the swap fails, this frees something that the swap made. */
    void freeOnFailure(Runnable action) {
        reversals.push(new Reversal(action, false));
    }

    /** Changes the driver's records when all else has worked. It calls no backend, and cannot fail. */
    void onCommit(Runnable action) {
        switches.add(action);
    }

    /** If the swap succeeds, this frees something afterwards. Such actions run in order. */
    void freeOnSuccess(Runnable action) {
        leftovers.add(action);
    }

    void freeEitherWay(Runnable action) {
        freeOnFailure(action);
        freeOnSuccess(action);
    }

    void commit() {
        switches.forEach(Runnable::run);
        reversals.clear();
    }

    /** Takes all steps back, the last first, and returns whether the program has all that it had. */
    boolean rollBack() {
        leftovers.clear();
        boolean whole = true;
        while (!reversals.isEmpty()) {
            Reversal reversal = reversals.pop();
            whole &= attempt(reversal.action) || !reversal.vital;
        }
        return whole;
    }

    void freeLeftovers() {
        while (!leftovers.isEmpty()) {
            attempt(leftovers.remove());
        }
    }

    /** Runs an action whose failure must not stop the others. */
    boolean attempt(Runnable action) {
        try {
            action.run();
            return true;
        } catch (RuntimeException | Error e) {
            leaked.accept(e);
            return false;
        }
    }
}
