package dev.heddle.comgr;

import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.pass.Rewriter;
import java.util.List;

/** Drops shuffles of values that are the same in a whole wave, since LLVM takes any shuffle's result to vary. */
final class UniformShuffles {
    private UniformShuffles() {}

    /** Needs what {@link Shapes} needs. */
    static void drop(Routine routine) {
        if (routine.instructions().stream().anyMatch(instruction -> instruction.op() == Op.SHUFFLE)) {
            Shapes shapes = Shapes.ofPairs(routine);
            Rewriter.rewrite(
                    routine,
                    (instruction, _) -> instruction.op() == Op.SHUFFLE && shapes.isUniform(instruction)
                            ? List.of(instruction.operand(1))
                            : null);
        }
    }
}
