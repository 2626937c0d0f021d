package dev.heddle.api.codegen;

import dev.heddle.api.HeddleException;
import java.nio.file.Path;

/**
 * The files of the {@link KernelCache}, as a user looks after them. Called by the command line. Thread-safe, and safe
 * while other processes use the cache. Failures are {@link HeddleException}s.
 */
public interface CacheFolder {
    /** How many files the cache has, and the room that they take on the disk. */
    record Usage(long entries, long bytes) {}

    Path path();

    Usage usage();

    /** The most bytes that the cache may take. */
    long limit();

    /** Keeps a limit such as {@code 500M} for all later processes, and drops what does not fit. */
    void setLimit(String size);

    /** Deletes all entries, and nothing else. */
    void clear();
}
