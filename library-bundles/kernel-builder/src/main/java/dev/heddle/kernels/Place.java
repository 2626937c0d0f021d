package dev.heddle.kernels;

import java.util.List;

/** The place that a thread has reached in tensors that are walked together. */
public final class Place {
    private final KernelWriter kernel;
    private final Merged operands;
    private final List<Register> indices;

    Place(KernelWriter kernel, Merged operands, List<Register> indices) {
        this.kernel = kernel;
        this.operands = operands;
        this.indices = indices;
    }

    public KernelWriter kernel() {
        return kernel;
    }

    /** The element of one of the operands, which must be the very object that was listed. */
    public Cell cell(Tensor operand) {
        return kernel.at(operands.view(operand), indices);
    }

    public Register get(Tensor operand) {
        return cell(operand).get();
    }

    public void set(Tensor operand, Register value) {
        cell(operand).set(value);
    }
}
