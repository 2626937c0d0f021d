package dev.heddle.embed;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Map;
import java.util.Optional;

/** Finds the folder with the bundles and the native libraries. */
final class Installation {
    static final String VARIABLE = "HEDDLE_HOME";

    private Installation() {}

    static Path find(Map<String, String> settings) {
        String chosen = settings.getOrDefault(VARIABLE, "");
        if (!chosen.isEmpty()) {
            Path home = Path.of(chosen);
            if (!isInstallation(home)) {
                throw missing(home + " is not an installation of Heddle");
            }
            return home;
        }
        return Optional.ofNullable(Heddle.class.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .filter(jar -> jar.getProtocol().equals("file"))
                .map(jar -> Path.of(URI.create(jar.toString())).resolve("../..").normalize())
                .filter(Installation::isInstallation)
                .orElseThrow(() -> missing("Heddle's classes were not loaded from an installation"));
    }

    private static boolean isInstallation(Path folder) {
        return Files.isRegularFile(folder.resolve("boot/core-api.jar")) && Files.isDirectory(folder.resolve("bundles"));
    }

    private static HeddleException missing(String reason) {
        return new HeddleException(
                Status.FILE_NOT_FOUND,
                reason + "; give Builder.home or " + VARIABLE + " the folder that 'heddle home' prints");
    }
}
