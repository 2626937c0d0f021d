package dev.heddle.launcher.linux;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What the kernel tells about users and other processes. */
public final class Processes {
    /** The one folder for temporary files that all of a user's processes agree on. */
    public static final Path SHARED_TEMPORARY = Path.of("/tmp");

    private Processes() {}

    /** This process's effective user id. */
    public static int user() {
        return KernelFiles.effectiveUser();
    }

    public static int owner(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    }

    /** Whether a process is this user's. */
    public static boolean isOwn(long pid) {
        try {
            return owner(Path.of("/proc/" + pid)) == user();
        } catch (IOException ended) {
            return false;
        }
    }

    /** The variables that a process was started with. Empty for another user's, and for one that has ended. */
    public static Map<String, String> environment(long pid) {
        Map<String, String> variables = new HashMap<>();
        try {
            byte[] block = Files.readAllBytes(Path.of("/proc/" + pid + "/environ"));
            for (String entry : new String(block, StandardCharsets.UTF_8).split("\0", -1)) {
                int equals = entry.indexOf('=');
                if (equals > 0) {
                    variables.put(entry.substring(0, equals), entry.substring(equals + 1));
                }
            }
        } catch (IOException hidden) {
            return Map.of();
        }
        return variables;
    }
}
