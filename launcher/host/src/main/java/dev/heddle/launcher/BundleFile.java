package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;

/**
 * A bundle's jar and its manifest, read without installing it. Each object becomes a bundle of its own in the
 * framework, so two copies of one jar can run side by side.
 */
final class BundleFile {
    private static final String PROVIDES = "Heddle-Provides";
    private static final String OWN_PREFIX = "dev.heddle.";

    private final Path origin;
    private final Path path;
    private final Attributes headers;
    private final Set<String> servicesKept = ConcurrentHashMap.newKeySet();

    private BundleFile(Path origin, Path path, Attributes headers) {
        this.origin = origin;
        this.path = path;
        this.headers = headers;
    }

    static BundleFile read(Path path) {
        return read(path, path);
    }

    /** Reads a copy of the file {@code origin}. */
    static BundleFile read(Path origin, Path copy) {
        Manifest manifest;
        try (JarFile jar = new JarFile(copy.toFile(), false)) {
            manifest = jar.getManifest();
        } catch (IOException e) {
            throw unreadable(origin, e);
        }
        if (manifest == null || manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
            throw new HeddleException(
                    Status.INVALID_VALUE, origin + " is not a bundle: its manifest has no Bundle-SymbolicName");
        }
        BundleFile file = new BundleFile(origin.toAbsolutePath(), copy.toAbsolutePath(), manifest.getMainAttributes());
        if (file.names(Constants.BUNDLE_SYMBOLICNAME).isEmpty()) {
            throw new HeddleException(Status.INVALID_VALUE, origin + " has an empty Bundle-SymbolicName");
        }
        return file;
    }

    static HeddleException unreadable(Path file, IOException cause) {
        String reason = cause instanceof ZipException ? "it is not a whole jar" : cause.getMessage();
        return new HeddleException(Status.FILE_NOT_FOUND, "cannot read the bundle " + file + ": " + reason, cause);
    }

    /** The file that the user knows. */
    Path origin() {
        return origin;
    }

    /** The file that classes are loaded from. */
    Path path() {
        return path;
    }

    /** The symbolic name, less the prefix that all of Heddle's own share. */
    String name() {
        return shortName(symbolicName());
    }

    static String shortName(String name) {
        return name.startsWith(OWN_PREFIX) ? name.substring(OWN_PREFIX.length()) : name;
    }

    /** The services that its activator has asked for. */
    Set<String> servicesKept() {
        return servicesKept;
    }

    boolean hasActivator() {
        return !header(Constants.BUNDLE_ACTIVATOR).isEmpty();
    }

    private String symbolicName() {
        return names(Constants.BUNDLE_SYMBOLICNAME).getFirst();
    }

    /** Its services, each as {@code Interface} or {@code Interface:name}. */
    List<String> provides() {
        return names(PROVIDES);
    }

    List<String> imports() {
        return names(Constants.IMPORT_PACKAGE);
    }

    List<String> exports() {
        return names(Constants.EXPORT_PACKAGE);
    }

    /** The header's text, which is empty if the manifest lacks it. */
    String header(String name) {
        return Objects.requireNonNullElse(headers.getValue(name), "");
    }

    /** What the clauses of an OSGi header name, without their attributes and directives. */
    private List<String> names(String header) {
        List<String> names = new ArrayList<>();
        // Every other piece is a quoted value, in which commas and semicolons separate nothing.
        String[] pieces = header(header).split("\"", -1);
        for (int i = 0; i < pieces.length; i += 2) {
            for (String part : pieces[i].replace(';', ',').split(",", -1)) {
                if (!part.isBlank() && part.indexOf('=') < 0) {
                    names.add(part.strip());
                }
            }
        }
        return names;
    }
}
