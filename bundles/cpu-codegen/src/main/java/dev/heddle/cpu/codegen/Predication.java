package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.ControlFlow;
import dev.heddle.ir.analysis.Shapes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Removes short branches from code that will run a lane at a time. Where lanes disagree, the processor guesses wrong
 * half the time, which costs more than doing both sides. The worst are the loops by which compilers finish an unrolled
 * one, in zero to three turns.
 */
final class Predication {
    private static final int MOST_TURNS = 3;
    private static final int MOST_INSTRUCTIONS = 48;
    private static final Set<Op> SLOW = EnumSet.of(Op.DIV_S, Op.DIV_U, Op.REM_S, Op.REM_U, Op.FDIV, Op.FSQRT);

    private Predication() {}

    /** Says whether anything has changed. The routine is then no longer loop-closed. */
    static boolean run(Routine routine, List<Block> blocks, Shapes shapes) {
        List<Block> divergent = blocks.stream().filter(shapes::diverges).toList();
        boolean changed = false;
        for (Block block : divergent) {
            changed |= unroll(block, shapes.flow());
        }
        for (boolean again = true; again; changed |= again) {
            ControlFlow flow = new ControlFlow(routine);
            again = flow.blocks().reversed().stream()
                    .filter(divergent::contains)
                    .anyMatch(block -> absorbSide(block, flow));
        }
        return changed;
    }

    /** Takes a loop of one block that counts some low bits down to 0. */
    private static boolean unroll(Block loop, ControlFlow flow) {
        if (!(loop.terminator() instanceof Terminator.Branch(Instruction test, Edge back, Edge exit))
                || !back.target().equals(loop)
                || flow.incoming(loop).size() != 2
                || test.op() != Op.NE
                || !test.operand(1).equals(Constant.b32(0))
                || !(test.operand(0) instanceof Instruction next)
                || !back.arguments().contains(next)
                || !canSpeculate(loop.instructions(), MOST_INSTRUCTIONS / MOST_TURNS)) {
            return false;
        }
        int counter = back.arguments().indexOf(next);
        Edge entry = flow.incoming(loop).stream()
                .map(ControlFlow.Incoming::edge)
                .filter(edge -> !edge.equals(back))
                .findAny()
                .orElseThrow();
        if (next.op() != Op.ADD
                || !next.operands().equals(List.of(loop.parameters().get(counter), Constant.b32(-1)))
                || !(entry.arguments().get(counter) instanceof Instruction turns)
                || turns.op() != Op.AND
                || !turns.operand(1).equals(Constant.b32(MOST_TURNS))
                || !isKnownNotZero(turns, loop, flow)) {
            return false;
        }
        List<Instruction> body = List.copyOf(loop.instructions());
        Builder code = new Builder(loop);
        Map<Value, Value> previous = Map.of();
        List<Value> results = exit.arguments();
        for (int turn = 1; turn < MOST_TURNS; turn++) {
            Map<Value, Value> copies = new HashMap<>();
            for (int i = 0; i < back.arguments().size(); i++) {
                Value argument = back.arguments().get(i);
                copies.put(loop.parameters().get(i), previous.getOrDefault(argument, argument));
            }
            Value runs = code.compare(Op.LT_U, Constant.b32(turn), turns);
            for (Instruction instruction : body) {
                Instruction copy = instruction.copy();
                copy.mapOperands(operand -> copies.getOrDefault(operand, operand));
                copies.put(instruction, copy);
                speculate(copy, runs, code);
            }
            List<Value> leaving = exit.arguments().stream()
                    .map(value -> copies.getOrDefault(value, value))
                    .toList();
            results = select(runs, leaving, results, code);
            previous = copies;
        }
        loop.terminate(new Terminator.Jump(new Edge(exit.target(), results)));
        return true;
    }

    /** Whether the way to a block leads past a test that a value is not 0. */
    private static boolean isKnownNotZero(Value value, Block block, ControlFlow flow) {
        Block below = block;
        while (flow.position(below) > 0 && !(flow.dominator(below).terminator() instanceof Terminator.Branch)) {
            below = flow.dominator(below);
        }
        Block guarded = below;
        return flow.position(guarded) > 0
                && flow.dominator(guarded).terminator()
                        instanceof Terminator.Branch(Instruction test, Edge _, Edge otherwise)
                && test.op() == Op.EQ
                && test.operands().equals(List.of(value, Constant.b32(0)))
                && flow.incoming(guarded).stream()
                        .allMatch(in -> in.edge().equals(otherwise) || flow.dominates(guarded, in.source()));
    }

    /** Takes a branch of which one side runs straight to the other's target. */
    private static boolean absorbSide(Block block, ControlFlow flow) {
        if (!(block.terminator() instanceof Terminator.Branch(Value condition, Edge ifTrue, Edge ifFalse))) {
            return false;
        }
        for (Edge side : List.of(ifTrue, ifFalse)) {
            Edge direct = side.equals(ifTrue) ? ifFalse : ifTrue;
            Map<Value, Value> arguments = new HashMap<>();
            List<Instruction> skipped = new ArrayList<>();
            Edge edge = side;
            while (flow.incoming(edge.target()).size() == 1
                    && edge.target().terminator() instanceof Terminator.Jump(Edge next)) {
                for (int i = 0; i < edge.arguments().size(); i++) {
                    Value argument = edge.arguments().get(i);
                    arguments.put(edge.target().parameters().get(i), arguments.getOrDefault(argument, argument));
                }
                skipped.addAll(edge.target().instructions());
                edge = next;
            }
            if (edge.target().equals(direct.target()) && canSpeculate(skipped, MOST_INSTRUCTIONS)) {
                Builder code = new Builder(block);
                Value runs = side.equals(ifTrue) ? condition : code.not(condition);
                UnaryOperator<Value> passed = value -> arguments.getOrDefault(value, value);
                for (Instruction instruction : skipped) {
                    instruction.mapOperands(passed);
                    speculate(instruction, runs, code);
                }
                List<Value> results =
                        select(runs, edge.arguments().stream().map(passed).toList(), direct.arguments(), code);
                block.terminate(new Terminator.Jump(new Edge(direct.target(), results)));
                return true;
            }
        }
        return false;
    }

    private static boolean canSpeculate(List<Instruction> instructions, int most) {
        return instructions.size() <= most
                && instructions.stream()
                        .allMatch(instruction -> instruction.op() == Op.LOAD
                                ? !instruction.hasEffect()
                                        && instruction.attribute(Access.class).space() != Space.LOCAL
                                : instruction.op().isPure() && !SLOW.contains(instruction.op()));
    }

    /** A load that should not run reads the start of its space, or of the arguments. */
    private static void speculate(Instruction instruction, Value runs, Builder code) {
        if (instruction.op() == Op.LOAD) {
            Value address = instruction.operand(0);
            Value harmless = address.type() == Type.B64
                    ? code.emit(Op.TO_GENERIC, Type.B64, Space.ARGUMENTS, Constant.b32(0))
                    : Constant.b32(0);
            Value chosen = code.select(runs, address, harmless);
            instruction.mapOperands(_ -> chosen);
        }
        code.block().instructions().add(instruction);
    }

    private static List<Value> select(Value condition, List<Value> ifTrue, List<Value> ifFalse, Builder code) {
        return IntStream.range(0, ifTrue.size())
                .mapToObj(i -> code.select(condition, ifTrue.get(i), ifFalse.get(i)))
                .toList();
    }
}
