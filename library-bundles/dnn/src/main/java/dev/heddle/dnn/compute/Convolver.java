package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.ConvolutionProvider;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;

/** Brings a convolution's tensors into a form that the provider takes, and its result back. */
public final class Convolver {
    private Convolver() {}

    /** The tensors may have any strides and any floating types; the description's own layouts are ignored. */
    public static void run(WorkQueue queue, Convolution convolution, Tensor x, Tensor w, Tensor y, Blend blend) {
        if (x.type() == DataType.F64) {
            DirectConvolution.run(queue, convolution, x, w, y, blend);
            return;
        }
        ConvolutionProvider provider = queue.provider(ConvolutionProvider.class);
        boolean uniform = x.type() == w.type() && x.type() == y.type();
        DataType type = uniform && x.type() != DataType.F32 && provider.takes(x.type()) ? x.type() : DataType.F32;
        // An image with one channel or one pixel is in both orders, so the other one decides.
        boolean channelsLast = isChannelsLast(x.layout()) || isChannelsLast(y.layout());

        Pass pass = convolution.pass();
        List<Tensor> given = List.of(x, w, y);
        int result = pass.result(0, 1, 2);
        Tensor[] taken = new Tensor[given.size()];
        boolean inPlace = false;
        for (int i = 0; i < taken.length; i++) {
            Tensor tensor = given.get(i);
            long[] sizes = tensor.layout().sizes();
            Layout layout = channelsLast ? Layout.channelsLast(type, sizes) : Layout.rowMajor(type, sizes);
            if (layout.coincidesWith(tensor.layout()) && (i != result || blend.replaces())) {
                taken[i] = new Tensor(layout, tensor.address());
                inPlace |= i == result;
            } else {
                taken[i] = Tensor.scratch(queue, layout);
                if (i != result) {
                    Sweep.copy(queue, taken[i], tensor);
                }
            }
        }
        provider.convolve(
                queue,
                convolution.on(taken[0].layout(), taken[1].layout(), taken[2].layout()),
                taken[0].address(),
                taken[1].address(),
                taken[2].address());
        if (!inPlace) {
            blend.copy(queue, given.get(result), taken[result]);
        }
    }

    private static boolean isChannelsLast(Layout image) {
        return image.stride(1) == 1 && image.size(1) > 1 && image.count() > image.size(0) * image.size(1);
    }

    /** A matrix product {@code y = x * transpose(w)} or one of its gradients, as a convolution of single pixels. */
    static void multiply(WorkQueue queue, Pass pass, Tensor x, Tensor w, Tensor y, Blend blend) {
        Axis still = new Axis(0, 1, 1);
        Convolution product = new Convolution(pass, x.layout(), w.layout(), y.layout(), List.of(still, still), true);
        run(queue, product, pixels(x), pixels(w), pixels(y), blend);
    }

    /** A packed tensor whose last dimension becomes the channels. */
    private static Tensor pixels(Tensor matrix) {
        long columns = matrix.size(matrix.layout().rank() - 1);
        return matrix.reshaped(matrix.layout().count() / columns, columns, 1, 1);
    }
}
