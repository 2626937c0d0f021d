package dev.heddle.driver.library;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.LibraryException;
import dev.heddle.api.library.Machine;
import dev.heddle.api.library.Work;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.trace.Tracer;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.memory.Copy;
import dev.heddle.driver.memory.Endpoint;
import dev.heddle.driver.memory.LibraryMemory;
import dev.heddle.driver.stream.Stream;
import dev.heddle.driver.trace.Trace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a library's function. */
public final class Invocation implements LibraryCall {
    // The frame that a library's shim makes.
    private static final int ANSWER = 0;
    private static final int STATUS = 8;
    private static final int RELEASE = 16;
    private static final int ARGUMENTS = 24;

    private final Caller caller;
    private final Driver driver;
    private final String library;
    private final int function;
    private final long frame;
    private final @Nullable VisibleDevice chosen;

    private Invocation(Caller caller, String library, int function, long frame, @Nullable VisibleDevice chosen) {
        this.caller = caller;
        this.driver = caller.driver();
        this.library = library;
        this.function = function;
        this.frame = frame;
        this.chosen = chosen;
    }

    /** Leaves the library's own answer or status in the frame. The shim turns a failure of the driver's into a status. */
    public static void callLibrary(Caller caller, long name, int function, long frame) {
        Invocation call = new Invocation(caller, caller.driver().libraries().nameAt(name), function, frame, null);
        Trace trace = caller.driver().trace();
        if (trace == null) {
            call.run();
        } else {
            call.runTraced(trace);
        }
    }

    private void run() {
        try {
            long answer = driver.libraries().api(library).call(this, function, frame + ARGUMENTS);
            NativeMemory.putLong(frame + ANSWER, answer);
        } catch (LibraryException e) {
            NativeMemory.putLong(frame + STATUS, e.code());
        }
    }

    private void runTraced(Trace trace) {
        long start = System.nanoTime();
        int failure = Status.UNKNOWN.code();
        try {
            run();
            failure = 0;
        } catch (CudaException e) {
            failure = e.code();
            throw e;
        } catch (HeddleException e) {
            failure = e.status().code();
            driver.explain(e);
            throw new CudaException(e.status());
        } finally {
            // A function has either a status or a value.
            long result = NativeMemory.getLong(frame + STATUS) | NativeMemory.getLong(frame + ANSWER);
            trace.called(new Tracer.Call(library, function, false, frame + ARGUMENTS, result, failure, start));
        }
    }

    @Override
    public Host host() {
        return driver.host();
    }

    @Override
    public int release() {
        return NativeMemory.getInt(frame + RELEASE);
    }

    @Override
    public void reportOnce(String message) {
        driver.reportOnce(message);
    }

    @Override
    public long publish(Object object) {
        return driver.libraries().publish(object);
    }

    @Override
    public <T> @Nullable T find(long handle, Class<T> type) {
        return driver.libraries().find(handle, type);
    }

    @Override
    public boolean withdraw(Object object) {
        return driver.libraries().withdraw(object);
    }

    @Override
    public int device() {
        return context().device().ordinal();
    }

    @Override
    public int deviceCount() {
        driver.initialize();
        return driver.devices().size();
    }

    @Override
    public DeviceProperties properties() {
        return context().device().properties();
    }

    @Override
    public Machine machine() {
        return driver.libraries().machine();
    }

    @Override
    public LibraryCall onDevice(int ordinal) {
        driver.initialize();
        return new Invocation(caller, library, function, frame, caller.device(ordinal));
    }

    @Override
    public <P> P provider(Class<P> type) {
        List<P> found = new ArrayList<>(1);
        context()
                .streams()
                .legacy()
                .queue()
                .withAccess(access -> found.add(driver.libraries().provider(type, access)));
        return found.getFirst();
    }

    @Override
    public void submit(long handle, Work work) {
        Stream stream = stream(handle);
        stream.submit(new LibraryWork(stream.context(), library, function, work));
        if (driver.launchesBlock() && stream.capturing() == null) {
            stream.synchronize();
        }
    }

    @Override
    public ByteBuffer fetch(long handle, int bytes, Query query) {
        Stream stream = stream(handle);
        stream.forbidCapture();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment landing = arena.allocate(bytes, Long.BYTES);
            stream.submit(new LibraryWork(stream.context(), library, function, queue -> {
                long result = queue.scratch(bytes);
                query.enqueue(queue, result);
                if (bytes > 0) {
                    queue.queue().copy(Region.host(landing.address()), Region.device(result), Extent.linear(bytes));
                }
            }));
            stream.synchronize();
            return ByteBuffer.wrap(landing.toArray(ValueLayout.JAVA_BYTE)).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Override
    public void synchronize(long stream) {
        stream(stream).synchronize();
    }

    @Override
    public boolean isCapturing(long stream) {
        return stream(stream).capturing() != null;
    }

    @Override
    public void copy(long to, long toPitch, long from, long fromPitch, long rowBytes, long rows) {
        inContext(() -> {
            rows(to, toPitch, from, fromPitch, rowBytes, rows).run(caller);
            return this;
        });
    }

    @Override
    public void copyAsync(long handle, long to, long toPitch, long from, long fromPitch, long rowBytes, long rows) {
        Stream stream = stream(handle);
        rows(to, toPitch, from, fromPitch, rowBytes, rows).runAsync(stream);
    }

    private Copy rows(long to, long toPitch, long from, long fromPitch, long rowBytes, long rows) {
        return new Copy(
                driver,
                new Endpoint(Endpoint.UNIFIED, to, 0, 0, 0, toPitch, 0),
                new Endpoint(Endpoint.UNIFIED, from, 0, 0, 0, fromPitch, 0),
                new Extent(rowBytes, rows, 1));
    }

    @Override
    public boolean isOnDevice(long address) {
        return driver.memory().find(address) != null;
    }

    @Override
    public long allocate(long bytes) {
        return LibraryMemory.allocate(context(), bytes, false);
    }

    @Override
    public long allocatePinned(long bytes) {
        return LibraryMemory.allocate(context(), bytes, true);
    }

    @Override
    public void free(long address) {
        LibraryMemory.free(driver, address);
    }

    private Stream stream(long handle) {
        return Stream.isDefault(handle) ? inContext(() -> Stream.of(caller, handle)) : Stream.of(caller, handle);
    }

    /** For the driver's own functions, which look at the thread's current context. */
    private <T> T inContext(Supplier<T> action) {
        Context context = context();
        if (chosen == null) {
            return action.get();
        }
        caller.push(context);
        try {
            return action.get();
        } finally {
            caller.pop();
        }
    }

    private Context context() {
        Context context = chosen != null ? chosen.primary() : caller.top();
        if (context == null) {
            driver.initialize();
            context = caller.device(0).primary();
            context.retainForLibraries();
            caller.push(context);
        } else if (chosen != null || context.isResting()) {
            context.retainForLibraries();
        }
        context.check();
        return context;
    }
}
