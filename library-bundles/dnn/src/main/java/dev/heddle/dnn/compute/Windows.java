package dev.heddle.dnn.compute;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import java.util.ArrayList;
import java.util.List;

/** Loops over the pairs of an input pixel and an output pixel that a sliding window joins. */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes or compares the sizes.
record Windows(List<Axis> axes, long[] taps, Layout input, Layout output) {
    /** The indices are whole ones, with the batch and the channel that the loop was given. */
    @FunctionalInterface
    interface Visitor {
        void visit(List<Register> pixel, List<Register> tap);
    }

    /** The input pixels in an output pixel's window, without the padding, in row-major order. */
    void inputsOf(List<Register> out, Visitor visitor) {
        nest(0, true, out, new ArrayList<>(out), new ArrayList<>(out), visitor);
    }

    /** The output pixels whose windows hold an input pixel. */
    void outputsOf(List<Register> in, Visitor visitor) {
        nest(0, false, in, new ArrayList<>(in), new ArrayList<>(in), visitor);
    }

    private void nest(
            int depth,
            boolean forward,
            List<Register> from,
            List<Register> pixel,
            List<Register> tap,
            Visitor visitor) {
        if (depth == axes.size()) {
            visitor.visit(pixel, tap);
            return;
        }
        int d = depth + 2;
        Axis axis = axes.get(depth);
        KernelWriter kernel = from.getFirst().kernel();
        Register stride = kernel.integer(axis.stride());
        kernel.loop(kernel.integer(taps[depth]), step -> {
            Register shift = step.times(kernel.integer(axis.dilation())).minus(kernel.integer(axis.padding()));
            Register index;
            Register exists;
            if (forward) {
                index = from.get(d).times(stride).plus(shift);
                exists = index.within(kernel.integer(input.size(d)));
            } else {
                Register origin = from.get(d).minus(shift);
                index = origin.over(stride);
                exists = index.times(stride).equalTo(origin).and(index.within(kernel.integer(output.size(d))));
            }
            pixel.set(d, index);
            tap.set(d, step);
            kernel.when(exists, () -> nest(depth + 1, forward, from, pixel, tap, visitor));
        });
    }

    /** The indices of the same pixel in another image or channel. */
    static List<Register> moved(List<Register> indices, Register batch, Register channel) {
        List<Register> result = new ArrayList<>(indices);
        result.set(0, batch);
        result.set(1, channel);
        return result;
    }
}
