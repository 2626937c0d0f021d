package dev.heddle.ir.expand;

import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.FloatMode.Rounding;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import java.util.function.Predicate;

/** B16 operations, done in B32. */
record HalfPrecision(Floats floats, Predicate<Instruction> isNative) {
    /**
     * Rounding twice is harmless if both go the same way, and to nearest too, since B32 has two bits more than twice
     * the precision. Only an FMA to nearest needs care.
     */
    Value arithmetic(Instruction instruction) {
        Builder code = floats.code();
        Rounding rounding = instruction.attribute(FloatMode.class).rounding();
        Value[] operands = widened(instruction);
        Value result = instruction.op() == Op.FMA && rounding == Rounding.NEAREST
                ? fmaToOdd(operands)
                : code.apply(instruction.op(), Floats.mode(rounding), operands);
        return floats.convert(result, Type.B16, instruction.op() == Op.FROUND ? Rounding.NEAREST : rounding);
    }

    /** The product is exact. Of an inexact sum's two neighbours one is odd, so a target with directed rounding picks it. */
    private Value fmaToOdd(Value[] operands) {
        Builder code = floats.code();
        if (!isNative.test(new Instruction(Op.FMA, Type.B32, Floats.mode(Rounding.DOWN), 0, operands))) {
            return Rounded.sumToOdd(floats, floats.multiply(operands[0], operands[1]), operands[2]);
        }
        Value below = code.apply(Op.FMA, Floats.mode(Rounding.DOWN), operands);
        Value above = code.apply(Op.FMA, Floats.mode(Rounding.UP), operands);
        return code.select(code.compare(Op.NE, code.apply(Op.AND, below, 1), 0), below, above);
    }

    /** An operation that has no {@link FloatMode}. */
    Value unrounded(Instruction instruction) {
        Builder code = floats.code();
        Op op = instruction.op();
        return switch (op) {
            case FNEG -> code.apply(Op.XOR, instruction.operand(0), FloatFormat.HALF.signBit());
            case FABS -> code.apply(Op.AND, instruction.operand(0), ~FloatFormat.HALF.signBit());
            case FMIN, FMAX -> floats.convert(code.apply(op, widened(instruction)), Type.B16);
            default -> code.emit(op, instruction.type(), instruction.attribute(), widened(instruction));
        };
    }

    private Value[] widened(Instruction instruction) {
        return instruction.operands().stream()
                .map(operand -> floats.convert(operand, Type.B32))
                .toArray(Value[]::new);
    }
}
