package dev.heddle.api.session;

/** Provided by the driver. Thread-safe. */
public interface Sessions {
    /** Does what {@code cuInit} and {@code cuCtxCreate} do. The session ends when the driver is shut down. */
    Session open(int device);
}
