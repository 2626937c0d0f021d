package dev.heddle.gpubackend;

import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.backend.Region;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

final class GpuQueue implements Queue, QueueAccess.Vendor {
    /** HIP compares under a mask. */
    private static final long ALL_BITS = -1;

    private final GpuDevice device;
    private final GpuStream stream;
    private final Transfers transfers;
    private final Backlog backlog;
    private final Launcher launcher;
    private @Nullable HostCalls hostCalls;

    GpuQueue(GpuDevice device, int priority) {
        this.device = device;
        this.stream = new GpuStream(device, priority);
        this.transfers = new Transfers(device, stream);
        this.backlog = new Backlog(device.api().helpers());
        this.launcher = new Launcher(device, stream, backlog);
    }

    @Override
    public void launch(LoadedKernel kernel, Launch launch) {
        if (!stream.hasFaulted()) {
            ((GpuKernel) kernel).launch(launcher, launch);
        }
    }

    @Override
    public void copy(Region to, Region from, Extent extent) {
        backlog.flush();
        if (!stream.hasFaulted()) {
            transfers.copy(to, from, extent);
        }
    }

    @Override
    public void fill(Region to, Extent extent, int pattern, int patternBytes) {
        backlog.flush();
        if (!stream.hasFaulted()) {
            transfers.fill(to, extent, pattern, patternBytes);
        }
    }

    @Override
    public void record(Event event) {
        backlog.flush();
        ((GpuEvent) event).recordIn(stream);
    }

    @Override
    public void await(Event event) {
        backlog.flush();
        stream.enqueue(Call.AWAIT_EVENT, stream.handle(), ((GpuEvent) event).handle(), 0);
    }

    @Override
    public void awaitValue(long address, int bytes, Condition condition, long operand) {
        backlog.flush();
        int flags = switch (condition) {
            case AT_LEAST -> 0;
            case EQUAL -> 1;
            case AND -> 2;
            case NOR -> 3;
        };
        Call call = bytes == Integer.BYTES ? Call.AWAIT_VALUE_32 : Call.AWAIT_VALUE_64;
        stream.enqueue(call, stream.handle(), address, operand, flags, ALL_BITS);
    }

    /**
     * Both runtimes run all callbacks on one thread, which must not block for long or call back into them. So the
     * callback only wakes a thread of this queue's, and the stream waits at a gate that it then opens.
     */
    @Override
    public synchronized void call(Runnable function) {
        backlog.flush();
        int ticket = hostCalls().add(function);
        awaitValue(stream.words().gateAddress(), Integer.BYTES, Condition.EQUAL, ticket);
    }

    @Override
    public void withAccess(Consumer<QueueAccess> action) {
        action.accept(this);
    }

    @Override
    public String backend() {
        return device.api().backend();
    }

    @Override
    public void useStream(LongConsumer action) {
        backlog.flush();
        if (!stream.hasFaulted()) {
            device.select();
            action.accept(stream.handle());
        }
    }

    @Override
    public boolean isIdle() {
        return backlog.isEmpty() && stream.isDone(Call.QUERY_STREAM, stream.handle());
    }

    @Override
    public void synchronize() {
        backlog.flush();
        stream.isDone(Call.SYNCHRONIZE_STREAM, stream.handle());
    }

    /** Destroying a stream waits for its work in HIP, and freeing memory waits for the whole device. */
    @Override
    public synchronized void close() {
        backlog.flush();
        boolean busy = device.select().attempt(Call.QUERY_STREAM, stream.handle()) == ModuleApi.NOT_READY;
        if (busy || launcher.holdsMemory()) {
            hostCalls().add(this::destroy);
        } else {
            destroy();
        }
    }

    private void destroy() {
        stream.finish();
        launcher.close();
        stream.destroy();
    }

    private HostCalls hostCalls() {
        if (hostCalls == null) {
            hostCalls = new HostCalls(device.host(), stream);
        }
        return hostCalls;
    }
}
