package dev.heddle.cpu;

import dev.heddle.api.os.Platform;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Up to one worker per processor, started and woken as there is work for them.
 *
 * <p>Waking a thread takes longer than a small kernel does. So a worker that runs out of work spins for a moment, and a
 * program's thread that waits for a queue does that queue's work itself, in the place of a worker.
 *
 * <p>Even a spinning worker slows the briefest jobs down, since their data must change processors. They are left to the
 * program's thread, and one sleeping worker, the <em>watcher</em>, looks now and then for any that it has not come for.
 */
final class WorkerPool implements AutoCloseable {
    /** A sleeping worker is woken for each so much work. */
    private static final long WORTH_WAKING_NANOS = 30_000;

    private static final long BRIEF_JOB_NANOS = 10_000;

    /** At first the JVM interprets the launch path. Sharing a job then costs more, and so does keeping its compiler waiting. */
    private static final long BRIEF_JOB_NANOS_AT_FIRST = 100_000;

    private static final long WARM_UP_NANOS = 50_000_000;

    /** The watcher goes to sleep once no job has come for so long. */
    private static final long WATCH_NANOS = 5_000_000;

    /** Shorter jobs leave one processor to the thread that launched them, which is likely to come and help. */
    private static final long LONG_JOB_NANOS = 1_000_000;

    /** How long a program's thread spins, with nothing to help with, before it sleeps. */
    private static final long HOST_SPIN_NANOS = 50_000;

    private static final int SPARE_SEATS_PER_WORKER = 32;

    private final int size;
    private final Seats seats;
    private final Deque<Worker> sleeping = new ArrayDeque<>();

    /** Workers that count as awake, but have yet to be started or roused. */
    private final Queue<Worker> summoned = new ConcurrentLinkedQueue<>();

    private final AtomicInteger awake = new AtomicInteger();

    /** Workers that are awake, and program's threads that are helping. */
    private final AtomicInteger active = new AtomicInteger();

    private final AtomicInteger spinning = new AtomicInteger();
    private final AtomicInteger sleepingHosts = new AtomicInteger();

    /** The jobs that have unclaimed units, the most urgent first. The array is replaced, never changed. */
    private volatile Job[] jobs = {};

    private volatile boolean closed;
    private volatile @Nullable Worker watcher;
    private long lastPublished;
    private long warmAt;
    private @Nullable ExecutorService hostCalls;

    WorkerPool(int size, Platform platform) {
        this.size = size;
        seats = new Seats(platform, SPARE_SEATS_PER_WORKER * size);
    }

    int size() {
        return size;
    }

    Seats seats() {
        return seats;
    }

    Job[] jobs() {
        return jobs;
    }

    boolean isClosed() {
        return closed;
    }

    void publish(Job job) {
        offer(job);
        rouseSummoned();
    }

    /** Each takes a system call, so those who wake up help, and nobody holds the lock. */
    void rouseSummoned() {
        for (Worker worker = summoned.poll(); worker != null; worker = summoned.poll()) {
            worker.wake();
        }
    }

    private synchronized void offer(Job job) {
        long nanos = job.remainingNanos();
        long wanted = Math.min(job.unclaimed(), 1 + nanos / WORTH_WAKING_NANOS);
        Job[] more = new Job[jobs.length + 1]; // Arrays.copyOf would make it by reflection.
        System.arraycopy(jobs, 0, more, 0, jobs.length);
        int place = jobs.length;
        while (place > 0 && more[place - 1].queue().priority() > job.queue().priority()) {
            more[place] = more[place - 1];
            place--;
        }
        more[place] = job;
        jobs = more;
        long now = System.nanoTime();
        if (lastPublished == 0) {
            warmAt = now + WARM_UP_NANOS;
        }
        lastPublished = now;
        job.brief = !job.mayWait() && nanos < (now - warmAt < 0 ? BRIEF_JOB_NANOS_AT_FIRST : BRIEF_JOB_NANOS);
        if (job.brief && more.length == 1 && watcher != null) {
            return;
        }

        boolean fromWorker = Thread.currentThread() instanceof Worker;
        boolean hostMayHelp = !fromWorker && nanos < LONG_JOB_NANOS && !job.mayWait();
        int ready = more.length > 1 ? 0 : spinning.get() + (fromWorker ? 1 : 0);
        int limit = hostMayHelp && more.length == 1 ? Math.max(1, size - 1) : size;
        for (; ready < wanted && awake.get() < (ready == 0 ? size : limit); ready++) {
            summonOne();
        }
    }

    synchronized void withdraw(Job job) {
        Job[] fewer = new Job[jobs.length - 1];
        int count = 0;
        for (Job other : jobs) {
            if (!other.equals(job)) {
                fewer[count++] = other;
            }
        }
        jobs = fewer;
    }

    /** Wakes another worker if a job that is under way turns out to have enough for one. */
    void recruitFor(Job job) {
        if (active.get() < size && job.unclaimed() > 0 && job.remainingNanos() > 4 * WORTH_WAKING_NANOS) {
            synchronized (this) {
                if (active.get() < size) {
                    summonOne();
                }
            }
            rouseSummoned();
        }
    }

    /** Works on a queue's jobs until a ticket is done, if a processor is free for that. Says whether it is done. */
    boolean help(CpuQueue queue, long ticket) {
        Runner runner = new Runner(seats);
        try {
            active.incrementAndGet();
            long deadline = 0;
            boolean patient = true;
            while (!queue.hasCompleted(ticket)) {
                if (helpOnce(queue, runner) && active.get() <= size) {
                    patient = true;
                } else if (patient) {
                    patient = false;
                    deadline = System.nanoTime() + HOST_SPIN_NANOS;
                } else if (System.nanoTime() - deadline < 0) {
                    Thread.onSpinWait();
                } else {
                    break;
                }
            }
            return queue.hasCompleted(ticket);
        } finally {
            active.decrementAndGet();
            runner.release();
        }
    }

    private boolean helpOnce(CpuQueue queue, Runner runner) {
        for (Job job : jobs) {
            if (job.queue().equals(queue) && !job.mayWait() && job.work(runner)) {
                recruitFor(job);
                return true;
            }
        }
        return false;
    }

    void hostSleeps() {
        sleepingHosts.incrementAndGet();
        hurry();
    }

    /** For a program that waits without helping: has a job that was left to it taken at once. */
    void hurry() {
        if (jobs.length > 0 && active.get() == 0) {
            synchronized (this) {
                if (jobs.length > 0 && active.get() == 0) {
                    summonOne();
                }
            }
            rouseSummoned();
        }
    }

    boolean isWatcher(Worker worker) {
        return worker.equals(watcher);
    }

    /** Called by the watcher after each nap. */
    synchronized void look() {
        long waited = System.nanoTime() - lastPublished;
        if (jobs.length == 0 && waited > WATCH_NANOS) {
            watcher = null;
        } else if (waited > BRIEF_JOB_NANOS) {
            hurry();
        }
    }

    void hostWakes() {
        sleepingHosts.decrementAndGet();
    }

    /** Says whether a worker may spin. It may not on the last processor, unless the program is asleep. */
    boolean maySpin() {
        return awake.get() < size || sleepingHosts.get() > 0;
    }

    void startSpinning() {
        spinning.incrementAndGet();
    }

    void stopSpinning() {
        spinning.decrementAndGet();
    }

    /** Notes that a worker goes to sleep, or says that it must not. One that is not yet tired may be the last spinner. */
    synchronized boolean retire(Worker worker, boolean tired) {
        if (jobs.length > 0 || closed || (!tired && maySpin())) {
            return false;
        }
        sleeping.push(worker);
        watcher = awake.get() == 1 ? worker : watcher;
        awake.decrementAndGet();
        active.decrementAndGet();
        return true;
    }

    /** Runs a program's callback. It may block, so it gets a thread that is not a worker. */
    synchronized void callOnHost(Runnable callback) {
        if (hostCalls == null) {
            hostCalls = Executors.newCachedThreadPool(Thread.ofPlatform()
                    .name("heddle-callback-", 0)
                    .daemon()
                    .stackSize(8 << 20)
                    .factory());
        }
        hostCalls.execute(callback);
    }

    private void summonOne() {
        watcher = null;
        awake.incrementAndGet();
        active.incrementAndGet();
        summoned.add(sleeping.isEmpty() ? new Worker(this, awake.get()) : sleeping.pop());
    }

    /** Ends the workers. The queues must be idle. */
    @Override
    public synchronized void close() {
        closed = true;
        while (!sleeping.isEmpty()) {
            sleeping.pop().wake();
        }
        if (hostCalls != null) {
            hostCalls.shutdown();
        }
        seats.close();
    }
}
