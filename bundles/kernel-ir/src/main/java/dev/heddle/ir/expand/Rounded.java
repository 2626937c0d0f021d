package dev.heddle.ir.expand;

import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.FloatComparison;
import dev.heddle.api.ir.FloatMode.Rounding;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;

/**
 * A result that was rounded to nearest, and on which side of it the exact one lies. Every other rounding is then at
 * most one step of the bit pattern away, across zero's and infinity's borders too.
 */
record Rounded(Value nearest, Value exactIsBelow, Value exactIsAbove) {
    /** Of the two subtractions, that of the larger term is exact, and the other cannot contradict it. */
    static Rounded sum(Floats floats, Value a, Value b) {
        Value sum = floats.add(a, b);
        Value restOfA = floats.subtract(sum, b);
        Value restOfB = floats.subtract(sum, a);
        Builder code = floats.code();
        return new Rounded(
                sum,
                code.apply(Op.OR, floats.less(a, restOfA), floats.less(b, restOfB)),
                code.apply(Op.OR, floats.less(restOfA, a), floats.less(restOfB, b)));
    }

    /** As {@link #sum} and {@link #toOdd} for B32, with one comparison: combining their results is slow with AVX2. */
    static Value sumToOdd(Floats floats, Value a, Value b) {
        Value sum = floats.add(a, b);
        Value excess =
                floats.add(floats.subtract(a, floats.subtract(sum, b)), floats.subtract(b, floats.subtract(sum, a)));
        Builder code = floats.code();
        Value isTooLarge = code.apply(Op.SHR_U, code.apply(Op.XOR, sum, excess), Integer.SIZE - 1);
        Value odd = code.apply(Op.OR, code.apply(Op.SUB, sum, isTooLarge), 1);
        return code.select(code.compare(FloatComparison.ONE, excess, Floats.like(sum, 0)), odd, sum);
    }

    static Rounded narrowed(Floats floats, Value wide, Type type) {
        Value narrow = floats.convert(wide, type);
        Value back = floats.convert(narrow, wide.type());
        return new Rounded(narrow, floats.less(wide, back), floats.less(back, wide));
    }

    Value to(Rounding rounding, Builder code) {
        return switch (rounding) {
            case NEAREST -> nearest;
            case ZERO -> code.select(isTooLarge(code), code.apply(Op.SUB, nearest, 1), nearest);
            case DOWN -> code.select(exactIsBelow, code.apply(Op.SUB, nearest, upwardStep(code)), nearest);
            case UP -> code.select(exactIsAbove, code.apply(Op.ADD, nearest, upwardStep(code)), nearest);
        };
    }

    /** Truncates, and sets the last bit if that was inexact. Rounding this to two bits fewer is not double rounding. */
    Value toOdd(Builder code) {
        Value inexact = code.apply(Op.OR, exactIsBelow, exactIsAbove);
        return code.select(inexact, code.apply(Op.OR, to(Rounding.ZERO, code), 1), nearest);
    }

    private Value isTooLarge(Builder code) {
        return code.select(code.compare(Op.LT_S, nearest, 0), exactIsAbove, exactIsBelow);
    }

    private Value upwardStep(Builder code) {
        return code.apply(Op.OR, code.apply(Op.SHR_S, nearest, nearest.type().bits() - 1), 1);
    }
}
