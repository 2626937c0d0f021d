package dev.heddle.api.ir;

/** A value that a block takes from the edge that entered it: SSA's phi. */
public final class Parameter extends Node implements Value {
    private final Type type;

    public Parameter(Type type) {
        this.type = type;
    }

    @Override
    public Type type() {
        return type;
    }
}
