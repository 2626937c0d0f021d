package dev.heddle.launcher;

import java.nio.file.Path;

/**
 * One of a program's bundles.
 *
 * @param name its symbolic name, which for Heddle's own bundles is given without {@code dev.heddle.}
 * @param hash of its content
 * @param file where it was read from
 */
public record BundleStatus(String name, State state, String version, String hash, Path file) {
    public enum State {
        /** Its code is in use. */
        ACTIVE,
        /** It will start when it is needed. */
        IDLE,
        STOPPED
    }
}
