package dev.heddle.launcher;

import dev.heddle.api.Host;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.launcher.linux.LinuxPlatform;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/** The {@link Host}: finds the bundles of an installation, and starts each when its services are asked for. */
public final class FelixHost implements Host {
    private final Path home;
    private final Map<String, String> settings;
    private final LinuxPlatform platform;
    private final Jars jars;
    private final Container container;
    private final List<Runnable> exitActions = new CopyOnWriteArrayList<>();
    private volatile Lineup lineup;
    private @Nullable Changes changes;

    private FelixHost(Path home, Map<String, String> settings) {
        this.home = home;
        this.settings = settings;
        boolean changeable = HotSwap.isEnabled(this);
        Optional<String> extraBundles = setting("HEDDLE_BUNDLES");
        Supplier<LinuxPlatform> linking = Background.compute(() -> new LinuxPlatform(home, settings));
        Supplier<Jars> opening = Background.compute(() -> new Jars(linking.get(), changeable));
        Supplier<Catalog> reading = Background.compute(() -> opening.get().catalog(home, extraBundles.orElse("")));
        String api = BundleFile.read(home.resolve("boot/core-api.jar")).header(Constants.EXPORT_PACKAGE);
        container =
                new Container(LinuxPlatform.temporaryDirectory(settings), api, changeable || extraBundles.isPresent());
        if (changeable) {
            container.keepCopiesApart();
        }
        try {
            platform = linking.get();
            jars = opening.get();
            lineup = new Lineup(reading.get(), container, jars);
        } catch (RuntimeException e) {
            container.close();
            throw e;
        }
    }

    /**
     * Starts a host in this JVM, which needs {@code --enable-native-access=ALL-UNNAMED}.
     *
     * @param home the installation, {@code target/heddle} in a checkout
     * @param settings the variables that bundles read, usually {@link System#getenv()}
     */
    public static FelixHost start(Path home, Map<String, String> settings) {
        FelixHost host = new FelixHost(home.toAbsolutePath(), settings);
        host.container.context().registerService(Host.class, host, null);
        return host;
    }

    /** The same in a Java program, which Heddle's threads must not keep alive. */
    public static FelixHost startAsGuest(Path home, Map<String, String> settings) {
        return Background.onDaemon(() -> start(home, settings));
    }

    /** Leaves out the installation's bundles but for these and what they import from. Precedes any other use. */
    public void keepOnly(Collection<String> names) {
        use(newLineup(lineup.catalog().only(names)));
    }

    /** Works only where {@link HotSwap#isEnabled}. */
    public synchronized Changes changes() {
        if (changes == null) {
            changes = new Changes(this);
        }
        return changes;
    }

    /** Stops all bundles and the framework. */
    public void close() {
        container.close();
        jars.copies().forEach(jars::discard);
    }

    @Override
    public <T> T service(Class<T> type) {
        return lineup.find(type, null);
    }

    @Override
    public <T> T service(Class<T> type, String name) {
        return lineup.find(type, name);
    }

    @Override
    public List<String> names(Class<?> type) {
        return lineup.catalog().names(type);
    }

    @Override
    public Optional<String> setting(String variable) {
        String value = settings.getOrDefault(variable, "");
        return value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    @Override
    public Path home() {
        return home;
    }

    @Override
    public Path jarOf(Class<?> type) {
        return container.fileOf(FrameworkUtil.getBundle(type)).orElseThrow().path();
    }

    @Override
    public String buildId() {
        return lineup.buildId();
    }

    @Override
    public LinuxPlatform platform() {
        return platform;
    }

    @Override
    public boolean startedByLoader() {
        return Background.STARTED_BY_LOADER;
    }

    @Override
    public void beforeExit(Runnable action) {
        exitActions.add(action);
        platform.flushFirstAtExit();
    }

    @Override
    public void cancelBeforeExit(Runnable action) {
        exitActions.remove(action);
    }

    @Override
    public void report(String message) {
        printReport(message);
    }

    /** Gets the provider of {@code Interface} or {@code Interface:name} ready, short of starting it. */
    void prepare(String service) {
        Catalog catalog = lineup.catalog();
        catalog.provider(service).map(catalog::closure).ifPresent(container::prepare);
    }

    Lineup lineup() {
        return lineup;
    }

    Lineup newLineup(Catalog catalog) {
        return new Lineup(catalog, container, jars);
    }

    void use(Lineup next) {
        lineup = next;
    }

    Container container() {
        return container;
    }

    Jars jars() {
        return jars;
    }

    void noteExit() {
        container.noteExit();
        for (Runnable action : exitActions) {
            action.run();
        }
    }

    /** The bundles installed so far, behind the framework itself. */
    List<Bundle> bundles() {
        return List.of(container.context().getBundles());
    }

    static void printReport(@Nullable String message) {
        System.err.println("heddle: " + message);
    }
}
