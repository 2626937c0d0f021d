package dev.heddle.driver.stream;

import static dev.heddle.driver.call.Checks.alignUp;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.library.Workbench;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A backend's queue, with the buffers that only its work uses. It serves one stream at a time and is then used again,
 * so that no thread can find a queue closed while it waits for it. Thread-safe.
 */
public final class Channel {
    /** The most that {@link #copyStaged} takes. */
    public static final int MOST_STAGED_BYTES = 1 << 18;

    private static final int WORKSPACE_BYTES = 64;

    private final Device device;
    private final Queue queue;
    private final int priority;
    private @Nullable Staging filling;
    private @Nullable Staging draining;
    private long workspace;
    private @Nullable Workbench workbench;

    /** Pinned memory in which the sources of copies wait. */
    private final class Staging {
        final long address = device.allocatePinned(MOST_STAGED_BYTES);
        final Event consumed = device.newEvent(false);
        long used;

        void free() {
            consumed.close();
            device.freePinned(address, MOST_STAGED_BYTES);
        }
    }

    Channel(Device device, int priority) {
        this.device = device;
        this.queue = device.newQueue(priority);
        this.priority = priority;
    }

    public Queue queue() {
        return queue;
    }

    int priority() {
        return priority;
    }

    /** Queues a copy whose source may change as soon as this returns. */
    public synchronized void copyStaged(Region to, MemorySegment source) {
        long bytes = source.byteSize();
        Staging staging = stagingWithRoom(bytes);
        long staged = staging.address + staging.used;
        staging.used += alignUp(bytes, Long.BYTES);
        NativeMemory.at(staged, bytes).copyFrom(source);
        queue.copy(to, Region.host(staged), Extent.linear(bytes));
    }

    /** Two buffers take turns, so this waits only when a whole buffer of copies is still to run. */
    private Staging stagingWithRoom(long bytes) {
        if (filling != null && filling.used + bytes <= MOST_STAGED_BYTES) {
            return filling;
        }
        if (filling != null) {
            queue.record(filling.consumed);
        }
        Staging next = draining == null ? new Staging() : draining;
        next.consumed.synchronize();
        next.used = 0;
        draining = filling;
        filling = next;
        return next;
    }

    /** Where the blocks of a cooperative launch meet. A grid-wide barrier leaves it fit for the next. */
    public synchronized long gridWorkspace() {
        if (workspace == 0) {
            workspace = device.allocate(WORKSPACE_BYTES);
            queue.fill(Region.device(workspace), Extent.linear(WORKSPACE_BYTES), 0, 1);
        }
        return workspace;
    }

    public synchronized Workbench workbench(Context context) {
        if (workbench == null) {
            workbench = new Workbench(context);
        }
        return workbench;
    }

    synchronized void close() {
        if (workbench != null) {
            workbench.close();
        }
        queue.close();
        if (filling != null) {
            filling.free();
        }
        if (draining != null) {
            draining.free();
        }
        if (workspace != 0) {
            device.free(workspace, WORKSPACE_BYTES);
        }
    }
}
