package dev.heddle.driver.call;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.api.trace.Tracer;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.DeviceChoice;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.graph.Captures;
import dev.heddle.driver.launch.Statistics;
import dev.heddle.driver.library.LibraryState;
import dev.heddle.driver.memory.AddressSpace;
import dev.heddle.driver.module.LinkedImages;
import dev.heddle.driver.module.TextureConflict;
import dev.heddle.driver.swap.Swapper;
import dev.heddle.driver.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The state of the whole process. Thread-safe. */
public final class Driver {
    private static final int MOST_REPORTS = 1000;

    private final Host host;
    private final Handles handles = new Handles();
    private final AddressSpace memory = new AddressSpace();
    private final Callbacks callbacks = new Callbacks();
    private final Captures captures = new Captures();
    private final LinkedImages linkedImages = new LinkedImages();
    private final TextureConflict textureConflict = new TextureConflict();
    private final List<Context> contexts = new CopyOnWriteArrayList<>();
    private final AtomicLong lastId = new AtomicLong();
    private final Set<String> reported = new HashSet<>();
    private final @Nullable Statistics statistics;
    private final @Nullable Swapper swapper;
    private final @Nullable Trace trace;
    private final boolean launchesBlock;
    private final boolean sanitizes;
    private volatile List<VisibleDevice> devices = List.of();
    private volatile boolean exiting;
    private @Nullable HeddleException startFailure;
    private volatile @Nullable LibraryState libraries;

    Driver(Host host) {
        this.host = host;
        this.statistics = host.setting("HEDDLE_STATS").isPresent() ? new Statistics(host) : null;
        this.trace = host.setting(Tracer.SETTING).isPresent() ? new Trace(this) : null;
        this.sanitizes = host.setting("HEDDLE_SANITIZE").isPresent();
        this.launchesBlock = host.setting("CUDA_LAUNCH_BLOCKING").orElse("0").equals("1");
        this.swapper = HotSwap.isEnabled(host) ? new Swapper(this, host) : null;
    }

    /** Finds the devices. A backend that has failed is not tried again. */
    public synchronized void initialize() {
        if (devices.isEmpty() && startFailure == null) {
            try {
                devices = DeviceChoice.visibleDevices(this);
            } catch (HeddleException e) {
                startFailure = e;
            }
        }
        if (startFailure != null) {
            throw startFailure;
        }
    }

    void endChanges() {
        if (swapper != null) {
            swapper.endChanges();
        }
    }

    void beginExit() {
        exiting = true;
        endChanges();
        if (statistics != null) {
            statistics.print();
        }
        if (trace != null) {
            trace.flush();
        }
    }

    /** Whether the program has called {@code exit}, after which tidying up only costs time. */
    public boolean isExiting() {
        return exiting;
    }

    /** Null unless the run is swappable. */
    public @Nullable Swapper swapper() {
        return swapper;
    }

    /** Begins a call, once no swap is under way. Calls may nest. Unless this throws, {@link #leave} must follow. */
    public void enter() {
        if (swapper != null) {
            swapper.gate().enter();
        }
    }

    public void leave() {
        if (swapper != null) {
            swapper.gate().leave();
        }
    }

    public Host host() {
        return host;
    }

    public Frontend frontend() {
        Frontend frontend = host.service(Frontend.class);
        return trace == null ? frontend : trace.tracer().watched(frontend);
    }

    public Handles handles() {
        return handles;
    }

    public AddressSpace memory() {
        return memory;
    }

    public Callbacks callbacks() {
        return callbacks;
    }

    public Captures captures() {
        return captures;
    }

    public LinkedImages linkedImages() {
        return linkedImages;
    }

    public TextureConflict textureConflict() {
        return textureConflict;
    }

    /** Made at its first use, so that a program without libraries loads none of their classes. */
    public LibraryState libraries() {
        LibraryState state = libraries;
        return state != null ? state : firstLibraries();
    }

    private synchronized LibraryState firstLibraries() {
        if (libraries == null) {
            libraries = new LibraryState(this);
        }
        return libraries;
    }

    /** The contexts that are active, which add and remove themselves. */
    public List<Context> contexts() {
        return contexts;
    }

    public @Nullable Statistics statistics() {
        return statistics;
    }

    /** Null unless the run is traced. */
    public @Nullable Trace trace() {
        return trace;
    }

    /** Whether kernels' accesses are checked against {@link #memory}. */
    public boolean sanitizes() {
        return sanitizes;
    }

    /** Whether {@code CUDA_LAUNCH_BLOCKING} asks for each launch to be waited for. */
    public boolean launchesBlock() {
        return launchesBlock;
    }

    /** The devices by ordinal. Fails unless {@code cuInit} has succeeded. */
    public List<VisibleDevice> devices() {
        List<VisibleDevice> found = devices;
        require(!found.isEmpty(), Result.NOT_INITIALIZED);
        return found;
    }

    /** A number for a context, stream, buffer or capture, which no other has had. */
    public long newId() {
        return lastId.incrementAndGet();
    }

    /** Tells the user why a call failed, once, unless it is a failure that programs expect and handle. */
    public void explain(HeddleException failure) {
        if (trace != null) {
            trace.tracer().remark(String.valueOf(failure.getMessage()));
        }
        Status status = failure.status();
        if (status != Status.OUT_OF_MEMORY
                && status != Status.NOT_FOUND
                && status != Status.DEINITIALIZED
                && !status.isFault()) {
            reportOnce(String.valueOf(failure.getMessage()));
        }
    }

    public void reportOnce(String message) {
        synchronized (reported) {
            if (reported.size() < MOST_REPORTS && reported.add(message)) {
                host.report(message);
            }
        }
    }
}
