package dev.heddle.comgr;

import static dev.heddle.ir.llvm.LlvmType.I32;

import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.FloatMode.Rounding;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.gpucodegen.InlineAssembly;
import dev.heddle.gpucodegen.KernelWriter;
import dev.heddle.gpucodegen.Values;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Float arithmetic in the right mode. A kernel starts in the mode that suits it best, and the exceptions switch. */
final class AmdFloats {
    private final LlvmFunction code;
    private final Values values;
    private final Subnormals subnormals;
    private final boolean kernelFlushes;
    private final ModeSwitch modeSwitch;
    private final AmdApproximations approximations;

    AmdFloats(KernelWriter writer, AmdKernel kernel, Processor processor) {
        this.code = writer.code();
        this.values = writer.values();
        this.subnormals = new Subnormals(kernel.lowered().routine(), processor);
        this.kernelFlushes = kernel.flushes();
        this.modeSwitch = new ModeSwitch(code, processor, kernelFlushes);
        this.approximations = new AmdApproximations(code, kernelFlushes);
    }

    static boolean claims(Instruction instruction, boolean kernelFlushes) {
        boolean onHalves =
                !instruction.operands().isEmpty() && instruction.operand(0).type() == Type.B16;
        return switch (instruction.op()) {
            case FADD, FSUB, FMUL, FMA ->
                !onHalves || instruction.attribute(FloatMode.class).rounding() == Rounding.NEAREST;
            case FCONVERT, FROM_SIGNED, FROM_UNSIGNED -> ModeSwitch.canEnclose(instruction);
            case FROUND, FNEG, FABS, FMIN, FMAX, FCOMPARE -> onHalves;
            case FLUSH -> kernelFlushes && instruction.type() == Type.B32;
            case APPROX_RCP, APPROX_SQRT, APPROX_RSQRT, APPROX_EXP2, APPROX_LOG2, APPROX_SIN, APPROX_COS ->
                AmdApproximations.claims(instruction);
            default -> false;
        };
    }

    /** Whether an instruction's expansion is better left until its kernel's mode has been chosen. */
    static boolean awaitsMode(Instruction instruction) {
        return instruction.type() == Type.B32
                && switch (instruction.op()) {
                    case FLUSH -> true;
                    case FDIV -> instruction.attribute().equals(new FloatMode(Rounding.NEAREST, true));
                    default -> false;
                };
    }

    @Nullable
    Operand write(Instruction instruction) {
        return switch (instruction.op()) {
            case FADD, FSUB, FMUL, FMA, FCONVERT, FROM_SIGNED, FROM_UNSIGNED -> rounded(instruction);
            case FLUSH -> code.intrinsic("canonicalize", values.floating(instruction.operand(0)));
            case FSQRT ->
                instruction.type() == Type.B32
                        ? approximations.exactRoot(values.floating(instruction.operand(0)))
                        : null;
            case TO_SIGNED, TO_UNSIGNED -> instruction.type() == Type.B32 ? toInteger(instruction) : null;
            case APPROX_RCP, APPROX_SQRT, APPROX_RSQRT, APPROX_EXP2, APPROX_LOG2, APPROX_SIN, APPROX_COS ->
                approximations.write(instruction, values.floating(instruction.operand(0)));
            default -> null;
        };
    }

    /** A B32 sum that keeps subnormals. */
    Operand add(Operand a, Operand b) {
        return kernelFlushes ? modeSwitch.write(Op.FADD, Type.B32, FloatMode.IEEE, a, b) : code.binary("fadd", a, b);
    }

    /** Assembly that runs in the mode that keeps subnormals. */
    String keepingSubnormals(String assembly) {
        return modeSwitch.enclose(FloatMode.IEEE, assembly);
    }

    private Operand rounded(Instruction instruction) {
        Subnormals.Need need = subnormals.need(instruction);
        boolean flush = need == Subnormals.Need.NOTHING ? kernelFlushes : need == Subnormals.Need.FLUSH;
        Rounding rounding = instruction.attribute(FloatMode.class).rounding();
        List<Operand> operands = instruction.operands().stream().map(values::of).toList();
        if (rounding != Rounding.NEAREST || flush != kernelFlushes) {
            return modeSwitch.write(
                    instruction.op(),
                    instruction.type(),
                    new FloatMode(rounding, flush),
                    operands.toArray(Operand[]::new));
        }
        if (instruction.op() == Op.FCONVERT && instruction.type() == Type.B16) {
            // LLVM would merge this with a product before it into v_fma_mixlo_f16, which rounds once and not twice.
            operands = List.of(hide(code.asFloat(operands.getFirst())));
        }
        Operand result = new Arithmetic(code).apply(instruction, operands);
        if (need == Subnormals.Need.FLUSH) {
            // To LLVM flushing is optional, so that x * 1 may become x. This costs nothing where the operation stays.
            return code.intrinsic("canonicalize", result);
        }
        // In flush mode, v_fma_mix_f32 may lose a half that is subnormal.
        return kernelFlushes && instruction.op() == Op.FCONVERT && instruction.type() == Type.B32
                ? hide(result)
                : result;
    }

    /** The hardware saturates and gives 0 for a NaN, where LLVM's conversion is undefined. */
    private Operand toInteger(Instruction conversion) {
        Operand source = hide(values.floating(conversion.operand(0)));
        return code.emit(
                I32, "freeze " + code.cast(conversion.op() == Op.TO_SIGNED ? "fptosi" : "fptoui", source, I32));
    }

    /** The same value, of which the optimiser knows nothing. */
    private Operand hide(Operand value) {
        return InlineAssembly.pure(code, value.type(), "", "=v,0", value);
    }
}
