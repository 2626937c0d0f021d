package dev.heddle.dnn.graph;

import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.ValueLayout;

/** The values of {@code cudnnBackendAttributeType_t} that the attributes here have. */
enum ValueType {
    HANDLE(0, 8),
    DATA_TYPE(1, 4),
    BOOLEAN(2, 1),
    INT64(3, 8),
    /** A double, or a float of the code {@link #FLOAT_CODE}. It is kept as a double's bits. */
    REAL(5, 8),
    POINTER(6, 8),
    CONVOLUTION_MODE(7, 4),
    HEURISTIC_MODE(8, 4),
    NAN_PROPAGATION(10, 4),
    NUMERICAL_NOTE(11, 4),
    POINTWISE_MODE(14, 4),
    DESCRIPTOR(15, 8),
    BEHAVIOR_NOTE(19, 4),
    REORDERING_MODE(20, 4),
    INT32(23, 4);

    private static final int FLOAT_CODE = 4;

    private final int code;
    private final int bytes;

    ValueType(int code, int bytes) {
        this.code = code;
        this.bytes = bytes;
    }

    boolean accepts(int given) {
        return given == code || isFloat(given);
    }

    private boolean isFloat(int given) {
        return this == REAL && given == FLOAT_CODE;
    }

    long read(int given, long array, long index) {
        if (isFloat(given)) {
            return Double.doubleToRawLongBits(NativeMemory.getFloat(array + index * Float.BYTES));
        }
        long address = array + index * bytes;
        return switch (bytes) {
            case 1 -> NativeMemory.at(address, 1).get(ValueLayout.JAVA_BYTE, 0);
            case 4 -> NativeMemory.getInt(address);
            default -> NativeMemory.getLong(address);
        };
    }

    void write(int given, long array, long index, long value) {
        if (isFloat(given)) {
            NativeMemory.putFloat(array + index * Float.BYTES, (float) Double.longBitsToDouble(value));
            return;
        }
        long address = array + index * bytes;
        switch (bytes) {
            case 1 -> NativeMemory.at(address, 1).fill((byte) value);
            case 4 -> NativeMemory.putInt(address, (int) value);
            default -> NativeMemory.putLong(address, value);
        }
    }
}
