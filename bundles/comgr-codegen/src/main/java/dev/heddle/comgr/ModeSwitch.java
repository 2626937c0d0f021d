package dev.heddle.comgr;

import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.FloatMode.Rounding;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.gpucodegen.InlineAssembly;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;

/**
 * Operations whose float mode is not their kernel's. AMD's mode is a register of the wave, and LLVM moves and merges
 * arithmetic across writes to it, so the switch, the operation and the switch back are one piece of assembly.
 *
 * @param kernelFlushes whether the kernel's own mode flushes B32 subnormals; it always rounds to nearest
 */
record ModeSwitch(LlvmFunction code, Processor processor, boolean kernelFlushes) {
    /** Whether an instruction is a single one on AMD, so that a switch can enclose it. */
    static boolean canEnclose(Instruction instruction) {
        Type result = instruction.type();
        return switch (instruction.op()) {
            case FADD, FSUB, FMUL, FMA -> result != Type.B16;
            case FCONVERT -> EnumSet.of(result, instruction.operand(0).type()).equals(EnumSet.of(Type.B32, Type.B64));
            case FROM_SIGNED, FROM_UNSIGNED ->
                result == Type.B32 && instruction.operand(0).type() == Type.B32;
            default -> false;
        };
    }

    Operand write(Op op, Type type, FloatMode mode, Operand... operands) {
        LlvmType result = LlvmType.of(type).asFloat();
        String format = result.mangled();
        String operation = switch (op) {
            case FADD -> "v_add_" + format + " $0, $1, $2";
            case FSUB -> "v_add_" + format + " $0, $1, -$2";
            case FMUL -> "v_mul_" + format + " $0, $1, $2";
            case FMA -> "v_fma_" + format + " $0, $1, $2, $3";
            case FCONVERT ->
                "v_cvt_" + format + "_" + operands[0].type().asFloat().mangled() + " $0, $1";
            case FROM_SIGNED -> "v_cvt_f32_i32 $0, $1";
            case FROM_UNSIGNED -> "v_cvt_f32_u32 $0, $1";
            default -> throw new IllegalArgumentException(op + " is not one instruction");
        };
        return InlineAssembly.pure(
                code, result, enclose(mode, operation), "=v" + ",v".repeat(operands.length), operands);
    }

    String enclose(FloatMode mode, String assembly) {
        return String.join("\n\t", processor.isCdna() ? onCdna(mode, assembly) : onRdna(mode, assembly));
    }

    /** Two writes to the mode register must be two instructions apart, and LLVM sees no hazards in assembly. */
    private List<String> onCdna(FloatMode mode, String operation) {
        String set = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), ";
        int own = subnormalBits(mode.flush()) << 4 | roundingBits(mode.rounding());
        return List.of(set + own, "s_nop 0", operation, set + (subnormalBits(kernelFlushes) << 4), "s_nop 1");
    }

    private Deque<String> onRdna(FloatMode mode, String operation) {
        Deque<String> lines = new ArrayDeque<>(List.of(operation));
        if (mode.rounding() != Rounding.NEAREST) {
            lines.addFirst("s_round_mode " + roundingBits(mode.rounding()));
            lines.addLast("s_round_mode " + roundingBits(Rounding.NEAREST));
        }
        if (mode.flush() != kernelFlushes) {
            lines.addFirst("s_denorm_mode " + subnormalBits(mode.flush()));
            lines.addLast("s_denorm_mode " + subnormalBits(kernelFlushes));
        }
        if (processor.generation() == Processor.Generation.RDNA3) {
            // This generation does not wait by itself for an operand that a transcendental instruction is computing.
            lines.addFirst("s_waitcnt_depctr 0xfff");
        }
        return lines;
    }

    /** In both fields, the two low bits are for B32 and the two high ones for the other widths. */
    private static int roundingBits(Rounding rounding) {
        return switch (rounding) {
            case NEAREST -> 0b0000;
            case UP -> 0b0101;
            case DOWN -> 0b1010;
            case ZERO -> 0b1111;
        };
    }

    private static int subnormalBits(boolean flush) {
        return flush ? 0b1100 : 0b1111;
    }
}
