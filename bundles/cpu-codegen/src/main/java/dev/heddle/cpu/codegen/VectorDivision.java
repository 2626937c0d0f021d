package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Op;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.function.UnaryOperator;

/** x86 has no vector division of integers, and no high half of a 64-bit product. Both are built from what it has. */
record VectorDivision(LlvmFunction code) {
    /** Keeps an estimate below the true quotient, whichever way its four roundings go. */
    private static final double SLIGHTLY_LESS = 1 - 0x1p-50;

    Operand divide(Op op, Operand a, Operand b) {
        boolean signed = op == Op.DIV_S || op == Op.REM_S;
        LlvmType type = a.type();
        Operand byZero = code.compare("eq", b, 0);
        Operand divisor = code.select(byZero, type.constant(1), b);
        Operand quotient;
        if (signed) {
            Operand magnitude = unsignedQuotient(magnitude(a), magnitude(divisor));
            Operand negative = code.compare("slt", code.binary("xor", a, divisor), 0);
            quotient = code.select(negative, code.binary("sub", type.zero(), magnitude), magnitude);
        } else {
            quotient = unsignedQuotient(a, divisor);
        }
        Operand result = op == Op.DIV_S || op == Op.DIV_U ? quotient : remainder(a, divisor, quotient);
        return code.select(byZero, type.constant(-1), result);
    }

    /** From the four products of the operands' halves. */
    Operand multiplyHigh(boolean signed, Operand a, Operand b) {
        Operand lower =
                code.binary("add", code.binary("mul", high(a), low(b)), high(code.binary("mul", low(a), low(b))));
        Operand upper = code.binary("add", code.binary("mul", low(a), high(b)), low(lower));
        Operand result =
                code.binary("add", code.binary("mul", high(a), high(b)), code.binary("add", high(lower), high(upper)));
        if (!signed) {
            return result;
        }
        Operand excess = code.binary(
                "add",
                code.binary("and", code.binary("ashr", a, Long.SIZE - 1), b),
                code.binary("and", code.binary("ashr", b, Long.SIZE - 1), a));
        return code.binary("sub", result, excess);
    }

    /**
     * A double holds the quotient of two 32-bit numbers closely enough. Of 64-bit ones it gives the leading 49 bits,
     * and dividing what then remains leaves the result at most 1 short.
     */
    private Operand unsignedQuotient(Operand a, Operand b) {
        if (a.type().bits() <= Integer.SIZE) {
            return code.cast("fptoui", code.binary("fdiv", toDouble(a), toDouble(b)), a.type());
        }
        Operand one = code.asFloat(a.type().constant(Double.doubleToRawLongBits(SLIGHTLY_LESS)));
        Operand reciprocal = code.binary("fdiv", one, toDouble(b));
        UnaryOperator<Operand> estimate =
                x -> code.cast("fptoui", code.binary("fmul", toDouble(x), reciprocal), a.type());
        Operand first = estimate.apply(a);
        Operand quotient = code.binary("add", first, estimate.apply(remainder(a, b, first)));
        Operand isShort = code.compare("uge", remainder(a, b, quotient), b);
        return code.binary("add", quotient, code.cast("zext", isShort, a.type()));
    }

    private Operand remainder(Operand a, Operand b, Operand quotient) {
        return code.binary("sub", a, code.binary("mul", quotient, b));
    }

    private Operand magnitude(Operand value) {
        return code.intrinsic("abs", value, LlvmType.I1.zero());
    }

    private Operand toDouble(Operand value) {
        return code.cast(
                "uitofp", value, LlvmType.named("double").times(value.type().lanes()));
    }

    private Operand low(Operand value) {
        return code.binary("and", value, 0xffff_ffffL);
    }

    private Operand high(Operand value) {
        return code.binary("lshr", value, Integer.SIZE);
    }
}
