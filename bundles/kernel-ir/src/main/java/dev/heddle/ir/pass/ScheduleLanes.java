package dev.heddle.ir.pass;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.api.ir.Variable;
import dev.heddle.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets lanes in lockstep wait for each other. Each {@link Stretch} of the kernel that needs it is cut at every yield,
 * collective and barrier. Each lane keeps its own position, and a {@link Dispatcher} runs the segments.
 */
final class ScheduleLanes {
    private final Routine kernel;
    private final Map<Stretch, Dispatcher> dispatchers = new LinkedHashMap<>();
    // The instructions to cut at, and the marks that then stand for them.
    private final Map<Instruction, Dispatcher> sites = new HashMap<>();
    private final Map<Instruction, Dispatcher> marks = new HashMap<>();
    private final Map<Value, Integer> partCounts = new HashMap<>();

    private ScheduleLanes(Routine kernel) {
        this.kernel = kernel;
    }

    /** Needs what {@link LockstepHazards} needs. Leaves variables to promote, and maybe an irreducible graph. */
    static void run(Routine kernel, Machine machine) {
        Stretch.isolateBarriers(kernel);
        Set<Block> endangered = LockstepHazards.endangered(kernel, machine);
        Set<Block> parted = LockstepHazards.parted(kernel, machine);
        ScheduleLanes pass = new ScheduleLanes(kernel);
        Stretch.covering(endangered, parted, new ControlFlow(kernel)).forEach(pass::survey);
        Rewriter.rewrite(kernel, pass::mark);
        pass.cut();
    }

    private void survey(Stretch stretch) {
        Dispatcher dispatcher = new Dispatcher(Splitting.before(stretch.start(), ScheduleLanes::waits));
        dispatchers.put(stretch, dispatcher);
        stretch.blocks().forEach(block -> survey(block, dispatcher));
    }

    /** A collective among lanes that were active together since the last cut needs none. */
    private void survey(Block block, Dispatcher dispatcher) {
        Set<Value> together = new HashSet<>();
        for (Instruction instruction : block.instructions()) {
            if (instruction.op() == Op.PART) {
                int index = instruction.attribute(Attribute.Index.class).value();
                partCounts.merge(instruction.operand(0), Math.max(2, index + 1), Math::max);
            } else if (instruction.op() == Op.ACTIVE_LANES) {
                together.add(instruction);
            } else if (waits(instruction)
                    && !(isCollective(instruction) && together.contains(instruction.operand(0)))) {
                sites.put(instruction, dispatcher);
                together.clear();
            }
        }
    }

    private @Nullable List<Value> mark(Instruction instruction, Builder code) {
        Dispatcher dispatcher = sites.get(instruction);
        if (dispatcher == null) {
            return null;
        }
        List<Variable> results = List.of();
        if (instruction.op() == Op.BARRIER) {
            dispatcher.awaitBarrier(code);
        } else if (isCollective(instruction)) {
            results = dispatcher.join(instruction, partCounts.getOrDefault(instruction, 0), code);
        }
        marks.put(code.emit(Op.YIELD, Type.VOID, Access.Scope.BLOCK), dispatcher);
        return instruction.op() == Op.YIELD
                ? null
                : results.stream().map(code::read).toList();
    }

    private void cut() {
        List<Splitting.Cut> cuts = new ArrayList<>();
        kernel.blocks().forEach(block -> cuts.addAll(Splitting.around(block, marks::containsKey)));
        DemoteValues.run(kernel);
        Liveness liveness = new Liveness(new ControlFlow(kernel));
        Map<Block, List<Variable>> live =
                liveness.liveAt(cuts.stream().map(Splitting.Cut::after).toList());
        dispatchers.forEach((stretch, dispatcher) -> {
            Set<Block> blocks = stretch.blocks();
            blocks.remove(stretch.start());
            blocks.forEach(block -> block.edges().forEach(edge -> dispatcher.intercept(edge, stretch.end())));
            VariablePool holders = new VariablePool();
            for (Splitting.Cut cut : cuts) {
                if (marks.get(cut.instruction()) == dispatcher) {
                    // What the stretch does not write is the same at every cut, and keeps its shape if it is left
                    // alone.
                    List<Variable> carried = Objects.requireNonNull(live.get(cut.after())).stream()
                            .filter(variable -> !dispatcher.isResult(variable))
                            .filter(variable ->
                                    liveness.writers(variable).stream().anyMatch(blocks::contains))
                            .toList();
                    holders.carry(carried, cut);
                    dispatcher.suspend(new Builder(cut.before()), cut.after());
                }
            }
            dispatcher.build(new Builder(stretch.start()));
        });
    }

    private static boolean waits(Instruction instruction) {
        return isCollective(instruction) || instruction.op() == Op.BARRIER || instruction.op() == Op.YIELD;
    }

    private static boolean isCollective(Instruction instruction) {
        return instruction.op().kind() == Op.Kind.COLLECTIVE;
    }
}
