package dev.heddle.driver.swap;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.backend.Region;
import java.util.function.Consumer;

/** A queue. It is empty during a swap, so its priority is all that it must remember. */
final class MovableQueue implements Queue {
    private final MovableDevice device;
    private final int priority;
    private volatile Queue queue;

    MovableQueue(MovableDevice device, int priority) {
        this.device = device;
        this.priority = priority;
        this.queue = device.backend().newQueue(priority);
    }

    void moveTo(Device next, Ledger ledger) {
        Queue made = next.newQueue(priority);
        ledger.freeOnFailure(made::close);
        ledger.freeOnSuccess(queue::close);
        ledger.onCommit(() -> queue = made);
    }

    @Override
    public void launch(LoadedKernel kernel, Launch launch) {
        ((MovableKernel) kernel).launch(queue, launch);
    }

    @Override
    public void copy(Region to, Region from, Extent extent) {
        queue.copy(to, from, extent);
    }

    @Override
    public void fill(Region to, Extent extent, int pattern, int patternBytes) {
        queue.fill(to, extent, pattern, patternBytes);
    }

    @Override
    public void record(Event event) {
        ((MovableEvent) event).recordIn(queue);
    }

    @Override
    public void await(Event event) {
        Event pending = ((MovableEvent) event).recorded();
        if (pending != null) {
            queue.await(pending);
        }
    }

    @Override
    public void awaitValue(long address, int bytes, Condition condition, long operand) {
        queue.awaitValue(address, bytes, condition, operand);
    }

    @Override
    public void call(Runnable function) {
        queue.call(function);
    }

    @Override
    public void withAccess(Consumer<QueueAccess> action) {
        queue.withAccess(action);
    }

    @Override
    public boolean isIdle() {
        return queue.isIdle();
    }

    @Override
    public void synchronize() {
        queue.synchronize();
    }

    /** The driver closes only queues that it has drained, so a swap need not wait for this one any more. */
    @Override
    public void close() {
        if (device.queues().remove(this)) {
            queue.close();
        }
    }
}
