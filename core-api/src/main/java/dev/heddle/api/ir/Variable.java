package dev.heddle.api.ir;

/** A thread's mutable register in one routine, which a pass turns into SSA values. Equal by identity. */
public final class Variable extends Node implements Attribute {
    private final Type type;

    public Variable(Type type) {
        this.type = type;
    }

    public Type type() {
        return type;
    }
}
