package dev.heddle.api.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A basic block. Its lists are changed in place. Equal by identity. */
public final class Block extends Node {
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<Instruction> instructions = new ArrayList<>();
    private Terminator terminator = new Terminator.Return();

    public List<Parameter> parameters() {
        return parameters;
    }

    public Parameter addParameter(Type type) {
        Parameter parameter = new Parameter(type);
        parameters.add(parameter);
        return parameter;
    }

    public List<Instruction> instructions() {
        return instructions;
    }

    public Terminator terminator() {
        return terminator;
    }

    public void terminate(Terminator end) {
        terminator = end;
    }

    public List<Edge> edges() {
        return terminator.edges();
    }

    /** Replaces every use of a value in this block, its terminator included. */
    public void mapUses(UnaryOperator<Value> replacement) {
        for (Instruction instruction : instructions) {
            instruction.mapOperands(replacement);
        }
        if (terminator instanceof Terminator.Branch branch) {
            terminator =
                    new Terminator.Branch(replacement.apply(branch.condition()), branch.ifTrue(), branch.ifFalse());
        }
        for (Edge edge : edges()) {
            edge.arguments().replaceAll(replacement);
        }
    }

    /** Visits every use of a value in this block, its terminator included. */
    public void forEachUse(Consumer<Value> visitor) {
        for (Instruction instruction : instructions) {
            instruction.operands().forEach(visitor);
        }
        if (terminator instanceof Terminator.Branch branch) {
            visitor.accept(branch.condition());
        }
        for (Edge edge : edges()) {
            edge.arguments().forEach(visitor);
        }
    }
}
