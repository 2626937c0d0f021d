package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.swap.HotSwap;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/**
 * Changes the backend and the bundles of a running host. A change that fails throws {@link HeddleException} and leaves
 * all as it was. Thread-safe: changes take turns.
 *
 * <p>Each takes the {@code patience} with which it waits for the program's kernels.
 */
public final class Changes {
    /** The jars on the class path, which no framework can replace. */
    private static final Set<String> CLASS_PATH = Set.of("core-api", "launcher", "org.apache.felix.framework");

    private final FelixHost host;
    private final Collection<WeakReference<ClassLoader>> retired = new ConcurrentLinkedQueue<>();

    Changes(FelixHost host) {
        this.host = host;
    }

    public synchronized HotSwap.Report swap(String backend, Duration patience) {
        return driver().swap(backend, patience);
    }

    /**
     * Puts jars in the place of the bundles of the same names, all at once. One with a new name is added.
     *
     * @return the bundles' names
     */
    public synchronized List<String> update(List<Path> jars, Duration patience) {
        try {
            List<BundleFile> arrivals = jars.stream().map(host.jars()::read).toList();
            Catalog wanted = catalog();
            for (BundleFile arrival : arrivals) {
                requireReplaceable(arrival);
                wanted = wanted.with(arrival).withStopped(arrival, false);
            }
            Linkage.check(wanted, arrivals);
            driver().update(new Replacement(host, wanted, arrivals, patience), patience);
            return arrivals.stream().map(BundleFile::name).distinct().toList();
        } finally {
            retireUnused();
        }
    }

    public synchronized void start(String name, Duration patience) {
        BundleFile bundle = catalog().require(name);
        if (status(bundle).state() == BundleStatus.State.ACTIVE && !catalog().isStopped(bundle)) {
            return;
        }
        change(catalog().withStopped(bundle, false), List.of(bundle), patience);
    }

    /**
     * Unloads a bundle. Any other that offers its services takes over. Without one, a backend is no longer on offer, and
     * any other bundle starts again when the program needs it.
     *
     * @return its state afterwards
     */
    public synchronized BundleStatus.State stop(String name, Duration patience) {
        BundleFile bundle = catalog().require(name);
        requireReplaceable(bundle);
        Catalog wanted = catalog().withStopped(bundle, true);
        Optional<String> backend = driver().backend();
        if (backend.isPresent() && !wanted.names(DeviceBackend.class).contains(backend.get())) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the program is running on " + bundle.name() + "; swap it to another backend first");
        }
        change(wanted.with(host.jars().duplicate(bundle)), List.of(), patience);
        return status(catalog().require(name)).state();
    }

    public synchronized List<BundleStatus> list() {
        return catalog().bundles().stream().map(this::status).toList();
    }

    public Optional<String> backend() {
        return driver().backend();
    }

    /** How many replaced bundles are still in memory after a full collection. One that stays has a leak. */
    public int lingering() {
        // The first collection only ages the soft references through which the JDK caches method handles.
        for (int round = 0; round < 3 && !forgetCollected(); round++) {
            System.gc();
        }
        forgetCollected();
        return retired.size();
    }

    private boolean forgetCollected() {
        retired.removeIf(loader -> loader.refersTo(null));
        return retired.isEmpty();
    }

    /** Whether a jar holds the code that is in use under its name. Fails as an update would if it cannot be used. */
    synchronized boolean isCurrent(Path jar) {
        BundleFile file = BundleFile.read(jar);
        boolean isCurrent = catalog()
                .bundle(file.name())
                .filter(used -> host.jars().hash(used) == host.jars().hash(file))
                .isPresent();
        if (!isCurrent) {
            requireReplaceable(file);
        }
        return isCurrent;
    }

    private void requireReplaceable(BundleFile bundle) {
        if (CLASS_PATH.contains(bundle.name())) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, bundle.name() + " is on the class path, so it stays until the program ends");
        }
        // The driver must be running to hold the program's calls.
        driver();
        if (catalog()
                .bundle(bundle.name())
                .filter(old -> Replacement.isPermanent(host, old))
                .isPresent()) {
            throw Replacement.permanent(bundle);
        }
    }

    private void change(Catalog wanted, List<BundleFile> arrivals, Duration patience) {
        try {
            driver().update(new Replacement(host, wanted, arrivals, patience), patience);
        } finally {
            retireUnused();
        }
    }

    /** Removes the old bundles after a change, or the new ones after a failure. */
    private void retireUnused() {
        List<BundleFile> unused = new ArrayList<>(host.jars().copies());
        unused.removeAll(catalog().files());
        // Felix would wait for an activator that is stuck. The next change tries again.
        unused.removeIf(bundle -> frameworkState(bundle) == Bundle.STARTING);
        forgetCollected();
        for (ClassLoader loader : host.container().remove(unused)) {
            retired.add(new WeakReference<>(loader));
        }
        unused.forEach(host.jars()::discard);
    }

    private BundleStatus status(BundleFile bundle) {
        int state = frameworkState(bundle);
        boolean isActive = state == Bundle.ACTIVE || (state == Bundle.RESOLVED && !bundle.hasActivator());
        BundleStatus.State resting = catalog().isStopped(bundle) ? BundleStatus.State.STOPPED : BundleStatus.State.IDLE;
        return new BundleStatus(
                bundle.name(),
                isActive ? BundleStatus.State.ACTIVE : resting,
                bundle.header(Constants.BUNDLE_VERSION),
                HexFormat.of().toHexDigits((int) host.jars().hash(bundle)),
                bundle.origin());
    }

    private int frameworkState(BundleFile bundle) {
        return host.container().bundleOf(bundle).map(Bundle::getState).orElse(Bundle.UNINSTALLED);
    }

    private Catalog catalog() {
        return host.lineup().catalog();
    }

    private HotSwap driver() {
        return host.service(HotSwap.class);
    }
}
