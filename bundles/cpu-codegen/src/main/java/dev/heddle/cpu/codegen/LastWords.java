package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Terminator;
import dev.heddle.ir.analysis.ControlFlow;
import dev.heddle.ir.analysis.Shapes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the loops on the way to a trap, such as those that write a failed assertion's message. As vector code they would be
 * ten times as long as the rest of a small kernel.
 */
final class LastWords {
    private LastWords() {}

    /** Separate regions, each of which is entered at its first block alone. They leave out the traps, where lanes meet. */
    static List<List<Block>> find(Shapes shapes) {
        ControlFlow flow = shapes.flow();
        Set<Block> doomed = leadingTo(Terminator.Trap.class, flow);
        if (doomed.isEmpty()) {
            return List.of();
        }
        doomed.removeAll(leadingTo(Terminator.Exit.class, flow));
        doomed.remove(flow.blocks().getFirst());
        return flow.blocks().stream()
                .filter(block -> doomed.contains(block) && !doomed.contains(flow.dominator(block)))
                .map(root -> subtree(root, flow))
                .filter(region -> region.stream()
                        .allMatch(
                                block -> !isTrap(block) || block.instructions().isEmpty()))
                .map(region -> region.stream().filter(block -> !isTrap(block)).toList())
                .filter(region ->
                        region.stream().anyMatch(block -> shapes.loops().headedBy(block) != null))
                .filter(region -> ScalarRegions.isEligible(region, LastWords::needsNoOtherLane))
                .toList();
    }

    private static Set<Block> leadingTo(Class<? extends Terminator> end, ControlFlow flow) {
        List<Block> found = new ArrayList<>(flow.blocks());
        found.removeIf(block -> !end.isInstance(block.terminator()));
        Set<Block> seen = new HashSet<>(found);
        for (int next = 0; next < found.size(); next++) {
            flow.incoming(found.get(next)).stream()
                    .map(ControlFlow.Incoming::source)
                    .filter(seen::add)
                    .forEach(found::add);
        }
        return seen;
    }

    private static List<Block> subtree(Block root, ControlFlow flow) {
        List<Block> blocks = new ArrayList<>(List.of(root));
        for (int next = 0; next < blocks.size(); next++) {
            blocks.addAll(flow.dominated(blocks.get(next)));
        }
        return blocks;
    }

    private static boolean isTrap(Block block) {
        return block.terminator() instanceof Terminator.Trap;
    }

    private static boolean needsNoOtherLane(Instruction instruction) {
        return instruction.op().isPure() || instruction.op().kind() == Op.Kind.MEMORY || instruction.op() == Op.FENCE;
    }
}
