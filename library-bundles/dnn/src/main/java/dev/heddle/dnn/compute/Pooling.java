package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.Optional;

/** Pooling in two or three dimensions. Of equal maxima, the first gets the gradient. */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes or compares the sizes.
public record Pooling(Mode mode, boolean passesNan, long[] window, List<Axis> axes) {
    /** In the order of {@code cudnnPoolingMode_t}. */
    public enum Mode {
        MAX,
        AVERAGE_WITH_PADDING,
        AVERAGE_WITHOUT_PADDING,
        MAX_DETERMINISTIC
    }

    public boolean isMaximum() {
        return mode == Mode.MAX || mode == Mode.MAX_DETERMINISTIC;
    }

    public void forward(WorkQueue queue, Tensor x, Tensor y, Blend blend) {
        Windows windows = new Windows(axes, window, x.layout(), y.layout());
        Sweep.indices(queue, "cudnn_pool", y.layout(), (kernel, out) -> {
            Register result = kernel.literalReal(isMaximum() ? Double.NEGATIVE_INFINITY : 0)
                    .variable();
            windows.inputsOf(out, (in, tap) -> {
                Register value = kernel.at(x, in).get();
                result.set(isMaximum() ? beats(value, result).choose(value, result) : result.plus(value));
            });
            blend.store(
                    kernel.at(y, out),
                    isMaximum() ? result : result.over(members(out, x.layout()).to(result.type())));
        });
    }

    /** Each input gathers from the windows that hold it, so nothing is added atomically. */
    public void backward(WorkQueue queue, Tensor x, Tensor dy, Tensor dx, Blend blend) {
        Windows windows = new Windows(axes, window, dx.layout(), dy.layout());
        Optional<Tensor> winners = isMaximum() ? Optional.of(winners(queue, windows, x)) : Optional.empty();
        Sweep.indices(queue, "cudnn_pool_backward", dx.layout(), (kernel, in) -> {
            Register sum = kernel.literalReal(0).variable();
            windows.outputsOf(in, (out, tap) -> {
                Register gradient = kernel.at(dy, out).get();
                sum.set(sum.plus(
                        winners.isPresent()
                                ? kernel.at(winners.get(), out)
                                        .get()
                                        .equalTo(number(tap))
                                        .keep(gradient)
                                : gradient.over(members(out, dx.layout()).to(sum.type()))));
            });
            blend.store(kernel.at(dx, in), sum);
        });
    }

    /** For each window, the number of the tap with the maximum. */
    private Tensor winners(WorkQueue queue, Windows windows, Tensor x) {
        Layout output = windows.output();
        Tensor winners = Tensor.scratch(queue, output.packedAs(DataType.I32, output.sizes()));
        Sweep.indices(queue, "cudnn_pool_winners", output, (kernel, out) -> {
            Register best = kernel.literalReal(Double.NEGATIVE_INFINITY).variable();
            Register winner = kernel.literal(-1).variable();
            windows.inputsOf(out, (in, tap) -> {
                Register value = kernel.at(x, in).get();
                Register wins = beats(value, best);
                winner.set(wins.or(winner.equalTo(-1)).choose(number(tap), winner));
                best.set(wins.choose(value, best));
            });
            kernel.at(winners, out).set(winner);
        });
        return winners;
    }

    private Register beats(Register value, Register best) {
        return passesNan ? best.lessThan(value).or(value.isNan()) : best.lessThan(value);
    }

    private Register number(List<Register> tap) {
        Register number = tap.get(2);
        for (int i = 1; i < window.length; i++) {
            number = number.times(number.kernel().integer(window[i])).plus(tap.get(i + 2));
        }
        return number;
    }

    /** What an average is divided by. */
    private Register members(List<Register> out, Layout input) {
        KernelWriter kernel = out.getFirst().kernel();
        Register count = kernel.literal(1);
        for (int i = 0; i < window.length; i++) {
            Register length = kernel.integer(window[i]);
            if (mode == Mode.AVERAGE_WITHOUT_PADDING) {
                Register start = out.get(i + 2)
                        .times(kernel.integer(axes.get(i).stride()))
                        .minus(kernel.integer(axes.get(i).padding()));
                length = start.plus(length)
                        .min(kernel.integer(input.size(i + 2)))
                        .minus(start.max(start.like(0)))
                        .max(start.like(1));
            }
            count = count.times(length);
        }
        return count;
    }
}
