package dev.heddle.dnn.graph;

import dev.heddle.dnn.Checks;

/** A {@code cudnnBackendDescriptor_t}. */
public final class BackendDescriptor {
    /** It is replaced whole, so other descriptors can keep it, and outlive this one. */
    volatile Description description;

    BackendDescriptor(Kind kind) {
        description = Description.blank(kind);
    }

    Description finished() {
        Description current = description;
        Checks.require(current.isFinished(), "a descriptor has not been finalized");
        return current;
    }
}
