package dev.heddle.comgr;

import dev.heddle.api.ir.Atomic;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.expand.FlushedValues;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a kernel's instructions need done with B32 subnormals. AMD's flush mode treats them as PTX's {@code .ftz} does,
 * down to deciding on the result as rounded with an unbounded exponent.
 */
final class Subnormals {
    enum Need {
        NOTHING,
        FLUSH,
        KEEP
    }

    /** What {@link ViaDoubles} costs where doubles are slow, in mode switches. */
    private static final int SWITCHES_PER_WIDENING = 40;

    private final Processor processor;
    private final List<Instruction> instructions;
    private final Set<Value> neverSubnormal;

    Subnormals(Routine routine, Processor processor) {
        this.processor = processor;
        instructions = routine.instructions();
        neverSubnormal = FlushedValues.of(routine);
    }

    /** Whether the kernel should start in flush mode: most instructions want it, and the rest can switch out of it. */
    boolean favourFlushing() {
        Map<Need, List<Instruction>> byNeed = instructions.stream().collect(Collectors.groupingBy(this::need));
        List<Instruction> keeping = byNeed.getOrDefault(Need.KEEP, List.of());
        long widened = keeping.stream().filter(ViaDoubles::suits).count();
        return byNeed.getOrDefault(Need.FLUSH, List.of()).size() > keeping.size() + widened * SWITCHES_PER_WIDENING
                && keeping.stream().allMatch(each -> ModeSwitch.canEnclose(each) || ViaDoubles.suits(each));
    }

    Need need(Instruction instruction) {
        Type result = instruction.type();
        boolean isSensitive = switch (instruction.op()) {
            case FLUSH, FADD, FSUB, FMUL, FMA, FDIV -> result == Type.B32;
            // To or from a half, a B32 subnormal is as good as zero.
            case FCONVERT ->
                result == Type.B32
                        ? instruction.operand(0).type() == Type.B64
                        : result == Type.B64 && takesSubnormals(instruction);
            case FSQRT, FROUND, FMIN, FMAX, FCOMPARE -> takesSubnormals(instruction);
            // The hardware's instructions always flush, and the way around that needs subnormals kept.
            case APPROX_RCP, APPROX_SQRT, APPROX_RSQRT -> !flushes(instruction);
            case ATOMIC ->
                result == Type.B32
                        && instruction.attribute(Atomic.class).update() == Atomic.Update.FADD
                        && !FloatAtomics.isCandidate(instruction, processor);
            case MATRIX_PRODUCT ->
                processor.isCdna() && Mfma.followsFloatMode(instruction.attribute(MatrixProduct.class), processor);
            default -> false;
        };
        return !isSensitive ? Need.NOTHING : flushes(instruction) ? Need.FLUSH : Need.KEEP;
    }

    private static boolean flushes(Instruction instruction) {
        return instruction.op() == Op.FLUSH || (instruction.attribute() instanceof FloatMode mode && mode.flush());
    }

    private boolean takesSubnormals(Instruction instruction) {
        return instruction.operands().stream()
                .anyMatch(operand -> operand.type() == Type.B32
                        && !FlushedValues.isNormalConstant(operand)
                        && !neverSubnormal.contains(operand));
    }
}
