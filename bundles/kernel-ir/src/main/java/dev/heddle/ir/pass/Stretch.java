package dev.heddle.ir.pass;

import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Terminator;
import dev.heddle.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A part of a kernel that all lanes enter together, at one block. It lasts until they exit or, if it has an end, until
 * they all meet at that barrier; it then holds no other barrier.
 *
 * @param end a block whose only effect is the barrier
 */
record Stretch(Block start, @Nullable Block end) {
    /** Where the lanes were last together, and the barriers that they may come to next. */
    private record Span(Block start, List<Block> ends) {}

    /** Makes each barrier the last instruction and the only effect of its block, as the other methods need. */
    static void isolateBarriers(Routine kernel) {
        for (Block block : kernel.blocks()) {
            for (Splitting.Cut cut : Splitting.around(block, instruction -> instruction.op() == Op.BARRIER)) {
                Block barrier = cut.before();
                if (barrier.instructions().stream().anyMatch(Instruction::hasEffect)) {
                    barrier = new Block();
                    new Builder(cut.before()).jump(barrier);
                    new Builder(barrier).jump(cut.after());
                }
                barrier.instructions().add(cut.instruction());
            }
        }
    }

    /**
     * Separate stretches, as short as may be, that hold all the given blocks.
     *
     * @param parted the blocks that may run while other lanes are parked
     */
    static List<Stretch> covering(Set<Block> wanted, Set<Block> parted, ControlFlow flow) {
        List<Stretch> stretches = new ArrayList<>();
        Set<Block> covered = new HashSet<>();
        for (Block block : flow.blocks()) {
            if (wanted.contains(block) && !covered.contains(block)) {
                Span span = around(block, parted, flow);
                if (span == null || span.ends().size() > 1) {
                    return List.of(new Stretch(flow.blocks().getFirst(), null));
                }
                Stretch stretch = new Stretch(
                        span.start(), span.ends().isEmpty() ? null : span.ends().getFirst());
                Set<Block> blocks = stretch.blocks();
                stretches.removeIf(earlier -> blocks.contains(earlier.start()));
                stretches.add(stretch);
                covered.addAll(blocks);
            }
        }
        return stretches;
    }

    /** Separate groups of barriers, among which the lanes that were together before an endangered one may divide. */
    static List<List<Block>> rivalEnds(Set<Block> endangered, Set<Block> parted, ControlFlow flow) {
        List<List<Block>> groups = new ArrayList<>();
        Set<Block> grouped = new HashSet<>();
        for (Block block : flow.blocks()) {
            if (endangered.contains(block) && isBarrier(block) && !grouped.contains(block)) {
                Span span = around(flow.dominator(block), parted, flow);
                if (span != null && span.ends().size() > 1 && Collections.disjoint(grouped, span.ends())) {
                    groups.add(span.ends());
                    grouped.addAll(span.ends());
                }
            }
        }
        return groups;
    }

    /** The blocks from the start on, without the end and the exit. */
    Set<Block> blocks() {
        return reachable(start, block -> block == end);
    }

    private static @Nullable Span around(Block wanted, Set<Block> parted, ControlFlow flow) {
        for (Block start : dominatorsSinceBarrier(wanted, flow)) {
            if (parted.contains(start)) {
                continue;
            }
            Set<Block> blocks = reachable(start, Stretch::isBarrier);
            if (!blocks.contains(wanted)) {
                return null;
            }
            if (isOnlyEntry(start, blocks, flow)) {
                List<Block> ends = blocks.stream()
                        .flatMap(block -> block.edges().stream())
                        .map(Edge::target)
                        .filter(Stretch::isBarrier)
                        .distinct()
                        .toList();
                return new Span(start, ends);
            }
        }
        return null;
    }

    /** The block itself comes first. */
    private static List<Block> dominatorsSinceBarrier(Block block, ControlFlow flow) {
        List<Block> found = new ArrayList<>();
        for (Block above = block; !isBarrier(above); above = flow.dominator(above)) {
            found.add(above);
            if (flow.position(above) == 0) {
                break;
            }
        }
        return found;
    }

    private static boolean isOnlyEntry(Block start, Set<Block> blocks, ControlFlow flow) {
        return blocks.stream()
                .allMatch(block ->
                        (block.edges().isEmpty() && block.instructions().isEmpty())
                                || flow.incoming(block).stream()
                                        .allMatch(in -> blocks.contains(in.source()) != (block == start)));
    }

    private static Set<Block> reachable(Block start, Predicate<Block> isEnd) {
        Set<Block> found = new LinkedHashSet<>(List.of(start));
        Deque<Block> pending = new ArrayDeque<>(found);
        while (!pending.isEmpty()) {
            for (Edge edge : pending.pop().edges()) {
                Block next = edge.target();
                if (!isEnd.test(next) && !(next.terminator() instanceof Terminator.Exit) && found.add(next)) {
                    pending.push(next);
                }
            }
        }
        return found;
    }

    private static boolean isBarrier(Block block) {
        return block.instructions().stream().anyMatch(instruction -> instruction.op() == Op.BARRIER);
    }
}
