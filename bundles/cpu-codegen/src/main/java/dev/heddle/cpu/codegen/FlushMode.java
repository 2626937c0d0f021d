package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.ir.Atomic;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.FloatComparison;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.expand.FlushedValues;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Runs a kernel with x86's flush-to-zero and denormals-are-zero flags, which together are exactly PTX's {@code .ftz}.
 * That makes the arithmetic of fast-math programs one instruction instead of eleven. The flags affect doubles too, and
 * are slow to change, so a kernel has them throughout or not at all.
 *
 * <p>LLVM would turn {@code x * 1} into an unflushed {@code x}, so {@link VectorArithmetic} hides from it the
 * operands of what flushes.
 */
final class FlushMode {
    private static final int FLAGS = 0x8040;

    private FlushMode() {}

    /** Says whether a kernel, as the frontend made it, is to run under the flags, and if so readies it for them. */
    static boolean adopt(Routine kernel, CpuLevel level) {
        List<Instruction> instructions = kernel.instructions();
        if (instructions.stream().noneMatch(FlushMode::flushes) || !suits(kernel, level, new HashSet<>())) {
            return false;
        }
        for (Instruction instruction : instructions) {
            if (instruction.op() == Op.FCOMPARE && instruction.operand(0).type() == Type.B32) {
                instruction.mapOperands(operand ->
                        operand instanceof Instruction flush && flush.op() == Op.FLUSH ? flush.operand(0) : operand);
            }
        }
        return true;
    }

    /** Whether nothing in a routine or in what it calls needs subnormals kept. Before AVX-512, directed rounding does. */
    private static boolean suits(Routine routine, CpuLevel level, Set<Routine> seen) {
        if (!seen.add(routine)) {
            return true;
        }
        Set<Value> flushed = FlushedValues.of(routine);
        return routine.instructions().stream()
                .allMatch(instruction -> instruction.attribute() instanceof Routine callee
                        ? suits(callee, level, seen)
                        : !needsSubnormals(instruction, flushed)
                                && (level.includes(CpuLevel.AVX512) || !VectorArithmetic.isDirected(instruction)));
    }

    private static boolean needsSubnormals(Instruction instruction, Set<Value> flushed) {
        Type result = instruction.type();
        return switch (instruction.op()) {
            case FADD, FSUB, FMUL, FMA, FDIV -> result == Type.B64 || (result == Type.B32 && !flushes(instruction));
            case FCONVERT ->
                result == Type.B64
                        || instruction.operand(0).type() == Type.B64
                        || (!instruction.attribute().equals(FloatMode.IEEE) && takesSubnormals(instruction, flushed));
            case FCOMPARE -> !ignoresTinyValues(instruction) && takesSubnormals(instruction, flushed);
            case FSQRT, FROUND, FMIN, FMAX, SATURATE -> takesSubnormals(instruction, flushed);
            case APPROX_RCP, APPROX_SQRT, APPROX_RSQRT, APPROX_EXP2, APPROX_LOG2, APPROX_SIN, APPROX_COS, APPROX_TANH ->
                !flushes(instruction);
            case ATOMIC -> {
                Atomic atomic = instruction.attribute(Atomic.class);
                yield atomic.update() == Atomic.Update.FADD
                        && (result == Type.B64 || (result == Type.B32 && atomic.space() != Space.GLOBAL));
            }
            // PTX leaves open what the other products do with subnormals.
            case MATRIX_PRODUCT -> instruction.attribute(MatrixProduct.class).a() == MatrixProduct.Element.F64;
            default -> false;
        };
    }

    private static boolean ignoresTinyValues(Instruction comparison) {
        return comparison.attribute() == FloatComparison.UNO
                || comparison.attribute() == FloatComparison.ORD
                || (comparison.operand(1) instanceof Constant bound
                        && FlushedValues.isNormalConstant(bound)
                        && bound.type().unsigned(bound.bits() << 1) != 0);
    }

    /** Halves are worked on as B32 floats, where none is subnormal. */
    private static boolean takesSubnormals(Instruction instruction, Set<Value> flushed) {
        return instruction.operands().stream()
                .anyMatch(operand -> operand.type() != Type.B16
                        && !(operand.type() == Type.B32 && flushes(instruction))
                        && !FlushedValues.isNormalConstant(operand)
                        && !flushed.contains(operand));
    }

    static boolean flushes(Instruction instruction) {
        return instruction.attribute() instanceof FloatMode mode && mode.flush();
    }

    /** Writes code that runs under the flags. */
    static Operand around(LlvmFunction code, Supplier<Operand> run) {
        Operand register = code.alloca(LlvmType.I32, Integer.BYTES);
        code.call(LlvmType.VOID, "llvm.x86.sse.stmxcsr", register);
        Operand before = code.load(LlvmType.I32, register, Integer.BYTES);
        set(code, register, code.binary("or", before, FLAGS));
        Operand result = run.get();
        set(code, register, before);
        return result;
    }

    private static void set(LlvmFunction code, Operand register, Operand flags) {
        code.store(flags, register, Integer.BYTES);
        code.call(LlvmType.VOID, "llvm.x86.sse.ldmxcsr", register);
    }
}
