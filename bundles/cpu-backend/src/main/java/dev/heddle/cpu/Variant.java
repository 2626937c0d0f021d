package dev.heddle.cpu;

import dev.heddle.api.Dim3;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** The code in use for one block shape, and what it has been seen to cost. Races only blur the estimates. */
final class Variant {
    /** A variant is hot once it has taken a good part of the time that compiling a better one will. */
    private static final long LEAST_HOT_NANOS = 50_000_000;

    private static final long HOT_NANOS_PER_INSTRUCTION = 40_000;

    /** The optimiser takes twice as long over each instruction of a kernel of this size. */
    private static final long DOUBLING_SIZE = 4000;

    final Dim3 block;
    final MachineCode code;

    /** Whether there could be better code, and nobody is compiling it yet. */
    private final AtomicBoolean provisional;

    private final AtomicLong totalNanos = new AtomicLong();
    private volatile long nanosPerBlock;
    private volatile Variant best = this;

    Variant(Dim3 block, MachineCode code, boolean provisional) {
        this.block = block;
        this.code = code;
        this.provisional = new AtomicBoolean(provisional);
    }

    /** The recent time of one block, or 0 if none has run. */
    long nanosPerBlock() {
        return nanosPerBlock;
    }

    void observe(long blocks, long nanos) {
        nanosPerBlock = Math.max(1, nanos / blocks);
        spend(nanos);
    }

    void spend(long nanos) {
        if (provisional.get()) {
            totalNanos.addAndGet(nanos);
        }
    }

    boolean isHot() {
        long size = code.draftSize();
        return provisional.get()
                && totalNanos.get()
                        > Math.max(
                                LEAST_HOT_NANOS,
                                size * HOT_NANOS_PER_INSTRUCTION * (DOUBLING_SIZE + size) / DOUBLING_SIZE);
    }

    /** Says whether the caller is the one to replace this variant. */
    boolean claim() {
        return provisional.getAndSet(false);
    }

    void handOverTo(Variant better) {
        best = better;
    }

    /** This variant, or the one that has replaced it. */
    Variant best() {
        return best;
    }
}
