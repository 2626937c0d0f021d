package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.ControlFlow;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.pass.CloseLoops;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Runs each of the {@link ScalarRegions} for one lane after the other. The region becomes the body of a loop that admits
 * the first waiting lane, and takes its inputs from that lane, so shape analysis finds all of it uniform.
 */
final class ScalariseRegions {
    private ScalariseRegions() {}

    /** Takes a loop-closed routine whose entry is detached, and leaves one. Says whether anything has changed. */
    static boolean run(Routine routine, Shapes shapes) {
        List<ScalarRegions.Region> regions = ScalarRegions.find(shapes);
        for (ScalarRegions.Region region : regions) {
            scalarise(region.blocks(), shapes, new ControlFlow(routine));
        }
        if (!regions.isEmpty()) {
            CloseLoops.run(routine);
        }
        return !regions.isEmpty();
    }

    private static void scalarise(List<Block> region, Shapes shapes, ControlFlow flow) {
        Set<Block> inside = new HashSet<>(region);
        Block root = region.getFirst();

        Block gather = new Block();
        List<Parameter> arguments = root.parameters().stream()
                .map(p -> gather.addParameter(p.type()))
                .toList();
        for (ControlFlow.Incoming in : flow.incoming(root)) {
            if (!inside.contains(in.source())) {
                in.edge().retarget(gather);
            }
        }

        Block pick = new Block();
        Block admit = new Block();
        Builder code = new Builder(gather);
        code.jump(pick);
        code.moveTo(admit);
        Map<Value, Value> scalars = new HashMap<>();
        ScalarRegions.inputs(region, shapes).forEach(input -> scalars.put(input, code.apply(Op.FIRST_LANE, input)));
        code.jump(
                root,
                arguments.stream()
                        .map(value -> code.apply(Op.FIRST_LANE, value))
                        .toArray(Value[]::new));
        useScalars(region, scalars);

        Edge passOver = reroute(
                region.stream()
                        .flatMap(block -> block.edges().stream())
                        .filter(edge -> !inside.contains(edge.target()))
                        .toList(),
                pick);
        code.moveTo(pick);
        Value lane = code.lane();
        Value isFirst = code.compare(Op.EQ, lane, code.apply(Op.FIRST_LANE, lane));
        pick.terminate(new Terminator.Branch(isFirst, new Edge(admit), passOver));
    }

    /** Replaces the region's inputs, and the results of its instructions that differ by lane whatever they are given. */
    private static void useScalars(List<Block> region, Map<Value, Value> scalars) {
        Map<Value, Instruction> added = new HashMap<>();
        for (Block block : region) {
            for (Instruction instruction : block.instructions()) {
                if (differsByLane(instruction)) {
                    added.put(
                            instruction,
                            new Instruction(
                                    Op.FIRST_LANE,
                                    instruction.type(),
                                    Attribute.NONE,
                                    instruction.line(),
                                    instruction));
                }
            }
        }
        scalars.putAll(added);
        for (Block block : region) {
            block.mapUses(value -> scalars.getOrDefault(value, value));
            List<Instruction> old = List.copyOf(block.instructions());
            block.instructions().clear();
            for (Instruction instruction : old) {
                block.instructions().add(instruction);
                Optional.ofNullable(added.get(instruction)).ifPresent(block.instructions()::add);
            }
        }
    }

    private static boolean differsByLane(Instruction instruction) {
        return switch (instruction.op()) {
            case THREAD_INDEX, LANE, ATOMIC -> true;
            case TO_GENERIC -> instruction.attribute() == Space.LOCAL;
            case LOAD ->
                instruction.attribute() instanceof Access access
                        && access.space() == Space.LOCAL
                        && access.elements() == 1;
            default -> false;
        };
    }

    /**
     * Leads the region's exits through one block inside the new loop, which carries the arguments of all of them. Gives
     * the edge to it for lanes that have not had their turn.
     */
    private static Edge reroute(List<Edge> exits, Block pick) {
        Block latch = new Block();
        Parameter served = latch.addParameter(Type.B1);
        Parameter chosen = latch.addParameter(Type.B32);
        Map<Block, Block> relays = new LinkedHashMap<>();
        Map<Block, Integer> firstArgument = new HashMap<>();
        for (Edge exit : exits) {
            relays.computeIfAbsent(exit.target(), target -> {
                firstArgument.put(target, latch.parameters().size());
                Block relay = new Block();
                new Builder(relay)
                        .jump(
                                target,
                                target.parameters().stream()
                                        .map(p -> latch.addParameter(p.type()))
                                        .toArray(Value[]::new));
                return relay;
            });
        }
        List<Value> nothing = latch.parameters().stream()
                .<Value>map(p -> new Constant(p.type(), 0))
                .toList();
        List<Block> targets = List.copyOf(relays.keySet());
        for (Edge exit : exits) {
            List<Value> carried = new ArrayList<>(nothing);
            carried.set(0, Constant.TRUE);
            carried.set(1, Constant.b32(targets.indexOf(exit.target())));
            int first = Objects.requireNonNull(firstArgument.get(exit.target()));
            for (int i = 0; i < exit.arguments().size(); i++) {
                carried.set(first + i, exit.arguments().get(i));
            }
            // A block of its own, since both edges of a branch may leave the region.
            Block leave = new Block();
            leave.terminate(new Terminator.Jump(new Edge(latch, carried)));
            exit.retarget(leave);
            exit.arguments().clear();
        }
        Block dispatch = new Block();
        Builder code = new Builder(latch);
        code.branch(served, dispatch, pick);
        code.moveTo(dispatch);
        code.switchOn(chosen, List.copyOf(relays.values()));
        return new Edge(latch, nothing);
    }
}
