package dev.heddle.dnn.compute;

import dev.heddle.kernels.Functions;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import java.util.function.Supplier;

/**
 * An activation function.
 *
 * @param coefficient the ceiling of the clipped ReLU, or ELU's alpha
 */
public record Activation(Mode mode, boolean passesNan, double coefficient, double swishBeta) {
    /** In the order of {@code cudnnActivationMode_t}. */
    public enum Mode {
        SIGMOID,
        RELU,
        TANH,
        CLIPPED_RELU,
        ELU,
        IDENTITY,
        SWISH
    }

    public Register of(Register x) {
        KernelWriter kernel = x.kernel();
        return switch (mode) {
            case SIGMOID -> Functions.sigmoid(x);
            case RELU -> withNan(x, x.max(x.like(0)));
            case TANH -> Functions.tanh(x);
            case CLIPPED_RELU -> withNan(x, x.max(x.like(0)).min(kernel.real(coefficient)));
            case ELU -> x.isPositive().choose(x, Functions.expMinusOne(x).times(kernel.real(coefficient)));
            case IDENTITY -> x;
            case SWISH -> x.times(Functions.sigmoid(x.times(kernel.real(swishBeta))));
        };
    }

    private Register withNan(Register x, Register result) {
        return passesNan ? x.isNan().choose(x, result) : result;
    }

    /** The input's gradient. Only swish reads the input, which a forward call in place has overwritten. */
    public Register gradient(Supplier<Register> input, Register y, Register dy) {
        KernelWriter kernel = y.kernel();
        return switch (mode) {
            case SIGMOID -> dy.times(y).times(y.complement());
            case RELU -> y.isPositive().keep(dy);
            case TANH -> dy.times(y.times(y).complement());
            case CLIPPED_RELU ->
                y.isPositive().and(y.lessThan(kernel.real(coefficient))).keep(dy);
            case ELU -> y.isPositive().choose(dy, dy.times(y.plus(kernel.real(coefficient))));
            case IDENTITY -> dy;
            case SWISH -> {
                Register scaled = input.get().times(kernel.real(swishBeta));
                Register gate = Functions.sigmoid(scaled);
                yield dy.times(gate).times(scaled.times(gate.complement()).plus(1));
            }
        };
    }
}
