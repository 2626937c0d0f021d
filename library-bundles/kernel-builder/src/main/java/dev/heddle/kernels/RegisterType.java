package dev.heddle.kernels;

import dev.heddle.api.library.DataType;
import java.util.HexFormat;

/** What a register holds. */
public enum RegisterType {
    PRED(".pred", "%p"),
    S32(".s32", "%i"),
    U32(".u32", "%u"),
    S64(".s64", "%l"),
    U64(".u64", "%a"),
    F32(".f32", "%f"),
    F64(".f64", "%d"),
    /** Only on the way between memory and a float. */
    B16(".b16", "%h");

    final String suffix;
    final String prefix;

    RegisterType(String suffix, String prefix) {
        this.suffix = suffix;
        this.prefix = prefix;
    }

    /** The type that elements are computed in: narrow ones are widened to 32 bits. */
    public static RegisterType of(DataType type) {
        return switch (type) {
            case F16, BF16, F32 -> F32;
            case F64 -> F64;
            case I8, I32 -> S32;
            case U8, U32 -> U32;
            case I64 -> S64;
            default -> throw new IllegalArgumentException("no register holds " + type);
        };
    }

    public boolean isFloat() {
        return this == F32 || this == F64;
    }

    boolean isWide() {
        return this == S64 || this == U64 || this == F64;
    }

    String bits() {
        return this == PRED ? suffix : isWide() ? ".b64" : ".b32";
    }

    String literal(double value) {
        return switch (this) {
            case F32 -> "0f" + HexFormat.of().toHexDigits(Float.floatToRawIntBits((float) value));
            case F64 -> "0d" + HexFormat.of().toHexDigits(Double.doubleToRawLongBits(value));
            default -> Long.toString((long) value);
        };
    }
}
