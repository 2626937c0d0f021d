package dev.heddle.cpu.codegen;

import dev.heddle.api.Status;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Schedule;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.llvm.Label;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;

/**
 * Writes the control flow of one warp, in the order of its {@link Schedule}.
 *
 * <p>Each step has a cell for the lanes that are parked there, and cells for its block's parameters. A branch deals its
 * lanes to the cells of its targets, and the warp goes on at the earliest step that may have any, passing over those
 * that have none. Where nothing is parked and the branch is uniform, that comes down to the branch itself.
 */
final class WarpControl {
    /** Writes what is in a block. */
    interface Body {
        void instruction(Instruction instruction, Mask mask);

        void trap(Status status);
    }

    /** A step's code starts at {@code check}, or at {@code body} if it is sure to have lanes. */
    private record Station(Label check, Label body, Cell lanes) {}

    private final LlvmFunction code;
    private final Shapes shapes;
    private final WarpValues values;
    private final LaneSets sets;
    private final Tuning tuning;
    private final Map<Schedule.Step, Station> stations = new HashMap<>();
    private final Map<Parameter, List<Cell>> parameters = new HashMap<>();
    private final Label end;

    WarpControl(LlvmFunction code, Shapes shapes, WarpValues values, LaneSets sets, Tuning tuning) {
        this.sets = sets;
        this.tuning = tuning;
        this.code = code;
        this.shapes = shapes;
        this.values = values;
        end = code.newLabel();
    }

    /** Writes the whole kernel for a warp with these lanes, and goes on behind it. */
    void write(Mask warp, Body body) {
        List<Schedule.Step> steps = shapes.schedule().steps();
        code.jump(station(steps.getFirst()).body());
        for (Schedule.Step step : steps) {
            Mask mask = enter(step, warp);
            if (step.endsLoop()) {
                Schedule.Step header = shapes.schedule().step(step.block());
                station(header).lanes().set(mask.bits());
                leave(step, List.of(header), true);
            } else {
                step.block().parameters().forEach(parameter -> read(parameter, mask));
                step.block().instructions().forEach(instruction -> body.instruction(instruction, mask));
                terminate(step, mask, body);
            }
        }
        code.begin(end);
    }

    private Mask enter(Schedule.Step step, Mask warp) {
        Station station = station(step);
        code.begin(station.check());
        if (step.parked().isEmpty()) {
            code.jump(station.body());
            code.begin(station.body());
            return warp;
        }
        Label empty = code.newLabel();
        code.branch(code.compare("ne", station.lanes().get(), 0), station.body(), empty);
        code.begin(empty);
        leave(step, List.of(), false);
        code.begin(station.body());
        return Mask.of(station.lanes().get());
    }

    private void terminate(Schedule.Step step, Mask mask, Body body) {
        switch (step.block().terminator()) {
            case Terminator.Jump(Edge edge) -> follow(step, edge, mask);
            case Terminator.Branch(Value condition, Edge ifTrue, Edge ifFalse)
            when shapes.diverges(step.block()) -> {
                Operand taken = code.binary("and", sets.of(condition), mask.bits());
                Operand others = code.binary("xor", mask.bits(), taken);
                leave(step, List.of(send(step, ifTrue, taken, false), send(step, ifFalse, others, false)), false);
            }
            case Terminator.Branch(Value condition, Edge ifTrue, Edge ifFalse) -> {
                Label taken = code.newLabel();
                Label other = code.newLabel();
                code.branch(values.scalar(condition), taken, other);
                code.begin(taken);
                follow(step, ifTrue, mask);
                code.begin(other);
                follow(step, ifFalse, mask);
            }
            case Terminator.Trap(Status status) -> body.trap(status);
            case Terminator.Exit _, Terminator.Return _ -> leave(step, List.of(), false);
        }
    }

    private void follow(Schedule.Step step, Edge edge, Mask mask) {
        leave(step, List.of(send(step, edge, mask.bits(), true)), true);
    }

    /** Parks some lanes, surely or perhaps none, at an edge's target. */
    private Schedule.Step send(Schedule.Step step, Edge edge, Operand lanes, boolean surely) {
        Schedule.Step target = shapes.schedule().target(step, edge);
        boolean joinsOthers = step.parked().contains(target);
        Cell parked = station(target).lanes();
        Operand present = joinsOthers ? parked.get() : LlvmType.I32.zero();
        parked.set(code.binary("or", present, lanes));
        Map<Cell, Operand> vectors = new LinkedHashMap<>();
        for (int i = 0; i < edge.arguments().size(); i++) {
            Parameter parameter = edge.target().parameters().get(i);
            Value argument = edge.arguments().get(i);
            List<Cell> cells = cells(parameter);
            if (isSet(parameter)) {
                Cell cell = cells.getFirst();
                Operand own = code.binary("and", sets.of(argument), lanes);
                cell.set(joinsOthers ? code.binary("or", own, code.binary("and", cell.get(), present)) : own);
            } else if (values.needsVector(parameter)) {
                vectors.put(cells.getFirst(), values.vector(argument));
            } else {
                int[] leaders = values.leadingLanes(parameter);
                for (int run = 0; run < leaders.length; run++) {
                    cells.get(run).set(values.lane(argument, leaders[run]));
                }
            }
        }
        if (joinsOthers && !vectors.isEmpty()) {
            blend(vectors, lanes, surely);
        } else {
            vectors.forEach(Cell::set);
        }
        return target;
    }

    /** Before AVX-512 a blend takes three instructions for each register, so it pays to see first whether one is needed. */
    private void blend(Map<Cell, Operand> vectors, Operand lanes, boolean surely) {
        Runnable some = () -> {
            Operand chosen = Mask.of(lanes).vector(code);
            vectors.forEach((cell, vector) -> cell.set(code.select(chosen, vector, cell.get())));
        };
        if (surely && !tuning.hasAvx512() && tuning.roomy()) {
            code.either(code.compare("eq", lanes, -1), 1, () -> vectors.forEach(Cell::set), some);
        } else {
            some.run();
        }
    }

    private boolean isSet(Parameter parameter) {
        return parameter.type() == Type.B1 && values.needsVector(parameter);
    }

    /** Goes on to the earliest step that may have lanes, having sent lanes to some targets, surely or perhaps. */
    private void leave(Schedule.Step step, List<Schedule.Step> targets, boolean surely) {
        SortedSet<Schedule.Step> occupied = step.occupiedAfter(targets);
        if (occupied.isEmpty()) {
            code.jump(end);
            return;
        }
        Schedule.Step next = occupied.first();
        for (Schedule.Step other : next.parked()) {
            if (!occupied.contains(other)) {
                station(other).lanes().set(LlvmType.I32.zero());
                other.block().parameters().forEach(parameter -> cells(parameter).forEach(Cell::forget));
            }
        }
        code.jump(
                surely && targets.contains(next)
                        ? station(next).body()
                        : station(next).check());
    }

    private void read(Parameter parameter, Mask mask) {
        List<Operand> held = cells(parameter).stream().map(Cell::get).toList();
        if (isSet(parameter)) {
            sets.define(parameter, held.getFirst());
            values.defineVector(parameter, Mask.of(held.getFirst()).vector(code), mask);
        } else if (values.needsVector(parameter)) {
            values.defineVector(parameter, held.getFirst(), mask);
        } else {
            values.defineLeaders(parameter, held);
        }
    }

    private List<Cell> cells(Parameter parameter) {
        LlvmType type = LlvmType.of(parameter.type());
        return parameters.computeIfAbsent(
                parameter,
                _ -> values.needsVector(parameter)
                        ? List.of(new Cell(code, isSet(parameter) ? LlvmType.I32 : type.times(Shape.LANES)))
                        : Arrays.stream(values.leadingLanes(parameter))
                                .mapToObj(_ -> new Cell(code, type))
                                .toList());
    }

    private Station station(Schedule.Step step) {
        return stations.computeIfAbsent(
                step, _ -> new Station(code.newLabel(), code.newLabel(), new Cell(code, LlvmType.I32)));
    }
}
