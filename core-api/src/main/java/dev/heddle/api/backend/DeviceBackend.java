package dev.heddle.api.backend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import java.util.List;
import java.util.Optional;

/** A family of devices, named as {@code --backend} names it. Called by the driver. Thread-safe. */
public interface DeviceBackend {
    /** The backend for AMD GPUs, which is taken if there is one. */
    String PREFERRED = "hip";

    String FALLBACK = "cpu";

    /** The one that {@code HEDDLE_BACKEND} names, or else the best that works here. */
    static String preferredName(Host host) {
        Optional<String> chosen = host.setting("HEDDLE_BACKEND");
        if (chosen.isEmpty() && host.names(DeviceBackend.class).contains(PREFERRED)) {
            try {
                host.service(DeviceBackend.class, PREFERRED).devices();
                return PREFERRED;
            } catch (HeddleException e) {
                if (e.status() != Status.NO_DEVICE) {
                    host.report("running on the CPU, because the AMD GPU cannot be used: " + e.getMessage());
                }
            }
        }
        return chosen.orElse(FALLBACK);
    }

    /** Fails with the choices if there is none of this name. */
    static DeviceBackend named(Host host, String name) {
        if (!host.names(DeviceBackend.class).contains(name)) {
            String choices = String.join(", ", host.names(DeviceBackend.class));
            throw new HeddleException(Status.NO_DEVICE, "there is no backend '" + name + "'; choose one of " + choices);
        }
        return host.service(DeviceBackend.class, name);
    }

    /**
     * The devices, best first; the same objects until {@link #close}. Fails with {@link Status#NO_DEVICE} where the machine
     * has none, and with another status where it has one that cannot be used.
     */
    List<Device> devices();

    /**
     * Told at the start of a swappable run on another backend, before the program has any device addresses. A failure
     * does not keep the program from running.
     */
    default void standBy() {}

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
