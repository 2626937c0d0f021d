package dev.heddle.api.library;

/**
 * A checked library call. It is immutable: it holds copies of its descriptors and of its scalars from the host, and
 * neither a provider nor anything that one made.
 */
@FunctionalInterface
public interface Work {
    /** Puts the steps on a queue: once when it is submitted, or at each launch of a graph that has captured it. */
    void enqueue(WorkQueue queue);
}
