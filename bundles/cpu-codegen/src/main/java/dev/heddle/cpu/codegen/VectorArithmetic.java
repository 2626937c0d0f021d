package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** {@link Arithmetic}, but for what x86 does better, or must do differently. Works on vectors and scalars. */
final class VectorArithmetic {
    private static final Set<Op> ROUNDED = EnumSet.of(Op.FADD, Op.FSUB, Op.FMUL, Op.FMA, Op.FDIV, Op.FSQRT);

    private final LlvmFunction code;
    private final Arithmetic common;
    private final CpuLevel level;

    VectorArithmetic(LlvmFunction code, CpuLevel level) {
        this.code = code;
        common = new Arithmetic(code);
        this.level = level;
    }

    /** Whether there is code here that beats an instruction's portable expansion, and gives the same bits. */
    static boolean replacesExpansion(Instruction instruction, CpuLevel level, boolean mayFlush) {
        if (isDirected(instruction)) {
            return level.includes(CpuLevel.AVX512) && (mayFlush || !FlushMode.flushes(instruction));
        }
        return (mayFlush && isFlushed(instruction)) || instruction.op() == Op.DOT4;
    }

    Operand apply(Instruction instruction, List<Operand> operands) {
        if (isDirected(instruction)) {
            return directed(instruction, operands.stream().map(code::asFloat).toList());
        }
        if (isFlushed(instruction)) {
            return common.apply(
                    instruction,
                    operands.stream()
                            .map(code::asFloat)
                            .map(operand -> code.intrinsic("arithmetic.fence", operand))
                            .toList());
        }
        Operand a = operands.getFirst();
        Operand b = operands.getLast();
        return switch (instruction.op()) {
            case DOT4 -> {
                Attribute.Signs signs = instruction.attribute(Attribute.Signs.class);
                yield new ByteProducts(code, level, signs.first(), signs.second())
                        .dot(code.asInteger(a), code.asInteger(operands.get(1)), code.asInteger(b));
            }

            case FMIN, FMAX -> extreme(instruction.op() == Op.FMIN, code.asFloat(a), code.asFloat(b));
            case DIV_U, DIV_S, REM_U, REM_S ->
                dividesByDoubles(a.type(), instruction.operand(1))
                        ? new VectorDivision(code).divide(instruction.op(), code.asInteger(a), code.asInteger(b))
                        : common.apply(instruction, operands);
            case MUL_HIGH_U, MUL_HIGH_S ->
                a.type().isVector() && a.type().bits() == Long.SIZE
                        ? new VectorDivision(code)
                                .multiplyHigh(instruction.op() == Op.MUL_HIGH_S, code.asInteger(a), code.asInteger(b))
                        : common.apply(instruction, operands);
            case SELECT ->
                operands.get(1).type().isVector()
                        ? common.apply(instruction, operands)
                        : branchless(a, operands.get(1), b);
            default -> common.apply(instruction, operands);
        };
    }

    /** LLVM would turn some selections into branches, though a GPU's compiler has seen no reason to expect either side. */
    private Operand branchless(Operand condition, Operand ifTrue, Operand ifFalse) {
        LlvmType type = ifTrue.type();
        if (type.isFloat() && type.bits() >= 32 && !level.includes(CpuLevel.AVX512)) {
            // There is no conditional move of floats, and LLVM sees through a blend whose mask it knows.
            LlvmType bits = type.asInteger();
            Operand mask = code.invoke(bits, "asm \"\", \"=r,0\"", code.cast("sext", condition, bits));
            String name = type.bits() == 32 ? "llvm.x86.sse41.blendvps" : "llvm.x86.sse41.blendvpd";
            List<Operand> operands = List.of(code.asFloat(ifFalse), ifTrue, code.asFloat(mask));
            return Vectors.byRegister(
                    code,
                    128 / type.bits(),
                    operands,
                    registers -> code.call(registers.getFirst().type(), name, registers.toArray(Operand[]::new)));
        }
        return code.emit(
                ifTrue.type(),
                "select " + condition + ", " + ifTrue + ", " + code.bitcast(ifFalse, ifTrue.type())
                        + ", !unpredictable " + code.module().metadata("!{}"));
    }

    static boolean isDirected(Instruction instruction) {
        return ROUNDED.contains(instruction.op())
                && instruction.type() != Type.B16
                && instruction.attribute(FloatMode.class).rounding() != FloatMode.Rounding.NEAREST
                && (instruction.type() == Type.B32 || !FlushMode.flushes(instruction));
    }

    private static boolean isFlushed(Instruction instruction) {
        return ROUNDED.contains(instruction.op()) && instruction.type() == Type.B32 && FlushMode.flushes(instruction);
    }

    /** AVX-512 takes the rounding from the instruction, but only on whole registers. */
    private Operand directed(Instruction instruction, List<Operand> operands) {
        LlvmType type = operands.getFirst().type();
        int width = 512 / type.bits();
        String stem = instruction.op() == Op.FMA
                ? "vfmadd"
                : instruction.op().name().substring(1).toLowerCase(Locale.ROOT);
        String name = "llvm.x86.avx512." + stem + (type.bits() == 32 ? ".ps.512" : ".pd.512");
        int control = switch (instruction.attribute(FloatMode.class).rounding()) {
            case NEAREST -> 8;
            case DOWN -> 9;
            case UP -> 10;
            case ZERO -> 11;
        };
        return Vectors.byRegister(code, width, operands, registers -> {
            List<Operand> arguments = new ArrayList<>(registers);
            arguments.add(LlvmType.I32.constant(control));
            return code.call(type.times(width), name, arguments.toArray(Operand[]::new));
        });
    }

    /** x86's own minimum and maximum give the second operand for a NaN, and for zeros of either sign. */
    private Operand extreme(boolean least, Operand a, Operand b) {
        Operand plain = code.select(code.compare(least ? "olt" : "ogt", a, b), a, b);
        Operand number = code.select(code.compare("uno", b, b), a, plain);
        Operand signs = code.binary(least ? "or" : "and", code.asInteger(a), code.asInteger(b));
        return code.select(code.compare("oeq", a, b), code.asFloat(signs), number);
    }

    /** LLVM multiplies in place of dividing by a constant, but with 64 bits it does so a lane at a time. */
    private boolean dividesByDoubles(LlvmType type, Value divisor) {
        if (type.bits() <= Integer.SIZE) {
            return type.isVector() && !(divisor instanceof Constant);
        }
        return type.isVector()
                && level.includes(CpuLevel.AVX512)
                && !(divisor instanceof Constant constant && Long.bitCount(constant.bits()) == 1);
    }
}
