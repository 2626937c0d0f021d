package dev.heddle.comgr;

import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.pass.Rewriter;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Lets a kernel in flush mode keep B32 subnormals in the operations that a {@link ModeSwitch} cannot enclose. They are
 * done on doubles, whose subnormals are always kept, and the switch encloses the conversions. A double has over twice the
 * precision, so rounding twice is harmless.
 */
final class ViaDoubles {
    private ViaDoubles() {}

    static boolean suits(Instruction instruction) {
        return switch (instruction.op()) {
            case FDIV, FSQRT, FROUND, FMIN, FMAX, FCOMPARE, APPROX_RCP, APPROX_SQRT, APPROX_RSQRT ->
                instruction.operand(0).type() == Type.B32;
            default -> false;
        };
    }

    static void run(Routine routine, Predicate<Instruction> keepsSubnormals) {
        Set<Instruction> chosen = routine.instructions().stream()
                .filter(instruction -> suits(instruction) && keepsSubnormals.test(instruction))
                .collect(Collectors.toSet());
        Rewriter.rewrite(
                routine,
                (instruction, code) -> chosen.contains(instruction) ? List.of(widen(instruction, code)) : null);
    }

    private static Value widen(Instruction instruction, Builder code) {
        Value[] operands = instruction.operands().stream()
                .map(operand -> code.emit(Op.FCONVERT, Type.B64, FloatMode.IEEE, operand))
                .toArray(Value[]::new);
        if (instruction.op() == Op.FCOMPARE) {
            return code.emit(Op.FCOMPARE, Type.B1, instruction.attribute(), operands);
        }
        Value result = switch (instruction.op()) {
            case APPROX_RCP -> reciprocal(operands[0], code);
            case APPROX_SQRT -> code.apply(Op.FSQRT, FloatMode.IEEE, operands);
            case APPROX_RSQRT -> reciprocal(code.apply(Op.FSQRT, FloatMode.IEEE, operands), code);
            default -> code.apply(instruction.op(), instruction.attribute(), operands);
        };
        return code.emit(Op.FCONVERT, Type.B32, FloatMode.IEEE, result);
    }

    private static Value reciprocal(Value value, Builder code) {
        return code.apply(Op.FDIV, FloatMode.IEEE, Constant.b64(Double.doubleToLongBits(1)), value);
    }
}
