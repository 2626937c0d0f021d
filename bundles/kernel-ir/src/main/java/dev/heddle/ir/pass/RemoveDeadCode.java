package dev.heddle.ir.pass;

import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Removes the instructions and parameters that no effect and no branch depends on. */
final class RemoveDeadCode {
    private record Place(Block block, int index) {}

    private final Map<Block, List<Edge>> incoming = new HashMap<>();
    private final Map<Parameter, Place> places = new HashMap<>();
    private final Set<Value> live;
    private final Deque<Value> pending = new ArrayDeque<>();
    private final Consumer<Value> need = this::need;

    private RemoveDeadCode(List<Block> blocks) {
        live = HashSet.newHashSet(blocks.stream()
                .mapToInt(block ->
                        block.instructions().size() + block.parameters().size())
                .sum());
    }

    static void run(Routine routine) {
        List<Block> blocks = routine.blocks();
        RemoveDeadCode pass = new RemoveDeadCode(blocks);
        routine.entry().parameters().forEach(pass::need);
        blocks.forEach(pass::survey);
        pass.propagate();
        blocks.forEach(pass::sweep);
    }

    private void survey(Block block) {
        for (int i = 0; i < block.parameters().size(); i++) {
            places.put(block.parameters().get(i), new Place(block, i));
        }
        for (Instruction instruction : block.instructions()) {
            if (instruction.hasEffect()) {
                need(instruction);
            }
        }
        if (block.terminator() instanceof Terminator.Branch branch) {
            need(branch.condition());
        }
        for (Edge edge : block.edges()) {
            incoming.computeIfAbsent(edge.target(), _ -> new ArrayList<>()).add(edge);
        }
    }

    private void need(Value value) {
        if (!(value instanceof Constant) && live.add(value)) {
            pending.push(value);
        }
    }

    private void propagate() {
        while (!pending.isEmpty()) {
            Value value = pending.pop();
            if (value instanceof Instruction instruction) {
                instruction.operands().forEach(need);
            } else if (value instanceof Parameter parameter) {
                Place place = Objects.requireNonNull(places.get(parameter));
                for (Edge edge : incoming.getOrDefault(place.block(), List.of())) {
                    need(edge.arguments().get(place.index()));
                }
            }
        }
    }

    private void sweep(Block block) {
        block.instructions().removeIf(instruction -> !live.contains(instruction));
        List<Parameter> parameters = block.parameters();
        if (live.containsAll(parameters)) {
            return;
        }
        for (Edge edge : incoming.getOrDefault(block, List.of())) {
            List<Value> arguments = List.copyOf(edge.arguments());
            edge.arguments().clear();
            for (int i = 0; i < parameters.size(); i++) {
                if (live.contains(parameters.get(i))) {
                    edge.arguments().add(arguments.get(i));
                }
            }
        }
        parameters.removeIf(parameter -> !live.contains(parameter));
    }
}
