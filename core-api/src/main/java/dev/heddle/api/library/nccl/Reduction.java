package dev.heddle.api.library.nccl;

/** How the ranks' elements are combined. */
public sealed interface Reduction {
    /** {@code ncclRedOp_t}, in its order. */
    enum BuiltIn implements Reduction {
        SUM,
        PRODUCT,
        MAXIMUM,
        MINIMUM,
        AVERAGE
    }

    /**
     * A sum, before which a rank's elements are multiplied by a factor of its own.
     *
     * @param factor its bits, or its address if it is on the device
     */
    record ScaledSum(Element element, long factor, boolean onDevice) implements Reduction {}
}
