package dev.heddle.dnn.compute;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;

/** Convolution of doubles, which neither oneDNN nor MIOpen has, with a thread for each element of the result. */
final class DirectConvolution {
    private final KernelWriter kernel;
    private final Windows windows;
    private final Tensor x;
    private final Tensor w;
    private final Tensor y;
    private final Register inputsOfGroup;
    private final Register outputsOfGroup;
    private final Register sum;

    private DirectConvolution(KernelWriter kernel, List<Axis> axes, Tensor x, Tensor w, Tensor y) {
        this.kernel = kernel;
        this.x = x;
        this.w = w;
        this.y = y;
        windows = new Windows(axes, pixelSizes(w), x.layout(), y.layout());
        inputsOfGroup = kernel.integer(w.size(1));
        outputsOfGroup = kernel.integer(w.size(0) / (x.size(1) / w.size(1)));
        sum = kernel.literalReal(0).variable();
    }

    static void run(WorkQueue queue, Convolution convolution, Tensor x, Tensor w, Tensor y, Blend blend) {
        Tensor result = convolution.pass().result(x, w, y);
        Sweep.indices(queue, "cudnn_convolve", result.layout(), (kernel, at) -> {
            DirectConvolution code = new DirectConvolution(kernel, convolution.axes(), x, w, y);
            switch (convolution.pass()) {
                case FORWARD -> code.output(at);
                case DATA -> code.inputGradient(at);
                case FILTER -> code.filterGradient(at, convolution.axes());
            }
            blend.store(kernel.at(result, at), code.sum);
        });
    }

    private void output(List<Register> out) {
        Register first = out.get(1).over(outputsOfGroup).times(inputsOfGroup);
        windows.inputsOf(
                out,
                (in, tap) -> kernel.loop(
                        inputsOfGroup,
                        channel -> add(
                                x,
                                Windows.moved(in, out.get(0), first.plus(channel)),
                                w,
                                Windows.moved(tap, out.get(1), channel))));
    }

    private void inputGradient(List<Register> in) {
        Register group = in.get(1).over(inputsOfGroup);
        Register inGroup = in.get(1).minus(group.times(inputsOfGroup));
        Register first = group.times(outputsOfGroup);
        windows.outputsOf(
                in,
                (out, tap) -> kernel.loop(
                        first,
                        first.plus(outputsOfGroup),
                        1,
                        channel -> add(
                                y, Windows.moved(out, in.get(0), channel), w, Windows.moved(tap, channel, inGroup))));
    }

    /** It is a convolution of the input with the output's gradient, in which strides and dilations change places. */
    private void filterGradient(List<Register> tap, List<Axis> axes) {
        List<Axis> swapped = axes.stream()
                .map(axis -> new Axis(axis.padding(), /* stride= */ axis.dilation(), /* dilation= */ axis.stride()))
                .toList();
        Register channel = tap.get(0).over(outputsOfGroup).times(inputsOfGroup).plus(tap.get(1));
        Windows over = new Windows(swapped, pixelSizes(y), x.layout(), w.layout());
        kernel.loop(
                kernel.integer(x.size(0)),
                image -> over.inputsOf(
                        tap,
                        (in, out) ->
                                add(x, Windows.moved(in, image, channel), y, Windows.moved(out, image, tap.get(0)))));
    }

    private void add(Tensor a, List<Register> inA, Tensor b, List<Register> inB) {
        sum.set(sum.plus(kernel.at(a, inA).get().times(kernel.at(b, inB).get())));
    }

    private static long[] pixelSizes(Tensor tensor) {
        return Arrays.copyOfRange(tensor.layout().sizes(), 2, tensor.layout().rank());
    }
}
