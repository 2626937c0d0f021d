package dev.heddle.kernels;

import dev.heddle.api.library.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A tensor's address and strides, as arguments of a kernel. */
final class Addressing {
    private final KernelWriter kernel;
    private final Layout layout;
    private final Register base;
    private final Map<Integer, Register> steps = new HashMap<>();

    Addressing(KernelWriter kernel, Tensor tensor) {
        this.kernel = kernel;
        layout = tensor.layout();
        base = kernel.argument(RegisterType.S64, tensor.address());
    }

    Cell cell(List<Register> indices) {
        Register address = base;
        for (int d = 0; d < layout.rank(); d++) {
            if (layout.size(d) > 1 && layout.stride(d) != 0) {
                address = address.plus(indices.get(d).to(RegisterType.S64).times(step(d)));
            }
        }
        return new Cell(layout.type(), address);
    }

    /** A unit stride is written out, so that the compiler sees that neighbouring lanes reach neighbouring elements. */
    private Register step(int dimension) {
        int bytes = layout.type().bytes();
        return layout.stride(dimension) == 1
                ? base.like(bytes)
                : steps.computeIfAbsent(dimension, d -> kernel.argument(RegisterType.S64, layout.stride(d) * bytes));
    }
}
