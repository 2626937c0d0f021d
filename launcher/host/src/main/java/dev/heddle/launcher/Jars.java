package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.launcher.linux.LinuxPlatform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads bundles' files. In a run whose bundles can change, it reads private copies: a build rewrites jars in place, and
 * classes are loaded from them for as long as the program runs. Thread-safe.
 */
final class Jars {
    private final LinuxPlatform platform;
    private final boolean copying;
    private final Set<BundleFile> copies = ConcurrentHashMap.newKeySet();

    Jars(LinuxPlatform platform, boolean copying) {
        this.platform = platform;
        this.copying = copying;
    }

    /** The installation's bundles, and those in the value of {@code HEDDLE_BUNDLES}. */
    Catalog catalog(Path home, String extraBundles) {
        List<BundleFile> installed = new ArrayList<>();
        List<BundleFile> added = new ArrayList<>();
        try {
            for (Path jar : in(home.resolve("bundles"))) {
                installed.add(read(jar));
            }
            for (String file : extraBundles.split(File.pathSeparator, -1)) {
                if (!file.isEmpty()) {
                    added.add(read(Path.of(file)));
                }
            }
        } catch (HeddleException e) {
            copies().forEach(this::discard);
            throw e;
        }
        return new Catalog(installed, added, Set.of());
    }

    /** The jars in a folder, by name. A missing folder has none. */
    static List<Path> in(Path folder) {
        String[] names = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
        Arrays.sort(names);
        List<Path> jars = new ArrayList<>();
        for (String name : names) {
            if (name.endsWith(".jar")) {
                jars.add(folder.resolve(name));
            }
        }
        return jars;
    }

    BundleFile read(Path jar) {
        return copying ? copy(jar, jar) : BundleFile.read(jar);
    }

    /** The same code as another bundle. */
    BundleFile duplicate(BundleFile bundle) {
        return copy(bundle.origin(), bundle.path());
    }

    private BundleFile copy(Path origin, Path content) {
        Path copy;
        try {
            copy = platform.copyPrivately(content);
        } catch (IOException e) {
            throw BundleFile.unreadable(origin, e);
        }
        try {
            BundleFile bundle = BundleFile.read(origin, copy);
            copies.add(bundle);
            return bundle;
        } catch (HeddleException e) {
            platform.discardCopy(copy);
            throw e;
        }
    }

    List<BundleFile> copies() {
        return List.copyOf(copies);
    }

    void discard(BundleFile bundle) {
        if (copies.remove(bundle)) {
            platform.discardCopy(bundle.path());
        }
    }

    long hash(BundleFile bundle) {
        return platform.hashJar(bundle.path());
    }

    /** {@link Host#buildId}. Equal code gives an equal id, whether a program started with it or got it later. */
    String buildId(Catalog catalog) {
        long hash = copying ? platform.hashWithoutBundles() : platform.hashInstallation();
        if (copying) {
            for (BundleFile bundle : catalog.installed()) {
                hash += hash(bundle);
            }
        }
        // The order of these counts, since each takes over from those before it.
        long added = 0;
        for (BundleFile bundle : catalog.added()) {
            added = added * 31 + (catalog.isStopped(bundle) ? ~hash(bundle) : hash(bundle));
        }
        return HexFormat.of().toHexDigits(hash + added);
    }
}
