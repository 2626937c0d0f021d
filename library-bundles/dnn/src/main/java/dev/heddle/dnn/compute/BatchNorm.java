package dev.heddle.dnn.compute;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.Place;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Batch normalisation of one input. The statistics and their gradients all have the scale's layout. */
public record BatchNorm(Tensor x, Tensor scale, double epsilon) {
    /**
     * The mean of each channel, and its spread.
     *
     * @param inverse one over the deviation
     */
    public record Statistics(Tensor mean, Tensor inverse) {}

    /** Moving averages, of which the batch gets a share. */
    public record Running(Optional<Tensor> mean, Optional<Tensor> variance, double share) {
        public static final Running NONE = new Running(Optional.empty(), Optional.empty(), 0);
    }

    private long samples() {
        return x.layout().count() / scale.layout().count();
    }

    /**
     * Computes the batch's statistics. The variance is summed around the mean, in a second pass, since the mean of the
     * squares would cancel. What that pass finds of the mean's own error corrects both.
     */
    public void measure(WorkQueue queue, Statistics result, Running running) {
        long[] kept = scale.layout().sizes();
        Tensor sum = Reduction.SUM.total(queue, kept, List.of(x), at -> at.get(x));
        Function<Place, Register> offset = at -> at.get(x).minus(average(at, sum));
        List<Tensor> moments =
                Reduction.SUM.totals(queue, kept, List.of(x, sum), List.of(offset, offset.andThen(d -> d.times(d))));

        List<Tensor> operands = new ArrayList<>(List.of(result.mean, result.inverse, sum));
        operands.addAll(moments);
        running.mean.ifPresent(operands::add);
        running.variance.ifPresent(operands::add);
        Blend moving = new Blend(running.share, 1 - running.share);
        Sweep.elements(queue, "cudnn_batch_statistics", operands, at -> {
            Register error = average(at, moments.get(0));
            Register mean = average(at, sum).plus(error);
            Register variance =
                    Functions.maxOrNan(average(at, moments.get(1)).minus(error.times(error)), error.like(0));
            at.set(result.mean, mean);
            at.set(result.inverse, inverseDeviation(variance));
            Register unbiased = variance.times(at.kernel().real(samples() / Math.max(samples() - 1.0, 1)));
            running.mean.ifPresent(tensor -> moving.store(at.cell(tensor), mean));
            running.variance.ifPresent(tensor -> moving.store(at.cell(tensor), unbiased));
        });
    }

    public Statistics estimated(WorkQueue queue, Tensor mean, Tensor variance) {
        Tensor inverse = Tensor.scratch(queue, scale.layout());
        Sweep.elements(
                queue,
                "cudnn_inverse_deviation",
                List.of(inverse, variance),
                at -> at.set(inverse, inverseDeviation(at.get(variance))));
        return new Statistics(mean, inverse);
    }

    public void normalize(WorkQueue queue, Statistics statistics, Tensor bias, Tensor y, Blend blend) {
        blend.map(
                queue,
                "cudnn_batch_norm",
                y,
                List.of(x, statistics.mean, statistics.inverse, scale, bias),
                at -> standardized(at, statistics).times(at.get(scale)).plus(at.get(bias)));
    }

    public void backward(
            WorkQueue queue,
            Statistics statistics,
            Tensor dy,
            Tensor dx,
            Blend dataBlend,
            Tensor dScale,
            Tensor dBias,
            Blend parameterBlend) {
        List<Tensor> sums = Reduction.SUM.totals(
                queue,
                scale.layout().sizes(),
                List.of(x, dy, statistics.mean, statistics.inverse),
                List.of(at -> at.get(dy), at -> at.get(dy).times(standardized(at, statistics))));
        Tensor plain = sums.get(0);
        Tensor weighted = sums.get(1);
        dataBlend.map(
                queue,
                "cudnn_batch_norm_backward",
                dx,
                List.of(x, dy, statistics.mean, statistics.inverse, scale, plain, weighted),
                at -> at.get(dy)
                        .minus(average(at, plain))
                        .minus(standardized(at, statistics).times(average(at, weighted)))
                        .times(at.get(scale).times(at.get(statistics.inverse))));
        Sweep.elements(queue, "cudnn_batch_norm_parameters", List.of(dScale, dBias, plain, weighted), at -> {
            parameterBlend.store(at.cell(dBias), at.get(plain));
            parameterBlend.store(at.cell(dScale), at.get(weighted));
        });
    }

    private Register average(Place at, Tensor sum) {
        return at.get(sum).times(at.kernel().real(1.0 / samples()));
    }

    private Register standardized(Place at, Statistics statistics) {
        return at.get(x).minus(at.get(statistics.mean)).times(at.get(statistics.inverse));
    }

    private Register inverseDeviation(Register variance) {
        return variance.like(1)
                .over(variance.plus(variance.kernel().real(epsilon)).sqrt());
    }
}
