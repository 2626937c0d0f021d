package dev.heddle.ptx.isa;

import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.FloatComparison;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ptx.lower.Operation;
import dev.heddle.ptx.syntax.PtxType;

/** Float expressions that several families build. The IR has no bfloat16, so that is computed in wider formats. */
final class Floats {
    private static final int BF16_SHIFT = 16;

    private Floats() {}

    /** The canonical NaN: all bits but the sign. */
    static Constant nan(Type type) {
        return new Constant(type, -1L >>> (65 - type.bits()));
    }

    static Constant sign(Type type) {
        return new Constant(type, 1L << (type.bits() - 1));
    }

    static Value isNan(Builder ir, Value value) {
        return ir.compare(FloatComparison.UNO, value, value);
    }

    static Value copySign(Builder ir, Value magnitude, Value signSource) {
        return Integers.blend(ir, sign(magnitude.type()), signSource, magnitude);
    }

    /** Flushes a subnormal if the instruction says {@code .ftz}. */
    static Value flushed(Operation op, Value value) {
        return op.has(".ftz") ? op.ir().apply(Op.FLUSH, value) : value;
    }

    /** {@code .relu}: what is negative becomes +0, and a NaN stays one. */
    static Value rectify(Builder ir, Value value) {
        return ir.select(isNan(ir, value), nan(value.type()), ir.apply(Op.FMAX, value, new Constant(value.type(), 0)));
    }

    /** A value that the IR's operations understand: a bfloat16 becomes an f32. */
    static Value operable(Builder ir, PtxType type, Value value) {
        return type == PtxType.BF16 ? ir.apply(Op.SHL, ir.resize(value, Type.B32, false), BF16_SHIFT) : value;
    }

    /** The inverse of {@link #operable}, for a value that needs no rounding. */
    static Value stored(Builder ir, PtxType type, Value value) {
        return type == PtxType.BF16 ? Packing.element(ir, value, Type.B16, 1) : value;
    }

    static Value convert(Builder ir, Value value, Type type, FloatMode mode) {
        return value.type() == type ? value : ir.emit(Op.FCONVERT, type, mode, value);
    }

    /** Rounds away the low bits of an f32 and clears them. A carry into the exponent is just what is needed. */
    static Value dropBits(Builder ir, Value single, int count, FloatMode.Rounding rounding) {
        int all = (1 << count) - 1;
        Value negative = ir.apply(Op.SHR_S, single, 31);
        Value increment = switch (rounding) {
            case NEAREST -> ir.apply(Op.ADD, Integers.field(ir, single, count, 1, false), all / 2);
            case ZERO -> Constant.b32(0);
            case DOWN -> ir.apply(Op.AND, negative, all);
            case UP -> ir.apply(Op.AND, ir.not(negative), all);
        };
        Value rounded = ir.select(isNan(ir, single), nan(Type.B32), ir.apply(Op.ADD, single, increment));
        return ir.apply(Op.AND, rounded, ~all);
    }

    /** Rounds an f32 or an f64 once. */
    static Value toBfloat(Builder ir, Value value, FloatMode.Rounding rounding) {
        Value single = value.type() == Type.B64 ? singleRoundedToOdd(ir, value) : value;
        return stored(ir, PtxType.BF16, dropBits(ir, single, BF16_SHIFT, rounding));
    }

    /** Rounding to odd keeps all that a later, coarser rounding needs to know. */
    private static Value singleRoundedToOdd(Builder ir, Value wide) {
        Value nearest = convert(ir, wide, Type.B32, FloatMode.IEEE);
        Value back = convert(ir, nearest, Type.B64, FloatMode.IEEE);
        Value overshot = ir.compare(FloatComparison.OGT, ir.apply(Op.FABS, back), ir.apply(Op.FABS, wide));
        Value truncated = ir.apply(Op.SUB, nearest, ir.resize(overshot, Type.B32, false));
        return ir.apply(Op.OR, truncated, ir.resize(ir.compare(FloatComparison.ONE, back, wide), Type.B32, false));
    }

    /**
     * An f32 that rounds to the same bfloat16 as {@code a * b + c} does, for bfloat16 operands. The error is found by
     * Knuth's two-sum. That is wrong if the product is out of f32's range, but the error matters only to a sum halfway between
     * two bfloat16s, which then is exact or cannot arise.
     */
    static Value fusedForBfloat(Builder ir, Value a, Value b, Value c) {
        Value sum = ir.apply(Op.FMA, FloatMode.IEEE, a, b, c);
        Value product = ir.apply(Op.FMUL, FloatMode.IEEE, a, b);
        Value fromAddend = ir.apply(Op.FSUB, FloatMode.IEEE, sum, product);
        Value fromProduct = ir.apply(Op.FSUB, FloatMode.IEEE, sum, fromAddend);
        Value error = ir.apply(
                Op.FADD,
                FloatMode.IEEE,
                ir.apply(Op.FSUB, FloatMode.IEEE, product, fromProduct),
                ir.apply(Op.FSUB, FloatMode.IEEE, c, fromAddend));
        Value overshoot = ir.apply(Op.SHR_U, ir.apply(Op.XOR, sum, error), 31);
        Value odd = ir.apply(Op.OR, ir.apply(Op.SUB, sum, overshoot), 1);
        return ir.select(ir.compare(FloatComparison.ONE, error, Constant.f32(0)), odd, sum);
    }
}
