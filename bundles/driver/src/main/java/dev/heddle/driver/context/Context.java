package dev.heddle.driver.context;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.stream.StreamSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A context. A primary one keeps its handle while it is inactive, and starts afresh when it is retained. Thread-safe. */
public final class Context extends Resource {
    static final int API_VERSION = 3020;

    private final Driver driver;
    private final VisibleDevice device;
    private final boolean primary;
    private final int apiVersion;
    private final SequencedSet<Owned> owned = new LinkedHashSet<>();
    private final Set<Context> peers = ConcurrentHashMap.newKeySet();
    private final LocalStorage storage = new LocalStorage();
    private final ContextSettings settings = new ContextSettings();
    private final StreamSet streams;
    private final KernelServices services;
    private final Object lifeLock = new Object();
    private volatile boolean active;
    private volatile @Nullable Status fault;
    private volatile long id;
    private int references;
    private boolean retainedByLibraries;

    private Context(Driver driver, VisibleDevice device, boolean primary, int apiVersion) {
        this.driver = driver;
        this.device = device;
        this.primary = primary;
        this.apiVersion = apiVersion;
        this.streams = new StreamSet(this);
        this.services = new KernelServices(this);
        driver.handles().add(this);
    }

    /** Makes a device's primary context, which is inactive until it is retained. */
    public static Context primary(Driver driver, VisibleDevice device) {
        return new Context(driver, device, true, API_VERSION);
    }

    static Context create(Driver driver, VisibleDevice device, int apiVersion) {
        Context context = new Context(driver, device, false, apiVersion);
        context.retain();
        return context;
    }

    /** Runs an action in the current context if that is a usable one on the device, or else in one made for it. */
    public static void borrow(Caller caller, VisibleDevice device, Consumer<Context> action) {
        Context current = caller.top();
        if (current != null && current.active && current.device.equals(device)) {
            action.accept(current);
            return;
        }
        Context borrowed = create(caller.driver(), device, API_VERSION);
        try {
            action.accept(borrowed);
        } finally {
            borrowed.end();
        }
    }

    public Driver driver() {
        return driver;
    }

    public VisibleDevice device() {
        return device;
    }

    public StreamSet streams() {
        return streams;
    }

    public ContextSettings settings() {
        return settings;
    }

    public KernelServices services() {
        return services;
    }

    /** The contexts whose memory this one has been given access to. */
    public Set<Context> peers() {
        return peers;
    }

    LocalStorage storage() {
        return storage;
    }

    boolean isPrimary() {
        return primary;
    }

    boolean isActive() {
        return active;
    }

    int apiVersion() {
        return apiVersion;
    }

    long id() {
        return id;
    }

    /** Fails if the context has been destroyed, or with the first fault of one of its kernels. */
    public void check() {
        require(active, Result.CONTEXT_IS_DESTROYED);
        Status status = fault;
        if (status != null) {
            throw new CudaException(status);
        }
    }

    /** Takes note of a backend's failure, which sticks if it is a fault, and returns it for throwing. */
    public HeddleException noted(HeddleException failure) {
        if (failure.status().isFault() && fault == null) {
            fault = failure.status();
            services.flushOutput();
        }
        return failure;
    }

    /** Waits for all work, as {@code cuCtxSynchronize} does. */
    public void synchronize() {
        check();
        streams.synchronize();
        afterWait();
    }

    /** Does what is due whenever the program has waited for work. */
    public void afterWait() {
        services.flushOutput();
        device.pools().trim();
    }

    public void own(Owned resource) {
        synchronized (owned) {
            owned.add(resource);
        }
    }

    /** Hands a resource back, and returns whether the context owned it until now. */
    public boolean disown(Owned resource) {
        synchronized (owned) {
            return owned.remove(resource);
        }
    }

    void retain() {
        synchronized (lifeLock) {
            references++;
            if (!active) {
                id = driver.newId();
                active = true;
                driver.contexts().add(this);
            }
        }
    }

    /** Whether it is a primary context that has been reset or released. */
    public boolean isResting() {
        return primary && !active;
    }

    /** Makes a primary context active. All libraries together keep one reference to it, as the runtime does. */
    public void retainForLibraries() {
        synchronized (lifeLock) {
            boolean hasReference = retainedByLibraries && references > 0;
            retain();
            if (hasReference) {
                references--;
            }
            retainedByLibraries = true;
        }
    }

    /** Drops a reference, and with the last one all state. Returns whether there was one to drop. */
    boolean dropReference() {
        synchronized (lifeLock) {
            if (references == 0) {
                return false;
            }
            if (--references == 0 && !driver.isExiting()) {
                end();
            }
            return true;
        }
    }

    /** Drops all state, however many references there are. */
    public void end() {
        synchronized (lifeLock) {
            if (active) {
                storage.destroyAll(this);
                streams.drain();
                services.flushOutput();
                active = false;
                driver.contexts().remove(this);
                releaseResources();
                fault = null;
            }
            settings.reset();
            if (!primary) {
                driver.handles().remove(this);
            }
        }
    }

    private void releaseResources() {
        for (Owned resource = newestResource(); resource != null; resource = newestResource()) {
            resource.release();
        }
        services.release();
        streams.release();
        peers.clear();
        for (Context other : driver.contexts()) {
            other.peers.remove(this);
        }
    }

    private @Nullable Owned newestResource() {
        synchronized (owned) {
            return owned.isEmpty() ? null : owned.removeLast();
        }
    }
}
