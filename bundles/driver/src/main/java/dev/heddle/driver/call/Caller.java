package dev.heddle.driver.call;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.graph.CaptureMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the program's threads, and the call that it is making. Only that thread uses it. */
public final class Caller extends Resource {
    private final Driver driver;
    private final Deque<Context> below = new ArrayDeque<>();
    private @Nullable Context top;
    private boolean perThreadDefault;
    private CaptureMode captureMode = CaptureMode.GLOBAL;

    public Caller(Driver driver) {
        this.driver = driver;
    }

    void begin(boolean perThreadDefault) {
        this.perThreadDefault = perThreadDefault;
    }

    /** Whether the call came through a {@code _ptds} or {@code _ptsz} symbol. */
    public boolean usesPerThreadDefault() {
        return perThreadDefault;
    }

    public Driver driver() {
        return driver;
    }

    public Handles handles() {
        return driver.handles();
    }

    public VisibleDevice device(int ordinal) {
        List<VisibleDevice> devices = driver.devices();
        require(ordinal >= 0 && ordinal < devices.size(), Result.INVALID_DEVICE);
        return devices.get(ordinal);
    }

    /** The current context, which is fit for work. */
    public Context context() {
        Context context = contextInAnyState();
        context.check();
        return context;
    }

    /** The current context, even if it has been destroyed or has faulted. */
    public Context contextInAnyState() {
        Context context = top;
        if (context == null) {
            driver.devices();
            throw new CudaException(Result.INVALID_CONTEXT);
        }
        return context;
    }

    /** The context of a handle, or the current one for a null handle, in any state. */
    public Context contextOrCurrent(long handle) {
        return handle == 0 ? contextInAnyState() : handles().get(handle, Context.class, Result.INVALID_CONTEXT);
    }

    public @Nullable Context top() {
        return top;
    }

    public void push(Context context) {
        if (top != null) {
            below.push(top);
        }
        top = context;
    }

    public void pop() {
        top = below.poll();
    }

    public CaptureMode captureMode() {
        return captureMode;
    }

    public void setCaptureMode(CaptureMode mode) {
        captureMode = mode;
    }
}
