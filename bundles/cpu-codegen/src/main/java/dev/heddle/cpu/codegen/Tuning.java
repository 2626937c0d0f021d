package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import java.util.List;

/**
 * What the choices between equivalent code go by.
 *
 * @param size the kernel's length, in instructions and branch arguments of the kernel IR
 * @param effort draft, compact or full
 */
record Tuning(CpuLevel level, int size, Target.Effort effort) {
    private static final int MOST_SHORT_SIZE = 1500;
    private static final int CHARACTERS_PER_INSTRUCTION = 350;
    private static final int MATRIX_PRODUCT_SIZE = 40;

    /** Drafts and other code cannot share an object, so one long kernel makes drafts of all. */
    static Target.Effort effortFor(List<Routine> kernels, Target.Effort asked) {
        if (asked != Target.Effort.PROMPT && asked != Target.Effort.CHECKED) {
            return asked;
        }
        return kernels.stream().allMatch(kernel -> isShort(sizeOf(kernel))) ? Target.Effort.FULL : Target.Effort.DRAFT;
    }

    static boolean isShort(int size) {
        return size <= MOST_SHORT_SIZE;
    }

    /**
     * The size of an ordinary kernel that takes as long to optimise as so much LLVM text. One that is full of scattered
     * accesses comes to several times the usual text.
     */
    static int sizeOfText(int characters) {
        return characters / CHARACTERS_PER_INSTRUCTION;
    }

    static int sizeOf(Routine routine) {
        return routine.countArguments()
                + routine.instructions().stream()
                        .mapToInt(instruction -> instruction.op() == Op.MATRIX_PRODUCT ? MATRIX_PRODUCT_SIZE : 1)
                        .sum();
    }

    /** Whether faster but longer code is worth its compile time. */
    boolean roomy() {
        return effort == Target.Effort.FULL && isShort(size);
    }

    boolean draft() {
        return effort == Target.Effort.DRAFT;
    }

    /** For code that is written once, however long the kernel is. */
    Tuning forSubroutine() {
        return new Tuning(level, 0, Target.Effort.FULL);
    }

    boolean hasAvx512() {
        return level.includes(CpuLevel.AVX512);
    }
}
