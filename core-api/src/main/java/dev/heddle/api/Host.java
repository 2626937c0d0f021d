package dev.heddle.api;

import dev.heddle.api.os.Platform;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The process that bundles run in. The launcher registers it before any bundle starts. Thread-safe.
 *
 * <p>A bundle lists its services in the manifest header {@code Heddle-Provides}, as {@code Interface} or {@code
 * Interface:name} with the interface's simple name, and its activator registers each with the property {@link #NAME}
 * if it has a name. The host starts a bundle when one of those services is first asked for, and resolves the bundles
 * that it imports packages from.
 *
 * <p>Bundles can be replaced while the program runs. A bundle may keep a service that its activator asked for, and is
 * then restarted along with that service. It must ask for any other each time that it needs it.
 */
public interface Host {
    /** The service property that tells several providers of one interface apart. */
    String NAME = "heddle.name";

    /** The only service of this type. Throws {@link HeddleException} if no bundle provides it. */
    <T> T service(Class<T> type);

    /** The service of this type and name. Throws {@link HeddleException} if no bundle provides it. */
    <T> T service(Class<T> type, String name);

    /** The names under which services of this type are on offer. Starts nothing. */
    List<String> names(Class<?> type);

    /** The value of a variable such as {@code HEDDLE_BACKEND}. An empty value counts as absent. */
    Optional<String> setting(String variable);

    /** The installation's folder. */
    Path home();

    /** The jar that a bundle's class came from, for a child process that needs the same code. */
    default Path jarOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /**
     * A hash of the code in use, which changes whenever a compiler's output might: also while the program runs, when a
     * bundle is replaced.
     */
    String buildId();

    Platform platform();

    /**
     * Whether a library's constructor started Heddle. Until that returns, other threads wait when they load a library
     * or look up a symbol, so a call must not wait for one that does.
     */
    default boolean startedByLoader() {
        return false;
    }

    /**
     * Runs an action when the program calls {@code exit}, once the APIs have flushed, and before the exit handlers of the
     * libraries that have been loaded so far. The command line and other Java programs end without running it.
     */
    void beforeExit(Runnable action);

    /** Takes back an action of {@link #beforeExit}, which would keep its bundle's classes alive. */
    void cancelBeforeExit(Runnable action);

    /** Writes one line for the user to the standard error stream, behind {@code heddle: }. */
    void report(String message);
}
