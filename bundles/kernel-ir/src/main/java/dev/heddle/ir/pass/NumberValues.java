package dev.heddle.ir.pass;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.ControlFlow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One sweep that applies {@link Algebra}, computes equal values once, follows constant branches and sees through
 * parameters that have only one value. What it replaces is left for {@link RemoveDeadCode}.
 */
final class NumberValues {
    /** An instruction as a key: equal to those that compute the same. */
    private static final class Expression {
        private final Instruction instruction;
        private final int hash;

        Expression(Instruction instruction) {
            this.instruction = instruction;
            int sum = instruction.op().name().hashCode();
            for (int i = 0; i < instruction.operands().size(); i++) {
                sum = 31 * sum + instruction.operand(i).hashCode();
            }
            // Operands tell most instructions apart, and hashing an attribute is slow.
            hash = instruction.operands().isEmpty()
                    ? sum + instruction.attribute().hashCode()
                    : sum;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Expression that
                    && instruction.op() == that.instruction.op()
                    && instruction.type() == that.instruction.type()
                    && instruction.attribute().equals(that.instruction.attribute())
                    && instruction.operands().equals(that.instruction.operands());
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private record Known(Instruction instruction, Block block) {}

    private final ControlFlow flow;
    private final Map<Expression, Known> known;
    private final Map<Block, List<Edge>> takenEdges = new HashMap<>();
    private final Substitution substitution = new Substitution();
    private final Algebra algebra = new Algebra(this::add);
    private Block block;
    private boolean changedLoop;

    private NumberValues(Routine routine) {
        flow = new ControlFlow(routine);
        known = HashMap.newHashMap(flow.blocks().stream()
                .mapToInt(each -> each.instructions().size())
                .sum());
        block = routine.entry();
    }

    /** Returns whether another sweep may find more, because something changed that a back edge depends on. */
    static boolean run(Routine routine) {
        NumberValues sweep = new NumberValues(routine);
        sweep.flow.blocks().forEach(sweep::visit);
        return sweep.changedLoop;
    }

    private void visit(Block next) {
        block = next;
        List<Edge> taken = takenEdges.getOrDefault(block, List.of());
        List<Edge> retreating = new ArrayList<>();
        boolean reached = !taken.isEmpty() || flow.position(block) == 0;
        for (ControlFlow.Incoming in : flow.incoming(block)) {
            if (flow.position(in.source()) >= flow.position(block)) {
                reached |= !flow.dominates(block, in.source());
                retreating.add(in.edge());
            }
        }
        if (!reached) {
            return;
        }
        if (!taken.isEmpty()) {
            resolveParameters(taken, retreating);
        }
        List<Instruction> instructions = List.copyOf(block.instructions());
        block.instructions().clear();
        for (Instruction instruction : instructions) {
            instruction.mapOperands(substitution);
            Value result = add(instruction);
            if (result != instruction) {
                substitution.put(instruction, result);
            }
        }
        if (block.terminator() instanceof Terminator.Branch branch) {
            block.terminate(simplify(branch));
        }
        block.edges().forEach(this::take);
    }

    private void resolveParameters(List<Edge> taken, List<Edge> retreating) {
        for (int i = 0; i < block.parameters().size(); i++) {
            Parameter parameter = block.parameters().get(i);
            Value first = taken.getFirst().arguments().get(i);
            if (allPass(taken, i, first, parameter) && allPass(retreating, i, first, parameter)) {
                substitution.put(parameter, first);
                changedLoop |= !retreating.isEmpty();
            }
        }
    }

    private boolean allPass(List<Edge> edges, int index, Value value, Parameter orElse) {
        for (Edge edge : edges) {
            Value argument = substitution.apply(edge.arguments().get(index));
            if (!argument.equals(value) && argument != orElse) {
                return false;
            }
        }
        return true;
    }

    private void take(Edge edge) {
        boolean retreats = flow.position(edge.target()) <= flow.position(block);
        for (int i = 0; i < edge.arguments().size(); i++) {
            Value argument = edge.arguments().get(i);
            Value replacement = substitution.apply(argument);
            edge.arguments().set(i, replacement);
            changedLoop |= retreats && !replacement.equals(argument);
        }
        takenEdges.computeIfAbsent(edge.target(), _ -> new ArrayList<>()).add(edge);
    }

    private Terminator simplify(Terminator.Branch branch) {
        Value condition = substitution.apply(branch.condition());
        if (condition instanceof Constant constant) {
            return new Terminator.Jump(constant.bits() != 0 ? branch.ifTrue() : branch.ifFalse());
        }
        Value opposite = Algebra.negated(condition);
        return opposite != null
                ? new Terminator.Branch(opposite, branch.ifFalse(), branch.ifTrue())
                : new Terminator.Branch(condition, branch.ifTrue(), branch.ifFalse());
    }

    /** Appends the instruction to the block, unless there is a simpler or an earlier value for it. */
    private Value add(Instruction instruction) {
        if (instruction.op().isPure() || isInvariantLoad(instruction)) {
            Value simpler = algebra.simplify(instruction);
            if (simpler != null) {
                return simpler;
            }
            Expression expression = new Expression(instruction);
            Known earlier = known.get(expression);
            if (earlier != null && flow.dominates(earlier.block(), block)) {
                return earlier.instruction();
            }
            known.put(expression, new Known(instruction, block));
        }
        block.instructions().add(instruction);
        return instruction;
    }

    /** Loads of several elements stay, since their parts must be in their block. */
    private static boolean isInvariantLoad(Instruction instruction) {
        return instruction.op() == Op.LOAD
                && instruction.attribute() instanceof Access access
                && access.invariant()
                && access.elements() == 1;
    }
}
