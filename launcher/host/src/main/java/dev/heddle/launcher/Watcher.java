package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code --watch}: updates the program's bundles from the jars in some folders.
 *
 * <p>It polls, since a clean build removes the folder itself, and a build in a container or on another machine sends
 * no notifications.
 */
final class Watcher {
    private static final Duration PERIOD = Duration.ofMillis(100);

    /** A jar is left alone until the folders have been still for this many periods. A build writes it in steps. */
    private static final int SETTLING = 2;

    /** After this many, a jar that cannot be read is no longer taken for a half-written one. */
    private static final int GIVING_UP = 30;

    /** Nobody is there to ask again, so the end of a long kernel is worth waiting for. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Where a folder's jars may be: in it, or where a Maven project or Heddle's checkout puts them. */
    private static final List<String> PLACES = List.of("", "target", "target/heddle/bundles");

    private record Stamp(
            FileTime modified, long bytes, @Nullable Object identity) {}

    private final Changes changes;
    private final List<Path> folders;
    private final Map<Path, Stamp> handled = new HashMap<>();

    /** Jars that may yet work together with one that is still to be built. */
    private final Set<Path> refused = new LinkedHashSet<>();

    private Watcher(Changes changes, List<Path> folders) {
        this.changes = changes;
        this.folders = folders;
    }

    /** Takes up the jars that are there already, and then watches for the life of the process. */
    static void start(Changes changes, String setting) {
        List<Path> folders = Stream.of(setting.split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).toAbsolutePath())
                .toList();
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) {
                FelixHost.printReport("there is no folder " + folder + " to watch yet");
            }
        }
        Watcher watcher = new Watcher(changes, folders);
        // A call from a library's constructor must not wait for the thread on which bundles are started.
        if (!Background.STARTED_BY_LOADER) {
            watcher.handle(watcher.survey(), false);
        }
        Thread.ofPlatform().daemon().name("heddle-watch").start(watcher::watch);
    }

    private void watch() {
        Map<Path, Stamp> previous = Map.of();
        long still = 0;
        while (true) {
            LockSupport.parkNanos(PERIOD.toNanos());
            Map<Path, Stamp> jars = survey();
            still = jars.equals(previous) ? still + 1 : 0;
            previous = jars;
            if (still == SETTLING || still == GIVING_UP) {
                handle(jars, still == GIVING_UP);
            }
        }
    }

    private Map<Path, Stamp> survey() {
        Map<Path, Stamp> jars = new HashMap<>();
        for (Path folder : folders) {
            for (String place : PLACES) {
                for (Path jar : Jars.in(folder.resolve(place))) {
                    try {
                        BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
                        jars.put(jar, new Stamp(file.lastModifiedTime(), file.size(), file.fileKey()));
                    } catch (IOException removed) {
                        // The program keeps its copy.
                    }
                }
            }
        }
        return jars;
    }

    private void handle(Map<Path, Stamp> jars, boolean givingUp) {
        handled.keySet().retainAll(jars.keySet());
        refused.retainAll(jars.keySet());
        // Of two jars of one bundle, such as two versions, the newer must come later.
        List<Map.Entry<Path, Stamp>> byAge = new ArrayList<>(jars.entrySet());
        byAge.sort(Comparator.comparing(jar -> jar.getValue().modified()));
        Map<String, Path> newest = new LinkedHashMap<>();
        for (Map.Entry<Path, Stamp> jar : byAge) {
            if (!jar.getValue().equals(handled.get(jar.getKey())) && examine(jar.getKey(), newest, givingUp)) {
                handled.put(jar.getKey(), jar.getValue());
                refused.remove(jar.getKey());
            }
        }
        List<Path> changed = newest.values().stream().filter(this::isUpdate).toList();
        if (!changed.isEmpty()) {
            update(changed);
        }
    }

    /** Notes the jar under its bundle's name. Returns false if it should be looked at again. */
    private static boolean examine(Path jar, Map<String, Path> bundles, boolean givingUp) {
        try {
            bundles.put(BundleFile.read(jar).name(), jar);
            return true;
        } catch (HeddleException e) {
            // A sound jar that is no bundle, such as one of sources, is none of the program's business.
            boolean unreadable = e.status() == Status.FILE_NOT_FOUND;
            if (unreadable && givingUp) {
                FelixHost.printReport(e.getMessage());
            }
            return !unreadable || givingUp;
        }
    }

    private boolean isUpdate(Path jar) {
        try {
            return !changes.isCurrent(jar);
        } catch (HeddleException e) {
            FelixHost.printReport("not updated: " + e.getMessage());
            return false;
        }
    }

    private void update(List<Path> changed) {
        List<Path> all = Stream.concat(refused.stream(), changed.stream()).toList();
        if (!refused.isEmpty() && attempt(all).isEmpty()) {
            refused.clear();
            return;
        }
        attempt(changed).ifPresent(reason -> {
            refused.addAll(changed);
            FelixHost.printReport("not updated: " + reason);
        });
    }

    /** Returns why the update failed. */
    private Optional<String> attempt(List<Path> jars) {
        try {
            FelixHost.printReport("updated " + String.join(", ", changes.update(jars, PATIENCE)));
            return Optional.empty();
        } catch (RuntimeException | LinkageError e) {
            return Optional.of(e instanceof HeddleException ? String.valueOf(e.getMessage()) : e.toString());
        }
    }
}
