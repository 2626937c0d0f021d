package dev.heddle.api.ir;

import org.jspecify.annotations.Nullable;

/** A bit pattern, held zero-extended. */
public record Constant(Type type, long bits) implements Value {
    public static final Constant TRUE = new Constant(Type.B1, 1);
    public static final Constant FALSE = new Constant(Type.B1, 0);

    public Constant {
        bits = type.unsigned(bits);
    }

    public static Constant b32(long bits) {
        return new Constant(Type.B32, bits);
    }

    public static Constant b64(long bits) {
        return new Constant(Type.B64, bits);
    }

    public static Constant f32(float value) {
        return b32(Float.floatToRawIntBits(value));
    }

    public static Constant f64(double value) {
        return b64(Double.doubleToRawLongBits(value));
    }

    // The generated forms of these two go through method handles, which the quick compiler makes slow.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constant that && type == that.type && bits == that.bits;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(bits) + type.bits();
    }

    public long signed() {
        return type.signed(bits);
    }
}
