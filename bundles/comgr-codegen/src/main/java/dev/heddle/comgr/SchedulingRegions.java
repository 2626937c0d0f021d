package dev.heddle.comgr;

import dev.heddle.api.ir.Instruction;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;

/**
 * Bounds the runs of instructions that LLVM schedules at once, because its time grows with the square of their length.
 * A region is still far longer than any latency that the order of instructions could hide.
 */
final class SchedulingRegions {
    private static final int MOST_INSTRUCTIONS = 400;

    /** Most of a product's instructions move its operands between lanes. */
    private static final int INSTRUCTIONS_PER_PRODUCT = 24;

    private final LlvmFunction code;
    private int length;

    SchedulingRegions(LlvmFunction code) {
        this.code = code;
    }

    void begin() {
        length = 0;
    }

    /** Ends the region before this instruction if it is full. */
    void admit(Instruction instruction) {
        if (length >= MOST_INSTRUCTIONS) {
            code.call(LlvmType.VOID, "llvm.amdgcn.sched.barrier", LlvmType.I32.zero());
            begin();
        }
        length += switch (instruction.op()) {
            case MATRIX_PRODUCT -> INSTRUCTIONS_PER_PRODUCT;
            case PART, TRUNCATE, ZERO_EXTEND -> 0;
            default -> 1;
        };
    }
}
