package dev.heddle.launcher.linux;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** What the kernel tells about the machine in /proc and /sys. */
final class KernelFiles {
    /** Covers the first processor in cpuinfo. The kernel takes its time over each further one. */
    private static final int MOST_BYTES = 8192;

    private static final String CONTROL_GROUPS = "/sys/fs/cgroup";

    private KernelFiles() {}

    static String processor(String field) {
        return field(read("/proc/cpuinfo"), field);
    }

    /** A field of meminfo, in bytes. */
    static long memory(String field) {
        return 1024 * Long.parseLong(field(read("/proc/meminfo"), field).replace(" kB", ""));
    }

    static int effectiveUser() {
        return Integer.parseUnsignedInt(field(read("/proc/self/status"), "Uid").split("\t", -1)[1]);
    }

    /** The tightest memory limit on this process's control groups, of version 1 or 2. */
    static long memoryLimit() {
        long limit = Long.MAX_VALUE;
        for (String line : read("/proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && fields[1].isEmpty()) {
                limit = Math.min(limit, tightest(CONTROL_GROUPS, fields[2], "memory.max"));
            } else if (fields.length == 3 && fields[1].contains("memory")) {
                limit = Math.min(limit, tightest(CONTROL_GROUPS + "/memory", fields[2], "memory.limit_in_bytes"));
            }
        }
        return limit;
    }

    private static long tightest(String mount, String group, String file) {
        long limit = Long.MAX_VALUE;
        for (Path ancestor = Path.of(group); ancestor != null; ancestor = ancestor.getParent()) {
            String value = read(mount + ancestor + "/" + file).strip();
            if (!value.isEmpty() && !value.equals("max")) {
                limit = Math.min(limit, Long.parseLong(value));
            }
        }
        return limit;
    }

    /** The value in the first line of the form {@code name : value}. */
    private static String field(String text, String name) {
        for (String line : text.split("\n", -1)) {
            int colon = line.indexOf(':');
            if (colon > 0 && line.substring(0, colon).strip().equals(name)) {
                return line.substring(colon + 1).strip();
            }
        }
        throw new HeddleException(Status.OPERATING_SYSTEM, "/proc does not tell \"" + name + "\"; is it mounted?");
    }

    /** The start of a file, which is empty if this system lacks it. */
    static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = new byte[MOST_BYTES];
            return new String(bytes, 0, in.readNBytes(bytes, 0, bytes.length), StandardCharsets.UTF_8);
        } catch (IOException absent) {
            return "";
        }
    }
}
