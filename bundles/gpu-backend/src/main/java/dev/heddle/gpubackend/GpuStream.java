package dev.heddle.gpubackend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import org.jspecify.annotations.Nullable;

/** A native stream and its faults: what a queue, its launches and its events have in common. */
final class GpuStream {
    /** The driver orders streams itself, so none waits for the vendor's default stream, which is never used. */
    private static final int NON_BLOCKING = 1;

    private final GpuDevice device;
    private final long handle;
    private final QueueWords words;
    private volatile @Nullable HeddleException fault;

    GpuStream(GpuDevice device, int priority) {
        this.device = device;
        this.words = device.words().take();
        try {
            this.handle = device.select().ask(Call.CREATE_STREAM, NON_BLOCKING, priority);
        } catch (HeddleException e) {
            words.retire();
            throw e;
        }
    }

    long handle() {
        return handle;
    }

    QueueWords words() {
        return words;
    }

    boolean hasFaulted() {
        return fault != null || words.status() != 0;
    }

    /** Makes a call that adds work, and returns whether the work was taken. */
    boolean enqueue(Call call, long... arguments) {
        return accept(call, device.select().attempt(call, arguments));
    }

    /** Judges the code of a call that adds work. A fault is kept for whoever next waits; other errors are thrown. */
    boolean accept(Call call, int code) {
        if (code == ModuleApi.SUCCESS) {
            return true;
        }
        if (!device.isFault(code)) {
            device.api().check(call, code);
        }
        fail(device.api().failure("a kernel", code));
        return false;
    }

    void fail(HeddleException cause) {
        fault = cause;
    }

    /** Queries or waits for this stream, or an event in it. Returns whether it is done, or throws its fault. */
    boolean isDone(Call call, long streamOrEvent) {
        int code = device.select().attempt(call, streamOrEvent);
        if (code == ModuleApi.NOT_READY) {
            return false;
        }
        accept(call, code);
        int trap = words.status();
        if (trap != 0) {
            throw new HeddleException(Status.of(trap), "a kernel ended with " + Status.of(trap));
        }
        HeddleException known = fault;
        if (known != null) {
            throw known;
        }
        return true;
    }

    /** Waits for the stream's work, whether or not it faults. */
    void finish() {
        accept(Call.SYNCHRONIZE_STREAM, device.select().attempt(Call.SYNCHRONIZE_STREAM, handle));
    }

    void destroy() {
        device.release(Call.DESTROY_STREAM, handle);
        words.retire();
    }
}
