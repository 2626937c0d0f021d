package dev.heddle.api.library.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;

/** A backend's convolutions. Named {@code cpu} or {@code hip}, and thread-safe. */
public interface ConvolutionProvider {
    /** Whether it takes f16 or bf16 as it is. If not, it gets floats, which every provider takes. */
    boolean takes(DataType narrowType);

    /**
     * Overwrites the result of a pass, summing in single precision. The three tensors have one type and no gaps, and are
     * all row-major or all channels-last.
     */
    void convolve(WorkQueue queue, Convolution convolution, long x, long w, long y);
}
