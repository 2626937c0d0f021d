package dev.heddle.sparse.kernel;

import dev.heddle.kernels.Register;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A thread's real or complex number. */
public record Value(Register real, @Nullable Register imaginary) {
    public Value plus(Value other) {
        return with(other, Register::plus);
    }

    public Value minus(Value other) {
        return with(other, Register::minus);
    }

    public Value times(Value other) {
        if (imaginary == null || other.imaginary == null) {
            return new Value(real.times(other.real), null);
        }
        return new Value(
                real.times(other.real).minus(imaginary.times(other.imaginary)),
                real.times(other.imaginary).plus(imaginary.times(other.real)));
    }

    public Value over(Value other) {
        if (other.imaginary == null) {
            return map(part -> part.over(other.real));
        }
        // Scaled first, so that squaring the divisor cannot overflow.
        Register scale = other.real.abs().max(other.imaginary.abs());
        Value scaled = other.map(part -> part.over(scale));
        Register norm = scaled.times(scaled.conjugate()).real;
        return times(scaled.conjugate()).map(part -> part.over(norm).over(scale));
    }

    public Value conjugate() {
        return new Value(real, imaginary == null ? null : imaginary.negated());
    }

    public Register magnitude() {
        if (imaginary == null) {
            return real.abs();
        }
        Register large = real.abs().max(imaginary.abs());
        Register ratio = large.isPositive().keep(real.abs().min(imaginary.abs()).over(large));
        return large.times(ratio.times(ratio).plus(1).sqrt());
    }

    public Register isZero() {
        return imaginary == null ? real.equalTo(0) : real.equalTo(0).and(imaginary.equalTo(0));
    }

    /** A copy that {@link #set} may change. */
    public Value variable() {
        return map(Register::variable);
    }

    public void set(Value other) {
        real.set(other.real);
        if (imaginary != null) {
            imaginary.set(Objects.requireNonNull(other.imaginary));
        }
    }

    public Value map(UnaryOperator<Register> function) {
        return new Value(function.apply(real), imaginary == null ? null : function.apply(imaginary));
    }

    private Value with(Value other, BinaryOperator<Register> function) {
        return new Value(
                function.apply(real, other.real),
                imaginary == null ? null : function.apply(imaginary, Objects.requireNonNull(other.imaginary)));
    }
}
