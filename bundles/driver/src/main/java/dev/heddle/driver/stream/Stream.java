package dev.heddle.driver.stream;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Queue;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.graph.CapturePoint;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A stream. It counts the work that it is given, so that waiting for one that is known to be idle is free. Thread-safe. */
public final class Stream extends Resource {
    static final long LEGACY_HANDLE = 1;
    static final long PER_THREAD_HANDLE = 2;

    enum Kind {
        LEGACY,
        /** Ordered with the legacy stream, as a thread's default stream is too. */
        BLOCKING,
        NON_BLOCKING
    }

    private final Context context;
    private final Kind kind;
    private final int priority;
    private final long id;
    private final LaunchAttributes attributes = new LaunchAttributes();
    private final AtomicLong submitted = new AtomicLong();
    private final AtomicLong begun = new AtomicLong();
    private volatile long completed;
    private volatile @Nullable Channel channel;
    private volatile @Nullable CapturePoint capturing;

    /** How much of this stream's work the legacy stream follows, and the reverse. {@link StreamSet} keeps them. */
    volatile long followedByLegacy;

    volatile long followsLegacy;

    Stream(Context context, Kind kind, int priority) {
        this.context = context;
        this.kind = kind;
        this.priority = priority;
        this.id = context.driver().newId();
    }

    /** The stream that a handle stands for in this call. Its context is fit for work. */
    public static Stream of(Caller caller, long handle) {
        if (handle == PER_THREAD_HANDLE || (handle == 0 && caller.usesPerThreadDefault())) {
            return caller.context().streams().ofThread(caller);
        }
        if (handle == LEGACY_HANDLE || handle == 0) {
            return caller.context().streams().legacy();
        }
        Stream stream = caller.handles().get(handle, Stream.class, Result.INVALID_HANDLE);
        stream.context.check();
        return stream;
    }

    /** Whether a handle stands for one of the current context's default streams. */
    public static boolean isDefault(long handle) {
        return handle >= 0 && handle <= PER_THREAD_HANDLE;
    }

    public Context context() {
        return context;
    }

    public long id() {
        return id;
    }

    Kind kind() {
        return kind;
    }

    int priority() {
        return priority;
    }

    LaunchAttributes attributes() {
        return attributes;
    }

    public boolean isLegacy() {
        return kind == Kind.LEGACY;
    }

    /** Where the stream stands in a capture, if it is part of one. */
    public @Nullable CapturePoint capturing() {
        return capturing;
    }

    public void setCapturing(@Nullable CapturePoint point) {
        capturing = point;
    }

    public Channel channel() {
        Channel current = channel;
        return current != null ? current : openChannel();
    }

    private Channel openChannel() {
        synchronized (context.streams()) {
            Channel opened = channel;
            if (opened == null) {
                opened = context.streams().takeChannel(priority);
                channel = opened;
            }
            return opened;
        }
    }

    @Nullable
    Channel channelIfOpen() {
        return channel;
    }

    public Queue queue() {
        return channel().queue();
    }

    /** Runs an operation after the stream's earlier work, or adds it to the graph that is being captured. */
    public void submit(Operation operation) {
        CapturePoint point = capturing;
        if (point != null) {
            point.capture().append(this, operation);
            return;
        }
        context.streams().order(this);
        begun.incrementAndGet();
        try {
            operation.enqueue(this);
        } catch (HeddleException e) {
            throw context.noted(e);
        } finally {
            submitted.incrementAndGet();
        }
    }

    long submitted() {
        return submitted.get();
    }

    /** Whether any but the first {@code count} operations may not have finished. */
    boolean hasWorkAfter(long count) {
        return submitted.get() > Math.max(count, completed);
    }

    /** Waits as {@code cuStreamSynchronize} does. */
    public void synchronize() {
        forbidCapture();
        if (isLegacy()) {
            context.streams().synchronizeBlocking();
        }
        awaitOwnWork();
        context.afterWait();
    }

    void awaitOwnWork() {
        long target = submitted.get();
        if (target > completed) {
            try {
                queue().synchronize();
            } catch (HeddleException e) {
                throw context.noted(e);
            }
            completed = target;
        }
    }

    boolean isIdle() {
        long target = submitted.get();
        try {
            if (target > completed && !queue().isIdle()) {
                return false;
            }
        } catch (HeddleException e) {
            throw context.noted(e);
        }
        completed = target;
        return true;
    }

    /** Whether all work has finished or been abandoned, and no thread is in the middle of submitting more. */
    public boolean isQuiet() {
        try {
            return isIdle() && begun.get() == completed;
        } catch (HeddleException fault) {
            return true;
        }
    }

    /** Fails, and spoils the capture, if the stream is part of one. For calls that cannot be captured. */
    public void forbidCapture() {
        CapturePoint point = capturing;
        if (point != null) {
            throw point.capture().invalidate(Result.STREAM_CAPTURE_UNSUPPORTED);
        }
    }
}
