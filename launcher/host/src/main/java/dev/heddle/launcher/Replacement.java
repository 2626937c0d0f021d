package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.swap.HotSwap;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.framework.Bundle;

/** One change of bundles. The new ones start beside the old, which are untouched if the program has to go back. */
final class Replacement implements HotSwap.Change {
    /** The services whose bundles hold the program's handles. */
    private static final List<String> PERMANENT = List.of("ApiProvider:", "LibraryApi:");

    private static final Duration LONGEST_START = Duration.ofSeconds(10);

    private final FelixHost host;
    private final Lineup before;
    private final Catalog wanted;
    private final List<BundleFile> arrivals;
    private final Duration patience;
    private List<BundleFile> untouched = List.of();

    /** @param arrivals the bundles that must prove that they can start */
    Replacement(FelixHost host, Catalog wanted, List<BundleFile> arrivals, Duration patience) {
        this.host = host;
        this.before = host.lineup();
        this.wanted = wanted;
        this.arrivals = arrivals;
        this.patience = Collections.min(List.of(patience, LONGEST_START));
    }

    /** Whether the bundle must stay for the life of the process. */
    static boolean isPermanent(FelixHost host, BundleFile bundle) {
        return bundle.provides().stream().anyMatch(Replacement::holdsHandles)
                && host.container()
                        .bundleOf(bundle)
                        .filter(installed -> installed.getState() == Bundle.ACTIVE)
                        .isPresent();
    }

    static HeddleException permanent(BundleFile bundle) {
        return new HeddleException(
                Status.NOT_SUPPORTED,
                bundle.name() + " holds the program's handles, so it stays until the program ends");
    }

    private static boolean holdsHandles(String service) {
        return PERMANENT.stream().anyMatch(service::startsWith);
    }

    @Override
    public void apply() {
        untouched = before.catalog().bundles().stream()
                .filter(bundle -> !isInstalled(bundle))
                .toList();
        Catalog catalog = withDependantsRenewed();
        for (BundleFile bundle : before.catalog().bundles()) {
            if (isPermanent(host, bundle) && !keepsItsServices(bundle, catalog)) {
                throw permanent(bundle);
            }
        }
        Lineup after = host.newLineup(catalog);
        host.use(after);
        try {
            startArrivals(after);
        } catch (RuntimeException | Error e) {
            revert();
            throw e;
        }
    }

    @Override
    public void revert() {
        Catalog catalog = before.catalog();
        // Whatever has been installed meanwhile may be tied to the bundles that are about to go.
        for (BundleFile bundle : untouched) {
            if (isInstalled(bundle)) {
                catalog = catalog.with(host.jars().duplicate(bundle));
            }
        }
        host.use(host.newLineup(catalog));
    }

    private boolean isInstalled(BundleFile bundle) {
        return host.container().bundleOf(bundle).isPresent();
    }

    private boolean keepsItsServices(BundleFile bundle, Catalog catalog) {
        return bundle.provides().stream().allMatch(service -> hasSameProvider(service, catalog));
    }

    private boolean hasSameProvider(String service, Catalog catalog) {
        return before.catalog().provider(service).equals(catalog.provider(service));
    }

    /** A bundle that imports from a replaced one, or keeps one of its services, needs a fresh copy too. */
    private Catalog withDependantsRenewed() {
        Catalog catalog = wanted;
        for (Optional<BundleFile> stale = firstStale(catalog); stale.isPresent(); stale = firstStale(catalog)) {
            catalog = catalog.with(host.jars().duplicate(stale.get()));
        }
        return catalog;
    }

    private Optional<BundleFile> firstStale(Catalog catalog) {
        return catalog.bundles().stream()
                .filter(this::isInstalled)
                .filter(bundle -> !before.catalog().closure(bundle).equals(catalog.closure(bundle))
                        || !bundle.servicesKept().stream().allMatch(service -> hasSameProvider(service, catalog)))
                .findFirst();
    }

    /** On another thread, since the program waits meanwhile and an activator may never return. */
    private void startArrivals(Lineup after) {
        for (BundleFile arrival : arrivals) {
            BundleFile bundle = after.catalog().require(arrival.name());
            FutureTask<Boolean> starting = new FutureTask<>(() -> after.start(bundle), true);
            Thread.ofPlatform().daemon().name("heddle-update").start(starting);
            try {
                starting.get(patience.toNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof HeddleException refusal
                        ? refusal
                        : new HeddleException(
                                Status.UNKNOWN, "cannot start " + bundle.origin() + ": " + e.getCause(), e);
            } catch (TimeoutException | InterruptedException e) {
                starting.cancel(true);
                throw new HeddleException(Status.UNKNOWN, bundle.origin() + " has not started in time", e);
            }
        }
    }
}
