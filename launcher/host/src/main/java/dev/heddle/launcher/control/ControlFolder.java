package dev.heddle.launcher.control;

import dev.heddle.launcher.linux.Processes;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;

/** The private folder that holds one process's socket. Its name follows from the user and the process's id alone. */
final class ControlFolder {
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private final Path path;
    private final long pid;

    ControlFolder(Map<String, String> settings, long pid) {
        this(parent(settings).resolve(prefix() + pid), pid);
    }

    private ControlFolder(Path path, long pid) {
        this.path = path;
        this.pid = pid;
    }

    /** Not {@code TMPDIR}, which the program and the user's shell need not agree on. */
    private static Path parent(Map<String, String> settings) {
        String chosen = settings.getOrDefault("HEDDLE_CONTROL_DIR", "");
        return chosen.isEmpty() ? Processes.SHARED_TEMPORARY : Path.of(chosen).toAbsolutePath();
    }

    private static String prefix() {
        return "heddle-" + Processes.user() + "-";
    }

    /** Removes what killed programs have left. */
    static void sweep(Map<String, String> settings) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent(settings), prefix() + "*")) {
            for (Path path : folders) {
                String pid = path.toFile().getName().substring(prefix().length());
                if (pid.matches("[0-9]{1,9}")) {
                    new ControlFolder(path, Long.parseLong(pid)).removeIfAbandoned();
                }
            }
        }
    }

    /** A folder in this process's name is an earlier process's. One that answers is another container's. */
    private void removeIfAbandoned() {
        boolean ended =
                pid == ProcessHandle.current().pid() || ProcessHandle.of(pid).isEmpty();
        if (ended && isPrivate() && !ControlClient.answers(socket())) {
            remove();
        }
    }

    Path path() {
        return path;
    }

    Path socket() {
        return path.resolve("control");
    }

    /** Fails if anything has that name, since it might be another user's. */
    void create() throws IOException {
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PRIVATE));
    }

    boolean isPrivate() {
        try {
            return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                    && Processes.owner(path) == Processes.user()
                    && Files.getPosixFilePermissions(path).equals(PRIVATE);
        } catch (IOException e) {
            return false;
        }
    }

    void remove() {
        socket().toFile().delete();
        path.toFile().delete();
    }
}
