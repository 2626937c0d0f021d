package dev.heddle.dnn.compute;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Place;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How a result is stored: {@code alpha * result + beta * prior}. With beta 0 the prior value is not read. */
public record Blend(double alpha, double beta) {
    public static final Blend REPLACE = new Blend(1, 0);
    public static final Blend ADD = new Blend(1, 1);

    public boolean replaces() {
        return alpha == 1 && beta == 0;
    }

    public void store(Cell cell, Register result) {
        KernelWriter kernel = result.kernel();
        Register scaled = result.times(kernel.real(alpha));
        cell.set(beta == 0 ? scaled : scaled.plus(cell.get().to(result.type()).times(kernel.real(beta))));
    }

    /** Stores a function of tensors that are broadcast to the destination's sizes. */
    public void map(WorkQueue queue, String name, Tensor to, List<Tensor> inputs, Function<Place, Register> function) {
        List<Tensor> operands = new ArrayList<>(inputs);
        operands.addFirst(to);
        Sweep.elements(queue, name, operands, at -> store(at.cell(to), function.apply(at)));
    }

    public void copy(WorkQueue queue, Tensor to, Tensor from) {
        RegisterType precision = RegisterType.of(to.layout().precision());
        map(queue, "cudnn_blend", to, List.of(from), at -> at.get(from).to(precision));
    }
}
