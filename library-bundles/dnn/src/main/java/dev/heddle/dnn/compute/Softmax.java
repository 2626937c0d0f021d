package dev.heddle.dnn.compute;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.Place;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.function.Function;

/**
 * Softmax, or its logarithm.
 *
 * @param kept the sizes of what is left when each distribution is summed
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes or compares the sizes.
public record Softmax(boolean logarithmic, long[] kept) {
    public void forward(WorkQueue queue, Tensor x, Tensor y, Blend blend) {
        Tensor peak = Reduction.MAX.total(queue, kept, List.of(x), at -> at.get(x));
        Function<Place, Register> shifted = at -> at.get(x).minus(at.get(peak));
        Tensor sum = Reduction.SUM.total(queue, kept, List.of(x, peak), shifted.andThen(Functions::exp));
        blend.map(
                queue,
                "cudnn_softmax",
                y,
                List.of(x, peak, sum),
                at -> logarithmic
                        ? shifted.apply(at).minus(Functions.log(at.get(sum)))
                        : Functions.exp(shifted.apply(at)).over(at.get(sum)));
    }

    public void backward(WorkQueue queue, Tensor y, Tensor dy, Tensor dx, Blend blend) {
        Tensor sum = Reduction.SUM.total(
                queue,
                kept,
                List.of(dy, y),
                at -> logarithmic ? at.get(dy) : at.get(dy).times(at.get(y)));
        blend.map(
                queue,
                "cudnn_softmax_backward",
                dx,
                List.of(y, dy, sum),
                at -> logarithmic
                        ? at.get(dy).minus(Functions.exp(at.get(y)).times(at.get(sum)))
                        : at.get(y).times(at.get(dy).minus(at.get(sum))));
    }
}
