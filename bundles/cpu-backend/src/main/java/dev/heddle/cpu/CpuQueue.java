package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.backend.Region;
import dev.heddle.api.codegen.CpuSeat;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Commands in order. A queue has no thread: whoever submits to an idle queue, or finishes its current command, starts
 * the next one.
 */
final class CpuQueue implements Queue, QueueAccess.Direct {
    /** A program that runs further ahead of the device than this waits, so that the queue's memory is bounded. */
    private static final long MOST_PENDING = 1 << 16;

    private final WorkerPool pool;
    private final Transfers transfers;
    private final int priority;
    private final ReentrantLock lock = new ReentrantLock();
    private final java.util.concurrent.locks.Condition progress = lock.newCondition();
    private final Deque<Command> pending = new ArrayDeque<>();
    private final AtomicLong submitted = new AtomicLong();
    private final AtomicLong completed = new AtomicLong();
    private final AtomicReference<@Nullable HeddleException> failure = new AtomicReference<>();
    private boolean running;

    /** The lowest ticket that a sleeping thread waits for. */
    private long wakeAt = Long.MAX_VALUE;

    CpuQueue(WorkerPool pool, Transfers transfers, int priority) {
        this.pool = pool;
        this.transfers = transfers;
        this.priority = priority;
    }

    @Override
    public void launch(LoadedKernel kernel, Launch launch) {
        if (launch.arguments().length > CpuSeat.ARGUMENTS_END - CpuSeat.ARGUMENTS) {
            throw new HeddleException(
                    Status.LAUNCH_OUT_OF_RESOURCES,
                    "the kernel uses more module variables than the CPU backend can pass");
        }
        submit(new KernelJob(this, (CpuKernel) kernel, launch));
    }

    @Override
    public void copy(Region to, Region from, Extent extent) {
        submit(transfers.copy(this, to, from, extent));
    }

    @Override
    public void fill(Region to, Extent extent, int pattern, int patternBytes) {
        submit(transfers.fill(this, to, extent, pattern, patternBytes));
    }

    @Override
    public void record(Event event) {
        Marker marker = new Marker(this);
        marker.ticket = submit(marker);
        ((CpuEvent) event).standFor(marker);
    }

    @Override
    public void await(Event event) {
        Marker marker = ((CpuEvent) event).marker();
        if (marker != null && marker.queue != this) {
            submit(marker.barrier());
        }
    }

    @Override
    public void awaitValue(long address, int bytes, Condition condition, long operand) {
        submit(new ValueWait(this, address, bytes, condition, operand));
    }

    @Override
    public void call(Runnable function) {
        submit(new Command() {
            @Override
            boolean start(CpuQueue queue) {
                pool.callOnHost(() -> {
                    try {
                        function.run();
                    } finally {
                        finished();
                    }
                });
                return false;
            }
        });
    }

    @Override
    public void withAccess(Consumer<QueueAccess> action) {
        action.accept(this);
    }

    @Override
    public void compute(long parts, LongConsumer part) {
        submit(parts == 1 && hasCompleted(submitted.get()) ? HostJob.inPlace(part) : new HostJob(this, parts, part));
    }

    @Override
    public boolean isIdle() {
        boolean idle = hasCompleted(submitted.get());
        if (!idle) {
            pool.hurry();
        }
        throwFailure();
        return idle;
    }

    @Override
    public void synchronize() {
        waitFor(submitted.get());
        throwFailure();
    }

    @Override
    public void close() {
        // A queue holds nothing but its commands, which drop it when they end.
    }

    WorkerPool pool() {
        return pool;
    }

    int priority() {
        return priority;
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    @Nullable
    HeddleException failure() {
        return failure.get();
    }

    void fail(HeddleException cause) {
        failure.compareAndSet(null, cause);
    }

    boolean hasCompleted(long ticket) {
        return completed.get() >= ticket;
    }

    /** Ends the current command, and starts those behind it until one takes time. */
    void finished() {
        Command next = advance();
        while (next != null && next.start(this)) {
            next = advance();
        }
    }

    void waitFor(long ticket) {
        if (hasCompleted(ticket) || pool.help(this, ticket)) {
            return;
        }
        pool.hostSleeps();
        lock.lock();
        try {
            while (!hasCompleted(ticket)) {
                wakeAt = Math.min(wakeAt, ticket);
                progress.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
            pool.hostWakes();
        }
    }

    private long submit(Command command) {
        if (submitted.get() - completed.get() > MOST_PENDING) {
            waitFor(submitted.get() - MOST_PENDING / 2);
        }
        long ticket;
        lock.lock();
        try {
            ticket = submitted.incrementAndGet();
            if (running) {
                pending.add(command);
                return ticket;
            }
            running = true;
        } finally {
            lock.unlock();
        }
        if (command.start(this)) {
            finished();
        }
        return ticket;
    }

    private @Nullable Command advance() {
        lock.lock();
        try {
            if (completed.incrementAndGet() >= wakeAt) {
                wakeAt = Long.MAX_VALUE;
                progress.signalAll();
            }
            running = !pending.isEmpty();
            return pending.poll();
        } finally {
            lock.unlock();
        }
    }

    private void throwFailure() {
        HeddleException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }
}
