package dev.heddle.api.backend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.util.List;

/** A family of devices, named as {@code --backend} names it. Called by the driver. Thread-safe. */
public interface DeviceBackend {
    /**
     * The devices, best first; the same objects until {@link #close}. Fails with {@link Status#NO_DEVICE} where the machine
     * has none, and with another status where it has one that cannot be used.
     */
    List<Device> devices();

    /** Lines for a bug report about the vendor's software. They include a version once {@link #devices} has found one. */
    default List<String> software() {
        return List.of();
    }

    /** A backend of the same kind that shares no state with this one, for a bundle that builds on it. */
    default DeviceBackend another() {
        throw new HeddleException(Status.NOT_SUPPORTED, "a process can have only one backend of this kind");
    }

    /**
     * Ends the backend's threads and gives its devices back to the system, because the program has left it. All that
     * came from its devices has been closed or freed. A later {@link #devices} starts afresh.
     */
    default void close() {}
}
