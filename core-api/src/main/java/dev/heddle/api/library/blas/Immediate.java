package dev.heddle.api.library.blas;

import dev.heddle.api.library.DataType;
import dev.heddle.api.os.NativeMemory;

/** A scalar, or the five of a modified rotation, that has been read from the host. Immutable. */
public final class Immediate implements Operand {
    private final DataType type;

    /** A complex number has two. Doubles hold every type's values exactly. */
    private final double[] parts;

    private Immediate(DataType type, double[] parts) {
        this.type = type;
        this.parts = parts;
    }

    public static Immediate of(DataType type, double real, double imaginary) {
        return new Immediate(type, type.isComplex() ? new double[] {real, imaginary} : new double[] {real});
    }

    public static Immediate read(DataType type, long hostAddress, long count) {
        DataType part = type.real();
        double[] parts = new double[(int) (type.isComplex() ? 2 * count : count)];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = part.read(hostAddress + (long) i * part.bytes());
        }
        return new Immediate(type, parts);
    }

    /** Writes it in its type, which must be one that is computed in. It takes at most 40 bytes. */
    public void write(long hostAddress) {
        DataType part = type.real();
        for (int i = 0; i < parts.length; i++) {
            long address = hostAddress + (long) i * part.bytes();
            switch (part) {
                case F16 -> NativeMemory.putInt(address, Short.toUnsignedInt(Float.floatToFloat16((float) parts[i])));
                case F32 -> NativeMemory.putFloat(address, (float) parts[i]);
                case F64 -> NativeMemory.putDouble(address, parts[i]);
                case I32 -> NativeMemory.putInt(address, (int) parts[i]);
                default -> throw new IllegalStateException("nothing is computed in " + type);
            }
        }
    }

    @Override
    public DataType type() {
        return type;
    }

    public double real() {
        return parts[0];
    }

    public double imaginary() {
        return type.isComplex() ? parts[1] : 0;
    }

    public boolean isZero() {
        return real() == 0 && imaginary() == 0;
    }

    public Immediate as(DataType other) {
        return other.isComplex() == type.isComplex() ? new Immediate(other, parts) : of(other, real(), imaginary());
    }
}
