package dev.heddle.ir.pass;

import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.ControlFlow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes one barrier of those that the lanes of a warp may reach by different paths, such as one on each side of a
 * branch. The lanes then meet there in lockstep and part again behind it, which spares the kernel {@link ScheduleLanes}.
 */
final class MergeBarriers {
    private MergeBarriers() {}

    /**
     * Needs what {@link LockstepHazards} needs. Returns whether it merged any; it then leaves variables to promote, and
     * maybe an irreducible graph.
     */
    static boolean run(Routine kernel, Machine machine) {
        Stretch.isolateBarriers(kernel);
        List<List<Block>> groups = Stretch.rivalEnds(
                LockstepHazards.endangered(kernel, machine),
                LockstepHazards.parted(kernel, machine),
                new ControlFlow(kernel));
        if (groups.isEmpty()) {
            return false;
        }
        // Values from before a barrier must become variables too, so the blocks are cut first.
        Map<Block, Block> continuations = new HashMap<>();
        groups.forEach(group -> group.forEach(block -> continuations.put(block, cutAtBarrier(block))));
        DemoteValues.run(kernel);
        groups.forEach(
                group -> merge(group, group.stream().map(continuations::get).toList()));
        return true;
    }

    /** Drops a block's barrier, and gives a new block with what followed it. */
    private static Block cutAtBarrier(Block block) {
        Block after = Splitting.before(block, instruction -> instruction.op() == Op.BARRIER);
        after.instructions().removeFirst();
        return after;
    }

    private static void merge(List<Block> barriers, List<Block> continuations) {
        Block common = new Block();
        Value origin = common.addParameter(Type.B32);
        for (int i = 0; i < barriers.size(); i++) {
            new Builder(barriers.get(i)).jump(common, Constant.b32(i));
        }
        Builder code = new Builder(common);
        // Nothing promises that all lanes come here together, so the analysis must prove it.
        ExpandBarriers.plainBarrier(code, false);
        code.switchOn(origin, continuations);
    }
}
