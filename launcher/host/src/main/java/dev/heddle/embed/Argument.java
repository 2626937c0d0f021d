package dev.heddle.embed;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The value of a kernel's parameter: a {@link Buffer}, a number, or the bytes of a structure. */
public sealed interface Argument permits Buffer, Bytes {
    static Argument of(int value) {
        return Bytes.of(value, Integer.BYTES);
    }

    /** Also for a pointer that is not to a buffer's start, or is null. */
    static Argument of(long value) {
        return Bytes.of(value, Long.BYTES);
    }

    static Argument of(float value) {
        return of(Float.floatToRawIntBits(value));
    }

    static Argument of(double value) {
        return of(Double.doubleToRawLongBits(value));
    }

    /** A value of any size, as the kernel lays it out. It is copied now. */
    static Argument of(MemorySegment value) {
        return new Bytes(value.toArray(ValueLayout.JAVA_BYTE));
    }
}
