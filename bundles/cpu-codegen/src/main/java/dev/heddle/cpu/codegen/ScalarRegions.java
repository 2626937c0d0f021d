package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Loops;
import dev.heddle.ir.analysis.Shapes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the parts of a kernel that are faster a lane at a time: loops that do little but follow each lane's own
 * addresses, as in a sparse product or a tree search. As vector code they gather at every step, and run as long as the
 * slowest lane.
 */
final class ScalarRegions {
    /** Blocks that are entered at the first alone. */
    record Region(List<Block> blocks, long gain) {}

    // What running a lane at a time saves on one instruction, in cycles per warp.
    private static final int SCATTERED_ACCESS = 40;
    private static final int ARITHMETIC = -6;
    private static final int ARITHMETIC_WITH_IDLE_LANES = -3;
    private static final int WINDOW_ACCESS = -8;

    /** A lane on its own would stride through memory that the warp reads in order. */
    private static final int WINDOW_ACCESS_IN_LOOP = -400;

    /** For each vector that must be taken apart or put together at the region's edge. */
    private static final int CROSSING = -100;

    private static final int TRIPS = 16;
    private static final int MOST_INSTRUCTIONS = 600;

    private final Shapes shapes;

    private ScalarRegions(Shapes shapes) {
        this.shapes = shapes;
    }

    /** Regions that do not overlap. Those of {@link LastWords} are among them, and gain nothing. */
    static List<Region> find(Shapes shapes) {
        ScalarRegions finder = new ScalarRegions(shapes);
        List<Region> regions = new ArrayList<>();
        Set<Block> taken = new HashSet<>();
        for (List<Block> blocks : LastWords.find(shapes)) {
            regions.add(new Region(blocks, 0));
            taken.addAll(blocks);
        }
        for (Loops.Loop loop : shapes.loops().all()) {
            if (Collections.disjoint(taken, loop.blocks())) {
                finder.around(loop, taken).ifPresent(region -> {
                    regions.add(region);
                    taken.addAll(region.blocks());
                });
            }
        }
        return regions;
    }

    /** The loop, or the best of the dominator subtrees that hold it: one that takes in more has less to hand over. */
    private Optional<Region> around(Loops.Loop loop, Set<Block> taken) {
        if (!isEligible(loop.blocks(), ScalarRegions::standsAlone) || workGain(loop.blocks()) <= 0) {
            return Optional.empty();
        }
        List<Region> candidates = new ArrayList<>(List.of(region(loop.blocks())));
        for (Block root = loop.header();
                shapes.flow().position(root) > 0;
                root = shapes.flow().dominator(root)) {
            List<Block> subtree = subtree(root);
            if (!isEligible(subtree, ScalarRegions::standsAlone)
                    || !Collections.disjoint(taken, subtree)
                    || shapes.loops().left(root, loop.header()) != null) {
                break;
            }
            candidates.add(region(subtree));
        }
        return candidates.stream().filter(region -> region.gain() > 0).max(Comparator.comparingLong(Region::gain));
    }

    /** In preorder and without the exit; cut short if it is too large to be eligible. */
    private List<Block> subtree(Block root) {
        List<Block> blocks = new ArrayList<>();
        Deque<Block> unvisited = new ArrayDeque<>(List.of(root));
        while (!unvisited.isEmpty() && blocks.size() <= MOST_INSTRUCTIONS) {
            Block block = unvisited.pop();
            if (!(block.terminator() instanceof Terminator.Exit)) {
                blocks.add(block);
                shapes.flow().dominated(block).forEach(unvisited::push);
            }
        }
        return blocks;
    }

    static boolean isEligible(List<Block> blocks, Predicate<Instruction> isAllowed) {
        Set<Block> inside = new HashSet<>(blocks);
        return blocks.stream()
                        .flatMap(block -> block.edges().stream())
                        .anyMatch(edge -> !inside.contains(edge.target()))
                && blocks.stream()
                                .mapToInt(block -> 1 + block.instructions().size())
                                .sum()
                        <= MOST_INSTRUCTIONS
                && blocks.stream()
                        .flatMap(block -> block.instructions().stream())
                        .allMatch(isAllowed);
    }

    /** Whether an instruction neither involves other lanes nor stays a vector whatever its operands are. */
    private static boolean standsAlone(Instruction instruction) {
        return switch (instruction.op()) {
            case LOAD, STORE -> {
                Access access = instruction.attribute(Access.class);
                yield access.order() == Access.Order.WEAK && access.space() != Space.LOCAL;
            }
            case ATOMIC, FENCE -> true;
            default -> instruction.op().isPure() && instruction.attribute() != Space.LOCAL;
        };
    }

    private Region region(List<Block> blocks) {
        Set<Block> inside = new HashSet<>(blocks);
        long crossings = inputs(blocks, shapes).size();
        crossings += blocks.getFirst().parameters().stream()
                .filter(value -> !shapes.isUniform(value))
                .count();
        crossings += blocks.stream()
                .flatMap(block -> block.edges().stream())
                .filter(edge -> !inside.contains(edge.target()))
                .mapToInt(edge -> edge.arguments().size())
                .sum();
        return new Region(blocks, workGain(blocks) + crossings * CROSSING);
    }

    /** The values that blocks use but do not define, and that are not uniform. */
    static Set<Value> inputs(List<Block> blocks, Shapes shapes) {
        Set<Value> inputs = new LinkedHashSet<>();
        blocks.forEach(block -> block.forEachUse(inputs::add));
        for (Block block : blocks) {
            block.parameters().forEach(inputs::remove);
            block.instructions().forEach(inputs::remove);
        }
        inputs.removeIf(shapes::isUniform);
        return inputs;
    }

    private long workGain(List<Block> blocks) {
        Set<Block> inside = new HashSet<>(blocks);
        long gain = 0;
        for (Block block : blocks) {
            long trips = 1;
            boolean uneven = false;
            for (Loops.Loop loop = shapes.loops().innermost(block);
                    loop != null && inside.contains(loop.header());
                    loop = loop.parent()) {
                trips = Math.min(trips * TRIPS, Integer.MAX_VALUE);
                uneven |= loop.blocks().stream().anyMatch(shapes::diverges);
            }
            for (Instruction instruction : block.instructions()) {
                gain += trips * gain(instruction, trips > 1, uneven);
            }
        }
        return gain;
    }

    private int gain(Instruction instruction, boolean inLoop, boolean uneven) {
        if (instruction.op().kind() != Op.Kind.MEMORY) {
            return instruction.op() == Op.PART ? 0 : uneven ? ARITHMETIC_WITH_IDLE_LANES : ARITHMETIC;
        }
        Value address = instruction.operand(0);
        if (shapes.shape(address) instanceof Affine affine) {
            if (affine.flatRun() > 0 || instruction.op() == Op.ATOMIC) {
                return ARITHMETIC;
            }
            if (!Window.cover(instruction, affine).isEmpty()) {
                return inLoop ? WINDOW_ACCESS_IN_LOOP : WINDOW_ACCESS;
            }
        }
        if (instruction.op() == Op.ATOMIC) {
            return 0;
        }
        // A wide access costs little more than a narrow one, unless most lanes are idle.
        return SCATTERED_ACCESS * (uneven ? instruction.attribute(Access.class).elements() : 1);
    }
}
