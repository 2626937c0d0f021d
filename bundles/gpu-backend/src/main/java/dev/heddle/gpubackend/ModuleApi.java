package dev.heddle.gpubackend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A vendor's runtime. A subclass names its symbols and supplies all in which the vendors differ. Thread-safe. */
public abstract class ModuleApi {
    /** Codes on which the vendors agree. */
    public static final int SUCCESS = 0;

    static final int NOT_READY = 600;
    static final int PEER_ALREADY_REACHED = 704;

    /** Pinned or registered memory is portable between devices, and mapped on them. */
    protected static final int PORTABLE_AND_MAPPED = 0x3;

    private static final int PROCESSORS_PER_HELPER = 4;

    private final int helperCount = Runtime.getRuntime().availableProcessors() / PROCESSORS_PER_HELPER;
    private final Semaphore helpers = new Semaphore(helperCount);
    private final Runnable exitAction = this::shutDown;
    private volatile boolean shutDown;
    private final Map<Call, String> symbols;
    private final Map<Call, NativeFunction> functions = new EnumMap<>(Call.class);

    /** Resolves every symbol now, so that a runtime that is too old fails at the start and by name. */
    protected ModuleApi(NativeLibrary library, Map<Call, String> symbols) {
        this.symbols = symbols;
        for (Call call : Call.values()) {
            functions.put(call, library.function(symbol(call)));
        }
    }

    /** The name of the backend that uses it. */
    protected abstract String backend();

    /** Readies a device for use, and returns what {@link Call#SELECT_DEVICE} takes for it. */
    protected abstract long open(int ordinal);

    /** Undoes {@link #open}. */
    protected abstract void close(int ordinal);

    /** Tries to let all GPUs use the host's address for registered memory that has been given another. */
    protected abstract boolean reachInPlace(long hostAddress, long bytes);

    protected abstract Status statusOf(int code);

    protected abstract String nameOf(int code);

    /** The flags of {@link Call#ALLOCATE_PINNED}. */
    protected abstract int pinnedFlags();

    /** Queues a copy between any two kinds of memory, and returns the error code. */
    protected abstract int copy(long stream, long to, long from, long bytes);

    /** Queues a copy of the rows of one slice, and returns the error code. */
    protected abstract int copyRows(long stream, Region to, Region from, Extent slice);

    /** Loads what the code generator made on the selected device, and returns the module. */
    protected abstract long loadModule(byte[] code);

    /** Whether {@link #loadModule} waits for all of the device's streams. */
    protected abstract boolean loadingWaits();

    /** Lets a function of the selected device be launched with this much dynamic shared memory, if the GPU has it. */
    protected abstract void allowDynamicShared(long function, int bytes);

    /** Returns the function's result as it is. */
    public final long invoke(Call call, long... arguments) {
        return function(call).call(arguments);
    }

    /** Returns the error code. */
    public final int attempt(Call call, long... arguments) {
        return (int) invoke(call, arguments);
    }

    public final void run(Call call, long... arguments) {
        check(call, attempt(call, arguments));
    }

    /** Runs a function whose first argument is where it puts its answer, and returns that, zero-extended. */
    public final long ask(Call call, long... arguments) {
        return ask(function(call), symbol(call), arguments);
    }

    /** As {@link #ask(Call, long...)}, for a function that only this vendor has. */
    protected final long ask(NativeFunction function, String symbol, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long[] all = new long[arguments.length + 1];
            all[0] = arena.allocate(Long.BYTES, Long.BYTES).address();
            System.arraycopy(arguments, 0, all, 1, arguments.length);
            int code = (int) function.call(all);
            if (code != SUCCESS) {
                throw failure(symbol, code);
            }
            return NativeMemory.getLong(all[0]);
        }
    }

    public final void check(Call call, int code) {
        if (code != SUCCESS) {
            throw failure(symbol(call), code);
        }
    }

    public final HeddleException failure(String what, int code) {
        return new HeddleException(statusOf(code), what + " failed with " + nameOf(code) + " (" + code + ")");
    }

    /** Has the API shut down when the program exits, unless it is {@linkplain #leave left} before. */
    public final void shutDownAtExit(Host host) {
        host.beforeExit(exitAction);
    }

    /** Closes the devices that were made over this API, and is done with it. */
    public final void leave(Host host, List<Device> devices) {
        host.cancelBeforeExit(exitAction);
        for (Device device : devices) {
            ((GpuDevice) device).close();
        }
    }

    /**
     * Refuses all further calls, and lets the launches under way end. The runtime takes itself apart at exit, and HIP
     * then crashes in the calls that a program's last handlers make. NVIDIA's driver gives them this same error.
     */
    private void shutDown() {
        shutDown = true;
        try {
            boolean _ = helpers.tryAcquire(helperCount, 1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** See {@link Backlog}. */
    final Semaphore helpers() {
        return helpers;
    }

    private NativeFunction function(Call call) {
        if (shutDown) {
            throw new HeddleException(
                    Status.DEINITIALIZED, "the GPU's runtime has been shut down, as the program exits");
        }
        return Objects.requireNonNull(functions.get(call));
    }

    private String symbol(Call call) {
        return Objects.requireNonNull(symbols.get(call));
    }
}
