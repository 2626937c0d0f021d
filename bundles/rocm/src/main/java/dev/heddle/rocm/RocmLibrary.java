package dev.heddle.rocm;

import dev.heddle.api.Host;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A library of ROCm 6 or 7, and the search for it. Each is looked for on its own, as distributions split them up. */
public enum RocmLibrary {
    HIP("hip-runtime-amd", "libamdhip64.so.7", "libamdhip64.so.6"),
    COMGR("comgr", "libamd_comgr.so.3", "libamd_comgr.so.2"),
    ROCBLAS("rocblas", "librocblas.so.5", "librocblas.so.4"),
    HIPBLASLT("hipblaslt", "libhipblaslt.so.1", "libhipblaslt.so.0"),
    ROCSOLVER("rocsolver", "librocsolver.so.0"),
    ROCFFT("rocfft", "librocfft.so.0"),
    ROCSPARSE("rocsparse", "librocsparse.so.1"),
    MIOPEN("miopen-hip", "libMIOpen.so.1"),
    RCCL("rccl", "librccl.so.1"),
    SMI("rocm-smi-lib", "librocm_smi64.so.1", "librocm_smi64.so.7", "librocm_smi64.so.6");

    private static final String[] SYSTEM_FOLDERS = {
        "/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"
    };

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> fileNames;

    private final String packageName;

    RocmLibrary(String packageName, String... newestFirst) {
        this.packageName = packageName;
        fileNames = List.of(newestFirst);
    }

    /** As AMD's repositories name it. */
    String packageName() {
        return packageName;
    }

    /** The library in the first of {@link #folders} that has it. */
    public Optional<Path> find(Host host) {
        for (Path folder : folders(host)) {
            for (String name : fileNames) {
                Path file = folder.resolve(name);
                if (Files.isRegularFile(file)) {
                    return Optional.of(file.toAbsolutePath());
                }
            }
        }
        return Optional.empty();
    }

    /** What to tell the user when {@link #find} finds nothing. */
    public String absence(Host host) {
        return "found no " + String.join(" or ", fileNames) + " in " + folders(host)
                + "; install ROCm 6 or 7 with its package " + packageName + ", or set ROCM_PATH to where it is";
    }

    /** The folders that may hold ROCm's libraries, the preferred one first. */
    public static List<Path> folders(Host host) {
        List<Path> folders = new ArrayList<>();
        Optional<String> chosen = host.setting("ROCM_PATH");
        if (chosen.isPresent()) {
            folders.add(Path.of(chosen.get(), "lib"));
            folders.add(Path.of(chosen.get(), "lib64"));
        }
        for (String entry : host.setting("LD_LIBRARY_PATH").orElse("").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                folders.add(Path.of(entry));
            }
        }
        folders.add(Path.of("/opt/rocm/lib"));
        addVersionedInstallations(folders);
        for (String folder : SYSTEM_FOLDERS) {
            folders.add(Path.of(folder));
        }
        // In a checkout, tests/run links its copy beside the installation that the build assembles.
        folders.add(host.home().resolveSibling("rocm").resolve("lib"));
        return folders;
    }

    /** AMD's side-by-side packages make /opt/rocm-6.3.3 and the like, without /opt/rocm. */
    private static void addVersionedInstallations(List<Path> folders) {
        String[] names = new File("/opt").list();
        if (names == null) {
            return;
        }
        Arrays.sort(names, Collections.reverseOrder());
        for (String name : names) {
            if (name.startsWith("rocm-")) {
                folders.add(Path.of("/opt", name, "lib"));
            }
        }
    }
}
