package dev.heddle.comgr.worker;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Up to one child for each processor, started on demand and ended when idle. Thread-safe. */
public final class WorkerPool implements AutoCloseable {
    /** A child holds over 100 MB, and most programs compile only when they start. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private static final int MOST_CHILDREN = Runtime.getRuntime().availableProcessors();

    private record Idle(Worker worker, long since) {}

    private final Path library;
    private final List<Path> classPath;
    private final Path temporary;
    private final Semaphore places = new Semaphore(MOST_CHILDREN);
    private final ConcurrentLinkedDeque<Idle> idle = new ConcurrentLinkedDeque<>();
    private final ScheduledThreadPoolExecutor reaper = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("heddle-comgr-reaper").factory());

    /**
     * Starts no child yet.
     *
     * @param classPath where the children find this package and core-api
     * @param temporary the folder under which each child gets one of its own
     */
    public WorkerPool(Path library, List<Path> classPath, Path temporary) {
        this.library = library;
        this.classPath = List.copyOf(classPath);
        this.temporary = temporary;
        long period = IDLE_LIMIT.toSeconds();
        var _ = reaper.scheduleWithFixedDelay(() -> endIdleFor(IDLE_LIMIT), period, period, TimeUnit.SECONDS);
    }

    /** Starts a child if there is none, so that it loads comgr while the caller prepares a job. */
    public synchronized void prepare() {
        if (idle.isEmpty() && places.availablePermits() == MOST_CHILDREN) {
            giveBack(take());
        }
    }

    /** Throws {@link HeddleException} if comgr refuses the job, crashes or takes far too long. */
    public byte[] compile(Job job) {
        return compile(job, job.timeLimit());
    }

    byte[] compile(Job job, Duration limit) {
        places.acquireUninterruptibly();
        try {
            Worker worker = take();
            try {
                return worker.compile(job, limit);
            } finally {
                giveBack(worker);
            }
        } finally {
            places.release();
        }
    }

    private Worker take() {
        for (Idle next = idle.poll(); next != null; next = idle.poll()) {
            if (next.worker().isAlive()) {
                return next.worker();
            }
            next.worker().close();
        }
        try {
            return new Worker(library, classPath, temporary);
        } catch (IOException e) {
            throw new HeddleException(Status.OPERATING_SYSTEM, "cannot start a process for comgr: " + e, e);
        }
    }

    private void giveBack(Worker worker) {
        idle.push(new Idle(worker, System.nanoTime()));
        if (reaper.isShutdown()) {
            endIdleFor(Duration.ZERO);
        }
    }

    private void endIdleFor(Duration time) {
        for (Idle each : idle) {
            if (System.nanoTime() - each.since() >= time.toNanos() && idle.remove(each)) {
                each.worker().close();
            }
        }
    }

    @Override
    public void close() {
        reaper.shutdownNow();
        endIdleFor(Duration.ZERO);
    }
}
