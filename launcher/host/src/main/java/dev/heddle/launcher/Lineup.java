package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;

/** The services of one catalog. A change of bundles puts another line-up in its place. Thread-safe. */
final class Lineup {
    /** The bundle whose activator the thread is running. */
    private static final ThreadLocal<BundleFile> STARTING = new ThreadLocal<>();

    private final Catalog catalog;
    private final Container container;
    private final Jars jars;
    private final Map<String, Object> services = new ConcurrentHashMap<>();
    private volatile @Nullable String buildId;

    Lineup(Catalog catalog, Container container, Jars jars) {
        this.catalog = catalog;
        this.container = container;
        this.jars = jars;
    }

    Catalog catalog() {
        return catalog;
    }

    String buildId() {
        String id = buildId;
        if (id == null) {
            id = jars.buildId(catalog);
            buildId = id;
        }
        return id;
    }

    <T> T find(Class<T> type, @Nullable String name) {
        String key = key(type.getSimpleName(), name);
        BundleFile asker = STARTING.get();
        if (asker != null) {
            asker.servicesKept().add(key);
        }
        Object service = services.get(key);
        if (service == null) {
            // Not computeIfAbsent, since an activator may ask for other services.
            service = activate(provider(type, key), key);
            services.put(key, service);
        }
        return type.cast(service);
    }

    /** Starts a bundle, and fails unless it registers all that it lists. */
    void start(BundleFile file) {
        Bundle bundle = startBundle(file);
        for (String key : file.provides()) {
            registered(bundle, file, key);
        }
    }

    private BundleFile provider(Class<?> type, String key) {
        Optional<BundleFile> provider = catalog.provider(key);
        if (provider.isEmpty()) {
            List<String> offered = catalog.names(type);
            String others = offered.isEmpty() ? "" : "; there are " + String.join(", ", offered);
            throw new HeddleException(Status.NOT_FOUND, "no bundle provides " + key + others);
        }
        return provider.get();
    }

    private Object activate(BundleFile file, String key) {
        return container.context().getService(registered(startBundle(file), file, key));
    }

    private Bundle startBundle(BundleFile file) {
        BundleFile outer = STARTING.get();
        STARTING.set(file);
        try {
            return container.start(catalog.closure(file));
        } finally {
            STARTING.set(outer);
        }
    }

    private static ServiceReference<?> registered(Bundle bundle, BundleFile file, String key) {
        ServiceReference<?>[] references = bundle.getRegisteredServices();
        for (int i = 0; references != null && i < references.length; i++) {
            for (String type : (String[]) references[i].getProperty(Constants.OBJECTCLASS)) {
                String simpleName = type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1);
                if (key.equals(key(simpleName, references[i].getProperty(Host.NAME)))) {
                    return references[i];
                }
            }
        }
        throw new HeddleException(Status.NOT_FOUND, file.origin() + " lists " + key + " but has not registered it");
    }

    private static String key(String type, @Nullable Object name) {
        return name == null ? type : type + ":" + name;
    }
}
