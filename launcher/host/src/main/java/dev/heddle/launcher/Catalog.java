package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Which bundle provides each service and exports each package. Immutable. */
final class Catalog {
    private static final String BACKEND = "DeviceBackend:";

    private final List<BundleFile> installed;
    private final List<BundleFile> added;
    private final Set<String> stopped;
    private final Map<String, BundleFile> bundles = new LinkedHashMap<>();
    private final Map<String, BundleFile> providers = new TreeMap<>();
    private final Map<String, BundleFile> exporters = new HashMap<>();

    /**
     * Of two bundles with one name, service or package, the later one counts.
     *
     * @param installed the installation's own
     * @param added the user's, which come after those
     * @param stopped the names of the bundles that the user has stopped
     */
    Catalog(List<BundleFile> installed, List<BundleFile> added, Set<String> stopped) {
        this.installed = installed;
        this.added = added;
        this.stopped = stopped;
        for (BundleFile bundle : files()) {
            bundles.put(bundle.name(), bundle);
        }
        for (BundleFile bundle : bundles.values()) {
            for (String service : bundle.provides()) {
                if (!isStopped(bundle)) {
                    providers.put(service, bundle);
                } else if (!service.startsWith(BACKEND)) {
                    // The user chooses the backend, but a program would fail for want of any other service.
                    providers.putIfAbsent(service, bundle);
                }
            }
            for (String exported : bundle.exports()) {
                if (!isStopped(bundle) || !exporters.containsKey(exported)) {
                    exporters.put(exported, bundle);
                }
            }
        }
    }

    /** All files, including those that a later one of the same name hides. */
    List<BundleFile> files() {
        List<BundleFile> files = new ArrayList<>(installed);
        files.addAll(added);
        return files;
    }

    List<BundleFile> installed() {
        return installed;
    }

    List<BundleFile> added() {
        return added;
    }

    List<BundleFile> bundles() {
        return List.copyOf(bundles.values());
    }

    Optional<BundleFile> bundle(String name) {
        return Optional.ofNullable(bundles.get(BundleFile.shortName(name)));
    }

    boolean isStopped(BundleFile bundle) {
        return stopped.contains(bundle.name());
    }

    /** The bundle that provides {@code Interface} or {@code Interface:name}. */
    Optional<BundleFile> provider(String service) {
        return Optional.ofNullable(providers.get(service));
    }

    Optional<BundleFile> exporter(String packageName) {
        return Optional.ofNullable(exporters.get(packageName));
    }

    List<String> names(Class<?> type) {
        String prefix = type.getSimpleName() + ":";
        List<String> names = new ArrayList<>();
        for (String service : providers.keySet()) {
            if (service.startsWith(prefix)) {
                names.add(service.substring(prefix.length()));
            }
        }
        return names;
    }

    /** A bundle and all that it imports packages from, directly or not. */
    List<BundleFile> closure(BundleFile root) {
        List<BundleFile> closure = new ArrayList<>(List.of(root));
        for (int i = 0; i < closure.size(); i++) {
            for (String imported : closure.get(i).imports()) {
                BundleFile exporter = exporters.get(imported);
                if (exporter != null && !closure.contains(exporter)) {
                    closure.add(exporter);
                }
            }
        }
        return closure;
    }

    /** With a bundle in the place of the one of its name, or else behind all others. */
    Catalog with(BundleFile bundle) {
        List<BundleFile> own = new ArrayList<>(installed);
        List<BundleFile> others = new ArrayList<>(added);
        BundleFile old = bundles.get(bundle.name());
        if (old == null) {
            others.add(bundle);
        } else {
            Collections.replaceAll(own, old, bundle);
            Collections.replaceAll(others, old, bundle);
        }
        return new Catalog(own, others, stopped);
    }

    Catalog withStopped(BundleFile bundle, boolean isStopped) {
        Set<String> names = new HashSet<>(stopped);
        if (isStopped) {
            names.add(bundle.name());
        } else {
            names.remove(bundle.name());
        }
        return new Catalog(installed, added, names);
    }

    /** Of the installation's bundles, keeps the named ones and what they or the user's import packages from. */
    Catalog only(Collection<String> names) {
        List<BundleFile> roots = new ArrayList<>(added);
        names.forEach(name -> roots.add(require(name)));
        List<BundleFile> kept = new ArrayList<>(installed);
        kept.retainAll(roots.stream().flatMap(root -> closure(root).stream()).toList());
        return new Catalog(kept, added, stopped);
    }

    BundleFile require(String name) {
        return bundle(name)
                .orElseThrow(() -> new HeddleException(
                        Status.NOT_FOUND,
                        "there is no bundle '" + name + "'; there are " + String.join(", ", bundles.keySet())));
    }
}
