package dev.heddle.api.ir;

/** What an instruction knows at compile time besides its operation and type. */
public sealed interface Attribute
        permits Attribute.None,
                Attribute.Index,
                Attribute.Signs,
                Attribute.Combine,
                Attribute.Checked,
                Access,
                Atomic,
                Barrier,
                Fence,
                Access.Scope,
                FloatComparison,
                FloatMode,
                MatrixProduct,
                Routine,
                Slot,
                Space,
                Variable {
    Attribute NONE = new None();

    record None() implements Attribute {}

    record Index(int value) implements Attribute {}

    /** Whether the elements of the first and the second operand are signed. */
    record Signs(boolean first, boolean second) implements Attribute {}

    /** An associative integer operation: add, min, max, and, or, xor. */
    record Combine(Op op) implements Attribute {}

    /** A load, a store or an atomic update of so many bytes. */
    record Checked(Op op, Space space, int bytes) implements Attribute {}
}
