package dev.heddle.kernels;

/**
 * A thread's value. Each operation adds an instruction to the kernel and gives a new register. Both operands have the
 * same type, and a Java number becomes part of the text, so it must not depend on the launch.
 */
public final class Register {
    private final KernelWriter kernel;
    private final RegisterType type;
    private final String name;

    Register(KernelWriter kernel, RegisterType type, String name) {
        this.kernel = kernel;
        this.type = type;
        this.name = name;
    }

    public KernelWriter kernel() {
        return kernel;
    }

    public RegisterType type() {
        return type;
    }

    /** A number of the same type. */
    public Register like(double value) {
        return kernel.literal(type, value);
    }

    /** A copy that {@link #set} may change. */
    public Register variable() {
        return unary("mov");
    }

    public void set(Register value) {
        kernel.emit("mov", type.suffix, this, sameType(value));
    }

    public Register plus(Register other) {
        return binary("add", other);
    }

    public Register plus(double value) {
        return plus(like(value));
    }

    public Register minus(Register other) {
        return binary("sub", other);
    }

    public Register times(Register other) {
        return binary(type.isFloat() ? "mul" : "mul.lo", other);
    }

    public Register times(double value) {
        return times(like(value));
    }

    public Register over(Register other) {
        return binary(type.isFloat() ? "div.rn" : "div", other);
    }

    /** One minus this. */
    public Register complement() {
        return like(1).minus(this);
    }

    public Register negated() {
        return unary("neg");
    }

    public Register abs() {
        return unary("abs");
    }

    public Register sqrt() {
        return unary("sqrt.rn");
    }

    public Register floor() {
        return kernel.compute(type, "cvt.rmi", type.suffix + type.suffix, this);
    }

    /** The smaller one, or the one that is not NaN. */
    public Register min(Register other) {
        return binary("min", other);
    }

    /** The larger one, or the one that is not NaN. */
    public Register max(Register other) {
        return binary("max", other);
    }

    public Register lessThan(Register other) {
        return compare("setp.lt", other);
    }

    public Register atLeast(Register other) {
        return compare("setp.ge", other);
    }

    public Register equalTo(Register other) {
        return compare("setp.eq", other);
    }

    public Register equalTo(double value) {
        return equalTo(like(value));
    }

    public Register isPositive() {
        return like(0).lessThan(this);
    }

    public Register isNan() {
        return compare("setp.nan", this);
    }

    /** Whether this is an index into so many elements. */
    public Register within(Register count) {
        return atLeast(like(0)).and(lessThan(count));
    }

    public Register and(Register other) {
        return kernel.compute(type, "and", type.bits(), this, sameType(other));
    }

    public Register or(Register other) {
        return kernel.compute(type, "or", type.bits(), this, sameType(other));
    }

    public Register xor(Register other) {
        return kernel.compute(type, "xor", type.bits(), this, sameType(other));
    }

    public Register not() {
        return kernel.compute(type, "not", type.bits(), this);
    }

    public Register shiftedRight(int bits) {
        return kernel.compute(type, "shr", type.suffix, this, kernel.literal(RegisterType.U32, bits));
    }

    /** For a predicate: one value where it holds, and the other elsewhere. */
    public Register choose(Register then, Register otherwise) {
        return kernel.compute(then.type, "selp", then.type.suffix, then, then.sameType(otherwise), this);
    }

    /** For a predicate: a value where it holds, and zero elsewhere. */
    public Register keep(Register value) {
        return choose(value, value.like(0));
    }

    /** The nearest value of another type. */
    public Register to(RegisterType other) {
        if (other == type) {
            return this;
        }
        boolean exact = other.isFloat() ? type == RegisterType.F32 : !type.isFloat();
        return kernel.compute(
                other, exact ? "cvt" : other.isFloat() ? "cvt.rn" : "cvt.rni", other.suffix + type.suffix, this);
    }

    /** The value in the lane whose number differs from this one's by a mask. The whole warp must ask. */
    public Register fromLane(int mask) {
        if (!type.isWide()) {
            return shuffle(mask);
        }
        Register bits = reinterpreted(RegisterType.U64);
        Register low = bits.to(RegisterType.U32).shuffle(mask).to(RegisterType.U64);
        Register high = bits.shiftedRight(32).to(RegisterType.U32).shuffle(mask).to(RegisterType.U64);
        return high.times(1L << 32).or(low).reinterpreted(type);
    }

    private Register shuffle(int mask) {
        RegisterType word = RegisterType.S32;
        return kernel.compute(
                type,
                "shfl.sync.bfly",
                ".b32",
                this,
                kernel.literal(word, mask),
                kernel.literal(word, 31),
                kernel.literal(word, -1));
    }

    Register reinterpreted(RegisterType other) {
        return kernel.compute(other, "mov", type.bits(), this);
    }

    Register unary(String operation) {
        return kernel.compute(type, operation, type.suffix, this);
    }

    private Register binary(String operation, Register other) {
        return kernel.compute(type, operation, type.suffix, this, sameType(other));
    }

    private Register compare(String operation, Register other) {
        return kernel.compute(RegisterType.PRED, operation, type.suffix, this, sameType(other));
    }

    private Register sameType(Register other) {
        if (other.type != type) {
            throw new IllegalArgumentException(type + " meets " + other.type);
        }
        return other;
    }

    /** Its name in PTX. */
    @Override
    public String toString() {
        return name;
    }
}
