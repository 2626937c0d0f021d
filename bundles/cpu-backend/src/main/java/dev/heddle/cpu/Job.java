package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import java.util.concurrent.atomic.AtomicLong;

/** A command made of units of work, which threads claim in chunks. */
abstract class Job extends Command {
    /** A chunk is sized to take about this long: short enough to share the end of a job fairly and to switch jobs. */
    private static final long CHUNK_NANOS = 250_000;

    /** Less work than this is not worth splitting. */
    private static final long LEAST_CHUNK_NANOS = 1_500;

    /** Set when it is published: whether sharing it would take longer than doing it. */
    boolean brief;

    private final CpuQueue queue;
    private final long units;
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicLong unfinished;

    Job(CpuQueue queue, long units) {
        this.queue = queue;
        this.units = units;
        unfinished = new AtomicLong(units);
    }

    /** The expected time of one unit, or 0 if it is not known yet. */
    abstract long nanosPerUnit();

    /** Does some units, and says whether they are done. If not, it has handed them to {@link Runner#suspend}. */
    abstract boolean run(Runner runner, long first, long count);

    /** Whether a unit may wait for others. Such units are claimed singly, and only by workers. */
    boolean mayWait() {
        return false;
    }

    final CpuQueue queue() {
        return queue;
    }

    final long unclaimed() {
        return Math.max(0, units - claimed.get());
    }

    /** The expected time of the unclaimed units on one thread; very long if it is not known. */
    final long remainingNanos() {
        long each = nanosPerUnit();
        return each == 0 ? Long.MAX_VALUE : (long) ((double) each * unclaimed());
    }

    @Override
    final boolean start(CpuQueue owner) {
        if (owner.hasFailed()) {
            return true;
        }
        owner.pool().publish(this);
        return false;
    }

    /** Claims a chunk and runs it. Says whether there was one. */
    final boolean work(Runner runner) {
        long wanted = queue.hasFailed() ? units : chunkSize();
        long first;
        long count;
        do {
            first = claimed.get();
            count = Math.min(wanted, units - first);
            if (count == 0) {
                return false;
            }
        } while (!claimed.compareAndSet(first, first + count));
        if (first + count == units) {
            queue.pool().withdraw(this);
        }
        try {
            if (!queue.hasFailed() && !run(runner, first, count)) {
                return true;
            }
        } catch (HeddleException e) {
            queue.fail(e);
        }
        finish(count);
        return true;
    }

    final void finish(long count) {
        if (unfinished.addAndGet(-count) == 0) {
            queue.finished();
        }
    }

    private long chunkSize() {
        long each = nanosPerUnit();
        if (each == 0 || mayWait()) {
            return 1;
        }
        if (brief && unclaimed() < units && each * unclaimed() < CHUNK_NANOS / 2) {
            return units; // The first chunk has borne the estimate out.
        }
        int threads = queue.pool().size();
        long chunk = Math.clamp(unclaimed() / (2L * threads), LEAST_CHUNK_NANOS / each, CHUNK_NANOS / each);
        // The estimate comes from earlier launches, which may have had far less to do.
        return Math.clamp(chunk, 1, Math.ceilDiv(units, threads));
    }
}
