package dev.heddle.api.ir;

import java.util.concurrent.ThreadLocalRandom;

/**
 * A part of the graph that is equal by identity. Passes keep such parts in maps all the time, and for the quick compiler
 * an object's own hash is a call into the JVM.
 */
public abstract sealed class Node permits Block, Instruction, Parameter, Variable {
    private final int hash = ThreadLocalRandom.current().nextInt();

    @Override
    public final int hashCode() {
        return hash;
    }
}
