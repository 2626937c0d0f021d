package dev.heddle.api.library.blas;

import dev.heddle.api.HeddleException;
import dev.heddle.api.library.WorkQueue;

/** Linear algebra on one kind of device. The rules call it, on many threads at once. */
public interface BlasProvider {
    /** Loads the vendor's library, or fails with a {@link HeddleException} that says what to install. */
    void open();

    /**
     * Whether {@link #run} takes a problem. It must if the operands all have the type of the computation, which is one
     * of BLAS's four, are batched alike, and have no negative increments. The exceptions are {@code geam}, {@code dgmm}, {@code tpttr} and {@code
     * trttp}, for which the rules have kernels.
     */
    boolean supports(Problem problem);

    /** The problem is valid and not empty, its sizes fit an {@code int}, and its outputs are on the device. */
    void run(WorkQueue queue, Problem problem);

    /** Runs a product with its epilogue as one step, or returns false and leaves the epilogue to the rules. */
    default boolean runFused(WorkQueue queue, Matmul matmul) {
        return false;
    }
}
