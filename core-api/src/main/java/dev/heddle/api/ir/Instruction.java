package dev.heddle.api.ir;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An operation and its result. {@link Op} gives the operands and the attribute of each. */
public final class Instruction extends Node implements Value {
    private final Op op;
    private final Type type;
    private final Value[] operands;
    private final Attribute attribute;
    private final int line;

    public Instruction(Op op, Type type, Attribute attribute, int line, Value... operands) {
        this.op = op;
        this.type = type;
        this.operands = new Value[operands.length];
        System.arraycopy(operands, 0, this.operands, 0, operands.length);
        this.attribute = attribute;
        this.line = line;
    }

    public Op op() {
        return op;
    }

    /** The result's type, or that of each part where there are several. */
    @Override
    public Type type() {
        return type;
    }

    /** A view, which {@link #mapOperands} changes. */
    public List<Value> operands() {
        return new Operands();
    }

    public Value operand(int index) {
        return operands[index];
    }

    public void mapOperands(UnaryOperator<Value> replacement) {
        for (int i = 0; i < operands.length; i++) {
            operands[i] = replacement.apply(operands[i]);
        }
    }

    public Attribute attribute() {
        return attribute;
    }

    public <A extends Attribute> A attribute(Class<A> kind) {
        return kind.cast(attribute);
    }

    /** The PTX line that this came from, or 0. */
    public int line() {
        return line;
    }

    /** The same operation on the same operands, as a new value. */
    public Instruction copy() {
        return new Instruction(op, type, attribute, line, operands);
    }

    /** Whether this must run even if nothing uses its result. */
    public boolean hasEffect() {
        return switch (op.kind()) {
            case ARITHMETIC, POSITION, OBSERVATION -> false;
            case MEMORY -> op != Op.LOAD || attribute(Access.class).order() != Access.Order.WEAK;
            case COLLECTIVE, EFFECT -> true;
        };
    }

    /** The JDK's unmodifiable views cost several times as much to make and to walk. */
    private final class Operands extends AbstractList<Value> {
        @Override
        public Value get(int index) {
            return operands[index];
        }

        @Override
        public int size() {
            return operands.length;
        }

        @Override
        public void forEach(Consumer<? super Value> action) {
            for (Value operand : operands) {
                action.accept(operand);
            }
        }
    }
}
