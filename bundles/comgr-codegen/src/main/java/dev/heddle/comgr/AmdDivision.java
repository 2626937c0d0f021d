package dev.heddle.comgr;

import dev.heddle.gpucodegen.InlineAssembly;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Value;
import dev.heddle.gpucodegen.Values;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Unsigned division. The LLVM of ROCm 6 divides in fewer bits where both operands have many sign bits, even if those
 * may be ones. Adding a zero that it cannot see hides the divisor's, mostly by one scalar instruction.
 */
record AmdDivision(LlvmFunction code, Values values) {
    /** Null where the ordinary form is safe. */
    @Nullable
    Operand write(Instruction division) {
        Value dividend = division.operand(0);
        Value divisor = division.operand(1);
        if (divisor instanceof Constant
                || division.type().bits() < Integer.SIZE
                || (isZeroExtended(dividend) && isZeroExtended(divisor))) {
            return null;
        }
        Operand plain = values.integer(divisor);
        Operand zero = InlineAssembly.pure(code, plain.type(), "", "=s,0", plain.type().zero());
        return new Arithmetic(code).apply(division, List.of(values.integer(dividend), code.binary("add", plain, zero)));
    }

    private static boolean isZeroExtended(Value value) {
        return value instanceof Instruction extension && extension.op() == Op.ZERO_EXTEND;
    }
}
