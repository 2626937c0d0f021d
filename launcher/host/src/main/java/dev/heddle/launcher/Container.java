package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.felix.framework.Felix;
import org.apache.felix.framework.Logger;
import org.apache.felix.framework.util.Util;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * The Felix framework. Thread-safe.
 *
 * <p>Felix insists on a storage folder, though it reads the jars where they lie. The folder exists only while Felix
 * writes to it, so a program that is killed leaves nothing behind.
 */
final class Container {
    /** What Heddle's own bundles import from the framework and the JDK, besides {@code java.*}. */
    private static final String SYSTEM_PACKAGES = "org.osgi.framework;version=1.10,sun.misc";

    private final File storage;
    private final Felix felix;
    private final Map<BundleFile, Bundle> installed = new HashMap<>();
    private final Set<BundleFile> removed = Collections.newSetFromMap(new WeakHashMap<>());
    private final Wiring wiring = new Wiring();
    private boolean exiting;

    /**
     * @param apiPackages core-api's exports, which bundles share with the class path
     * @param open whether foreign bundles may come, which could import any package of the JDK. Listing those is slow.
     */
    Container(Path temporaryFolder, String apiPackages, boolean open) {
        storage = temporaryFolder
                .resolve("heddle-" + Long.toHexString(new Random().nextLong()))
                .toAbsolutePath()
                .toFile();
        Map<String, String> configuration = new HashMap<>();
        configuration.put(Constants.FRAMEWORK_STORAGE, storage.getPath());
        configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, apiPackages);
        configuration.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
        configuration.put("felix.cache.locking", "false");
        configuration.put("felix.service.urlhandlers", "false");
        configuration.put("felix.resolver.parallelism", "1");
        // Felix would log to the program's standard output. What matters also comes as an exception.
        configuration.put("felix.log.level", "0");
        if (!open) {
            configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES, SYSTEM_PACKAGES);
        }
        felix = new Felix(configuration);
        createStorage();
        try {
            felix.start();
        } catch (BundleException e) {
            throw new HeddleException(Status.UNKNOWN, "Felix cannot start: " + e.getMessage(), e);
        } finally {
            delete(storage);
        }
    }

    /** Does the part of Felix's start that can go before or beside the rest: a survey of the JDK's modules. */
    static void prepare() {
        Properties defaults = new Properties();
        Logger logger = new Logger();
        Util.initializeJPMSEE(System.getProperty("java.specification.version"), defaults, logger);
    }

    BundleContext context() {
        return felix.getBundleContext();
    }

    /** Readies the framework for several copies of one bundle. */
    void keepCopiesApart() {
        context().registerService(ResolverHookFactory.class, wiring, null);
    }

    /** Starts the first of the bundles unless it runs already. The others export what it imports. */
    Bundle start(List<BundleFile> closure) {
        try {
            Bundle bundle = install(closure);
            bundle.start(Bundle.START_TRANSIENT);
            return bundle;
        } catch (BundleException e) {
            if (e.getCause() instanceof HeddleException refusal) {
                throw refusal;
            }
            String reason = e.getCause() == null ? e.getMessage() : e.getCause().toString();
            throw new HeddleException(
                    Status.UNKNOWN, "cannot start " + closure.getFirst().origin() + ": " + reason, e);
        }
    }

    /** Installs and resolves bundles as {@link #start} would, which is left to report any failure. */
    void prepare(List<BundleFile> closure) {
        try {
            Bundle bundle;
            synchronized (this) {
                if (exiting) {
                    return;
                }
                bundle = install(closure);
            }
            bundle.loadClass(closure.getFirst().header(Constants.BUNDLE_ACTIVATOR));
        } catch (BundleException | ClassNotFoundException | HeddleException | LinkageError leftToStart) {
            // The bundle may never be needed.
        }
    }

    /** The bundle that the file has become, if it has been installed. */
    synchronized Optional<Bundle> bundleOf(BundleFile file) {
        return Optional.ofNullable(installed.get(file));
    }

    synchronized Optional<BundleFile> fileOf(Bundle bundle) {
        return installed.keySet().stream()
                .filter(file -> bundle.equals(installed.get(file)))
                .findAny();
    }

    /**
     * Stops and uninstalls bundles for good. No bundle that stays may import from them.
     *
     * @return the class loaders that they had
     */
    List<ClassLoader> remove(List<BundleFile> files) {
        List<Bundle> bundles = new ArrayList<>();
        synchronized (this) {
            removed.addAll(files);
            files.stream().map(installed::remove).filter(Objects::nonNull).forEach(bundles::add);
        }
        // A bundle's activator may use those that were there before it.
        bundles.sort(Collections.reverseOrder());
        bundles.forEach(Container::stop);
        List<ClassLoader> loaders = new ArrayList<>();
        for (Bundle bundle : bundles) {
            Optional.ofNullable(bundle.adapt(BundleWiring.class))
                    .map(BundleWiring::getClassLoader)
                    .ifPresent(loaders::add);
        }
        uninstall(bundles);
        return loaders;
    }

    private static void stop(Bundle bundle) {
        try {
            bundle.stop(Bundle.STOP_TRANSIENT);
        } catch (BundleException e) {
            FelixHost.printReport(bundle.getSymbolicName() + " failed as it stopped: " + e.getCause());
        }
    }

    /** Felix lets go of each as soon as no other imports from it. */
    private synchronized void uninstall(List<Bundle> bundles) {
        for (Bundle bundle : bundles) {
            try {
                wiring.forget(bundle);
                bundle.uninstall();
            } catch (BundleException e) {
                FelixHost.printReport("cannot uninstall " + bundle.getSymbolicName() + ": " + e.getMessage());
            }
        }
    }

    /** Stops the framework and its threads. */
    void close() {
        try {
            felix.stop();
            felix.waitForStop(0);
        } catch (BundleException e) {
            throw new HeddleException(Status.UNKNOWN, "Felix cannot stop: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the preparing, so that the process does not exit while the storage folder exists. */
    synchronized void noteExit() {
        exiting = true;
    }

    private synchronized Bundle install(List<BundleFile> closure) throws BundleException {
        if (!installed.keySet().containsAll(closure)) {
            if (removed.contains(closure.getFirst())) {
                throw new HeddleException(Status.NOT_FOUND, closure.getFirst().name() + " is no longer in use");
            }
            createStorage();
            try {
                List<Bundle> bundles = new ArrayList<>();
                for (BundleFile file : closure) {
                    if (!installed.containsKey(file)) {
                        String path = file.path().toString().replace("%", "%25");
                        Bundle bundle = context().installBundle("reference:file:" + path);
                        installed.put(file, bundle);
                        bundles.add(bundle);
                    }
                }
                List<Bundle> exporters = new ArrayList<>();
                for (BundleFile file : closure) {
                    exporters.add(installed.get(file));
                }
                wiring.confine(bundles, exporters);
                // Resolving is left to no other moment: Felix fails one of two threads that resolve at once. If it
                // cannot be done, the bundle's start says why.
                felix.adapt(FrameworkWiring.class).resolveBundles(bundles);
                unpackInnerJars(closure);
            } finally {
                delete(storage);
            }
        }
        return Objects.requireNonNull(installed.get(closure.getFirst()));
    }

    /** The first search of a bundle's class path copies its inner jars to the storage folder and opens them. */
    private void unpackInnerJars(List<BundleFile> files) {
        for (BundleFile file : files) {
            if (file.header(Constants.BUNDLE_CLASSPATH).contains(".jar")) {
                Objects.requireNonNull(installed.get(file)).getResource("META-INF/MANIFEST.MF");
            }
        }
    }

    private void createStorage() {
        if (!storage.mkdir()) {
            throw new HeddleException(
                    Status.OPERATING_SYSTEM, "cannot create " + storage + "; set TMPDIR to a writable folder");
        }
    }

    private static void delete(File file) {
        if (!file.delete()) {
            for (File child : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
                delete(child);
            }
            file.delete();
        }
    }
}
