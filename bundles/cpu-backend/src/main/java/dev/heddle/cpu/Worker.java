package dev.heddle.cpu;

import java.util.concurrent.locks.LockSupport;

/** A thread of the pool. It takes turns between the jobs on offer and its own waiting blocks. */
final class Worker extends Thread {
    /** How long a worker looks for new work before it sleeps. Waking it costs some tens of microseconds. */
    private static final long SPIN_NANOS = 200_000;

    /** After so long with nothing but waiting blocks, a worker lets other threads have the processor between turns. */
    private static final long PATIENCE_NANOS = 20_000;

    /** As much as a main thread has, which native libraries count on. */
    private static final long STACK_BYTES = 8 << 20;

    /** While streams wait for values, a worker naps between its looks, for this fraction of the wait so far. */
    private static final long NAP_DIVISOR = 8;

    private static final long LONGEST_NAP_NANOS = 500_000;
    private static final long WATCHER_NAP_NANOS = 100_000;

    private final WorkerPool pool;
    private final Runner runner;
    private volatile boolean asleep;

    /** Whether the last job was one that the next is unlikely to need a worker for. */
    private boolean servedBriefly;

    Worker(WorkerPool pool, int number) {
        super(null, null, "heddle-worker-" + number, STACK_BYTES);
        this.pool = pool;
        runner = new Runner(pool.seats());
        setDaemon(true);
        setContextClassLoader(null);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // Yielding is a courtesy here; nothing depends on it.
    public void run() {
        long lastProgress = System.nanoTime();
        while (!pool.isClosed()) {
            if (turn()) {
                lastProgress = System.nanoTime();
            } else if (runner.hasSuspended()) {
                long waited = System.nanoTime() - lastProgress;
                if (waited > SPIN_NANOS && runner.onlyPolls()) {
                    LockSupport.parkNanos(Math.min(waited / NAP_DIVISOR, LONGEST_NAP_NANOS));
                } else if (waited > PATIENCE_NANOS) {
                    Thread.yield();
                }
            } else {
                idle();
            }
        }
        runner.release();
    }

    /** Gives the waiting blocks a turn, and then each of the most urgent jobs. Says whether anything got further. */
    private boolean turn() {
        boolean progress = runner.hasSuspended() && runner.resumeAll();
        Job served = null;
        for (Job job : pool.jobs()) {
            // A job that waits may be waiting for a less urgent one.
            if (served != null
                    && !served.mayWait()
                    && job.queue().priority() > served.queue().priority()) {
                break;
            }
            if (!(job.mayWait() && runner.isFull()) && job.work(runner)) {
                served = job;
                servedBriefly = job.brief;
                pool.recruitFor(job);
            }
        }
        return progress || served != null;
    }

    private void idle() {
        long deadline = System.nanoTime() + SPIN_NANOS;
        boolean tired = servedBriefly;
        pool.startSpinning();
        while (pool.jobs().length == 0 && !tired && pool.maySpin()) {
            Thread.onSpinWait();
            tired = System.nanoTime() - deadline > 0;
        }
        pool.stopSpinning();
        asleep = true;
        if (pool.jobs().length == 0 && pool.retire(this, tired)) {
            while (asleep) {
                if (pool.isWatcher(this)) {
                    LockSupport.parkNanos(pool, WATCHER_NAP_NANOS);
                    pool.look();
                } else {
                    LockSupport.park(pool);
                }
            }
            pool.rouseSummoned();
        }
    }

    void wake() {
        if (asleep) {
            asleep = false;
            LockSupport.unpark(this);
        } else {
            start();
        }
    }
}
