package dev.heddle.api.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.backend.DeviceBackend;
import java.time.Duration;
import java.util.Optional;

/**
 * Changes what a running program runs on. The driver provides it, and the launcher calls it, but never from within one
 * of the program's calls. Thread-safe: changes take turns.
 *
 * <p>Each change holds the program's new calls, waits for its queued work, and lets it go on afterwards. One that fails
 * throws a {@link HeddleException} that says why, and leaves the program where it was. The service is there only if the
 * run {@link #isEnabled is swappable}.
 */
public interface HotSwap {
    /** How long to wait for running kernels, unless the user says otherwise. */
    Duration DEFAULT_PATIENCE = Duration.ofSeconds(10);

    /** Whether the run is swappable, which must be settled before its first call. */
    static boolean isEnabled(Host host) {
        return host.setting("HEDDLE_CONTROL").isPresent()
                || host.setting("HEDDLE_WATCH").isPresent()
                || host.setting("HEDDLE_SWAPPABLE").isPresent();
    }

    /**
     * What a change cost.
     *
     * @param pause how long calls were held
     * @param bytesMoved the device memory that went to another backend
     */
    record Report(Duration pause, long bytesMoved) {}

    /** A change of bundles, made while no call and no kernel runs. */
    interface Change {
        /** Makes {@link Host#service} give the new services. If it throws, it must have changed nothing. */
        void apply();

        /** Undoes {@link #apply}, because the program cannot run on the new services. */
        void revert();
    }

    /** The name of the program's backend. Empty until it has initialised CUDA. */
    Optional<String> backend();

    /**
     * Moves the program to a backend. Does nothing if it is there already.
     *
     * @param patience how long to wait for queued work before giving up
     */
    Report swap(String backend, Duration patience);

    /**
     * Replaces bundles. After {@link Change#apply} the driver asks the host for its services anew: it drops all compiled
     * kernels and library providers' state, reads its modules with the current frontend, and moves the program if its
     * {@link DeviceBackend} is now another object. It does the same after {@link Change#revert}.
     *
     * <p>The replaced bundles' classes must stay loadable until this returns, since memory is fetched from the old
     * backend. From then on the driver refers to none of them, and has closed the old backend.
     */
    Report update(Change change, Duration patience);

    /** Frees all that the program holds, and closes its backend. Later calls fail as they do after {@code exit}. */
    void shutDown(Duration patience);
}
