package dev.heddle.embed;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.session.Session;
import dev.heddle.api.session.Sessions;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.launcher.BundleStatus;
import dev.heddle.launcher.FelixHost;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running Heddle with one device. Its work runs in the order of the calls, and launches return before it is done.
 * Closing it frees all that it has handed out. Several may run at once, and share nothing but the kernel cache.
 */
public final class Heddle implements AutoCloseable {
    private static final Duration PATIENCE = HotSwap.DEFAULT_PATIENCE;

    private final FelixHost host;
    private final Lifetime lifetime;
    private final Staging staging = new Staging();

    private Heddle(FelixHost host, Session session) {
        this.host = host;
        this.lifetime = Lifetime.of(session);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** What to start. It begins with the process's environment, so {@code HEDDLE_BACKEND} and the like apply. */
    public static final class Builder {
        private final Map<String, String> settings = new HashMap<>(System.getenv());
        private @Nullable List<String> chosen;
        private int device;

        private Builder() {}

        /** The installation. The default is {@code HEDDLE_HOME}, or else the one that this class was loaded from. */
        public Builder home(Path folder) {
            return setting(Installation.VARIABLE, folder.toString());
        }

        /** As {@code --backend}. */
        public Builder backend(String name) {
            return setting("HEDDLE_BACKEND", name);
        }

        /** The device's ordinal. The default is 0. */
        public Builder device(int ordinal) {
            device = ordinal;
            return this;
        }

        /** As {@code --bundle}. */
        public Builder bundle(Path jar) {
            if (jar.toString().contains(File.pathSeparator)) {
                throw new IllegalArgumentException("a bundle's path cannot contain " + File.pathSeparator + ": " + jar);
            }
            return setting("HEDDLE_BUNDLES", settings.getOrDefault("HEDDLE_BUNDLES", "") + File.pathSeparator + jar);
        }

        /** Of the installation's bundles, uses only the driver, these, and those that they import packages from. */
        public Builder only(String... bundles) {
            chosen = Stream.concat(Stream.of("driver"), Stream.of(bundles)).toList();
            return this;
        }

        /** Sets one of the variables that Heddle reads, such as {@code HEDDLE_CACHE_DIR}. */
        public Builder setting(String variable, String value) {
            settings.put(variable, value);
            return this;
        }

        public Heddle start() {
            setting("HEDDLE_SWAPPABLE", "1");
            FelixHost host = FelixHost.startAsGuest(Installation.find(settings), Map.copyOf(settings));
            try {
                if (chosen != null) {
                    host.keepOnly(chosen);
                }
                return new Heddle(host, open(host));
            } catch (RuntimeException | Error e) {
                host.close();
                throw e;
            }
        }

        private Session open(FelixHost host) {
            Sessions driver = host.service(Sessions.class);
            try {
                return driver.open(device);
            } catch (HeddleException e) {
                host.service(HotSwap.class).shutDown(PATIENCE);
                throw e;
            }
        }
    }

    /** The device as it was at the start. A swap does not change that. */
    public DeviceProperties device() {
        return lifetime.get(Session::properties);
    }

    /** Device memory, with any contents. */
    public Buffer allocate(long bytes) {
        return lifetime.get(session -> {
            long address = session.allocate(bytes);
            return new Buffer(lifetime.child("buffer", owner -> owner.free(address)), staging, address, bytes);
        });
    }

    /** Loads PTX text. Each kernel is compiled at its first launch, or comes from the kernel cache. */
    public KernelModule load(String ptx) {
        return load(ptx.getBytes(StandardCharsets.UTF_8));
    }

    /** Loads a file of PTX, or a fatbin that holds some. */
    public KernelModule load(Path file) throws IOException {
        return load(Files.readAllBytes(file));
    }

    /** Loads the content of such a file. */
    public KernelModule load(byte[] image) {
        return lifetime.get(session -> {
            long module = session.load(MemorySegment.ofArray(image));
            return new KernelModule(lifetime.child("module", owner -> owner.unload(module)), staging, module);
        });
    }

    /** Waits for all work so far, and throws if a kernel has faulted. All later work then fails too. */
    public void synchronize() {
        lifetime.run(Session::synchronize);
    }

    public String backend() {
        return lifetime.get(_ -> host.changes().backend().orElseThrow());
    }

    /** Waits for all work so far, and moves to another backend with all buffers and modules. A failure moves nothing. */
    public HotSwap.Report swap(String backend) {
        synchronize();
        return lifetime.get(_ -> host.changes().swap(backend, PATIENCE));
    }

    /** Waits for all work so far, and replaces or adds bundles, all at once. After a failure the old ones stay. */
    public void update(Path... jars) {
        synchronize();
        lifetime.run(_ -> host.changes().update(List.of(jars), PATIENCE));
    }

    public List<BundleStatus> bundles() {
        return lifetime.get(_ -> host.changes().list());
    }

    /** Waits for all work, and ends Heddle's threads. Throws if a kernel has faulted, but closes all the same. */
    @Override
    public void close() {
        lifetime.close(session -> {
            try {
                session.synchronize();
            } finally {
                host.service(HotSwap.class).shutDown(PATIENCE);
                staging.close();
                host.close();
            }
        });
    }
}
