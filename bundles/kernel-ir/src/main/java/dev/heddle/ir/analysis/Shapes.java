package dev.heddle.ir.analysis;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Shape analysis: how each value differs between the active lanes of a warp, and where lanes part and meet. The
 * routine must be reducible and loop-closed.
 *
 * <p>The two questions feed each other. A branch on a value that is not uniform parks lanes, and a parameter of a block
 * that lanes reach at different times is not uniform.
 */
public final class Shapes {
    private final ControlFlow flow;
    private final Loops loops;
    private final Schedule schedule;
    private final Map<Value, Shape> shapes = new HashMap<>();
    private final Set<Block> joins = new HashSet<>();
    private final Set<Block> divergent = new HashSet<>();

    private Shapes(Routine routine) {
        flow = new ControlFlow(routine);
        loops = new Loops(flow);
        schedule = new Schedule(flow, loops);
    }

    public static Shapes of(Routine routine, BlockShape block) {
        return of(routine, block, (_, _) -> false);
    }

    /** The same for two warps in lockstep, in which only the uniform shapes have a meaning. */
    public static Shapes ofPairs(Routine routine) {
        return of(routine, new BlockShape.Any(), (instruction, soFar) -> switch (instruction.op()) {
            case THREAD_INDEX, LANE, ACTIVE_LANES, FIRST_LANE -> true;
            // Libraries such as CUTLASS broadcast their loops' bounds, to tell NVIDIA's compiler that they are uniform.
            case SHUFFLE -> !soFar.isUniform(instruction.operand(1));
            default -> instruction.op().kind() == Op.Kind.COLLECTIVE;
        });
    }

    /** The same as if a whole block ran in lockstep. Its warps read memory and clocks at different times. */
    public static Shapes ofBlock(Routine routine) {
        return of(routine, new BlockShape.Any(), (instruction, _) -> switch (instruction.op()) {
            case THREAD_INDEX, LANE -> true;
            case LOAD -> !instruction.attribute(Access.class).invariant();
            default ->
                instruction.op().kind() == Op.Kind.COLLECTIVE
                        || instruction.op().kind() == Op.Kind.OBSERVATION;
        });
    }

    private static Shapes of(Routine routine, BlockShape block, BiPredicate<Instruction, Shapes> isVarying) {
        Shapes analysis = new Shapes(routine);
        ShapeRules rules = new ShapeRules(block, analysis::shape);
        boolean again = true;
        while (again) {
            again = false;
            for (Schedule.Step step : analysis.schedule.steps()) {
                step.send(List.of()); // The warp passes over a step that has no lanes.
                if (step.endsLoop()) {
                    again |= step.send(List.of(analysis.schedule.step(step.block())));
                    again |= analysis.updateParameters(step.block());
                } else {
                    analysis.visit(
                            step,
                            instruction ->
                                    isVarying.test(instruction, analysis) ? Shape.VARYING : rules.of(instruction));
                }
            }
        }
        return analysis;
    }

    public ControlFlow flow() {
        return flow;
    }

    public Loops loops() {
        return loops;
    }

    public Schedule schedule() {
        return schedule;
    }

    public Shape shape(Value value) {
        return value instanceof Constant constant
                ? shapes.computeIfAbsent(value, _ -> Affine.known(_ -> constant.signed()))
                : shapes.getOrDefault(value, Shape.VARYING);
    }

    public boolean isUniform(Value value) {
        return shape(value).isUniform();
    }

    /** Whether lanes that leave a block together may take different edges. */
    public boolean diverges(Block block) {
        return divergent.contains(block);
    }

    /** Whether the lanes that run a block together may have come along different edges or at different times. */
    public boolean isJoin(Block block) {
        return joins.contains(block);
    }

    /**
     * The blocks at which other lanes of the warp may be parked while this one runs. A loop's header stands for lanes
     * that wait for the next iteration.
     */
    public Set<Block> waitingAt(Block block) {
        Set<Block> waiting = new LinkedHashSet<>();
        schedule.step(block).parked().forEach(step -> waiting.add(step.block()));
        return waiting;
    }

    private void visit(Schedule.Step step, Function<Instruction, Shape> rules) {
        Block block = step.block();
        updateParameters(block);
        for (Instruction instruction : block.instructions()) {
            shapes.put(instruction, rules.apply(instruction));
        }
        if (block.terminator() instanceof Terminator.Branch branch && !isUniform(branch.condition())) {
            divergent.add(block);
        }
        List<Schedule.Step> targets = new ArrayList<>();
        for (Edge edge : block.edges()) {
            Schedule.Step target = schedule.target(step, edge);
            if (step.parked().contains(target) || (diverges(block) && targets.contains(target))) {
                joins.add(edge.target());
            }
            targets.add(target);
        }
        if (diverges(block)) {
            step.send(targets);
        } else {
            targets.forEach(target -> step.send(List.of(target)));
        }
    }

    /** Lowers each parameter's shape to one that holds for all arguments seen so far, and says whether any changed. */
    private boolean updateParameters(Block block) {
        boolean changed = false;
        for (int i = 0; i < block.parameters().size(); i++) {
            Parameter parameter = block.parameters().get(i);
            Shape before = shapes.get(parameter);
            Shape shape = before;
            for (ControlFlow.Incoming in : flow.incoming(block)) {
                Value argument = in.edge().arguments().get(i);
                if (argument instanceof Constant || shapes.containsKey(argument)) {
                    shape = shape == null ? shape(argument) : meet(shape, shape(argument), parameter.type());
                }
            }
            if (shape instanceof Affine affine && isJoin(block)) {
                shape = parameter.type().bits() >= 32 ? affine.expected() : Shape.VARYING;
            }
            shapes.put(parameter, shape == null ? Shape.VARYING : shape);
            changed |= !shape(parameter).equals(before);
        }
        return changed;
    }

    private static Shape meet(Shape a, Shape b, Type type) {
        return a instanceof Affine first && b instanceof Affine second
                ? first.meet(second, type, Shape.LANES)
                : Shape.VARYING;
    }
}
