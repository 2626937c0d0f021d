package dev.heddle.api.library;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;

/** {@code cudaDataType}, as far as libraries compute with it. */
public enum DataType {
    F32(0, 4),
    F64(1, 8),
    F16(2, 2),
    I8(3, 1),
    COMPLEX_F32(4, 8),
    COMPLEX_F64(5, 16),
    COMPLEX_F16(6, 4),
    COMPLEX_I8(7, 2),
    U8(8, 1),
    I32(10, 4),
    U32(12, 4),
    BF16(14, 2),
    COMPLEX_BF16(15, 4),
    I64(24, 8);

    private static final List<DataType> ALL = List.of(values());

    private final int code;
    private final int bytes;

    DataType(int code, int bytes) {
        this.code = code;
        this.bytes = bytes;
    }

    public static Optional<DataType> of(int code) {
        for (DataType type : ALL) {
            if (type.code == code) {
                return Optional.of(type);
            }
        }
        return Optional.empty();
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isComplex() {
        return real() != this;
    }

    /** The number of this type at an address on the host. For the real floating-point types and {@link #I32}. */
    public double read(long address) {
        return switch (this) {
            case F16 -> Float.float16ToFloat(shortAt(address));
            case BF16 -> Float.intBitsToFloat(shortAt(address) << Short.SIZE);
            case F32 -> NativeMemory.getFloat(address);
            case F64 -> NativeMemory.getDouble(address);
            case I32 -> NativeMemory.getInt(address);
            default -> throw new HeddleException(Status.NOT_SUPPORTED, "no scalar may have the type " + this);
        };
    }

    private static short shortAt(long address) {
        return NativeMemory.at(address, Short.BYTES).get(ValueLayout.JAVA_SHORT_UNALIGNED, 0);
    }

    /** The type of either part of a complex number, or else this one. */
    public DataType real() {
        return switch (this) {
            case COMPLEX_F32 -> F32;
            case COMPLEX_F64 -> F64;
            case COMPLEX_F16 -> F16;
            case COMPLEX_BF16 -> BF16;
            case COMPLEX_I8 -> I8;
            default -> this;
        };
    }
}
