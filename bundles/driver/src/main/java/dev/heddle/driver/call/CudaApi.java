package dev.heddle.driver.call;

import static dev.heddle.api.os.NativeMemory.getInt;
import static dev.heddle.api.os.NativeMemory.getLong;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.dispatch.ApiProvider;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.trace.Tracer;
import dev.heddle.driver.trace.Trace;

/** The way in for every call: finds the calling thread's record, runs the function, and turns failures into codes. */
public final class CudaApi implements ApiProvider {
    private static final int THREAD_SLOT = 0;
    private static final int PER_THREAD_SLOT = 8;
    private static final int ARGUMENTS = 16;

    private final Driver driver;

    public CudaApi(Host host) {
        this.driver = new Driver(host);
    }

    public Driver driver() {
        return driver;
    }

    @Override
    public int call(int function, long frame) {
        Trace trace = driver.trace();
        if (trace == null) {
            return run(function, frame);
        }
        long start = System.nanoTime();
        int result = run(function, frame);
        boolean perThread = getInt(frame + PER_THREAD_SLOT) != 0;
        trace.called(new Tracer.Call("cuda", function, perThread, frame + ARGUMENTS, result, 0, start));
        return result;
    }

    private int run(int function, long frame) {
        if (driver.callbacks().isInside()) {
            return Result.NOT_PERMITTED.code();
        }
        Caller caller = driver.handles().find(getLong(frame + THREAD_SLOT), Caller.class);
        if (caller == null) {
            caller = new Caller(driver);
            NativeMemory.putLong(frame + THREAD_SLOT, driver.handles().add(caller));
        }
        try {
            caller.begin(getInt(frame + PER_THREAD_SLOT) != 0);
            driver.enter();
            try {
                Dispatch.call(caller, function, frame);
            } finally {
                driver.leave();
            }
            return 0;
        } catch (CudaException e) {
            return e.code();
        } catch (HeddleException e) {
            driver.explain(e);
            return e.status().code();
        }
    }

    @Override
    public void noteExitCalled() {
        driver.endChanges();
    }

    @Override
    public void flush() {
        driver.beginExit();
    }
}
