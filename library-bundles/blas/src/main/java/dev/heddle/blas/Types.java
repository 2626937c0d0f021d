package dev.heddle.blas;

import dev.heddle.api.library.DataType;

/** Which types of operands and of computation go together. */
public final class Types {
    private Types() {}

    public static DataType of(long code) {
        return DataType.of((int) code).orElseThrow(Result.NOT_SUPPORTED::failure);
    }

    /**
     * The type that a product is computed in, which its factors have too. The compute types that allow fewer digits get
     * all of them.
     */
    public static DataType ofProduct(long computeType, DataType a, DataType b, DataType c) {
        DataType real = switch ((int) computeType) {
            case 64, 65 -> DataType.F16;
            case 68, 69, 74, 75, 77, 78 -> DataType.F32;
            case 70, 71, 79 -> DataType.F64;
            case 72, 73 -> DataType.I32;
            // CUDA 10 had a cudaDataType here.
            default -> of(computeType).real();
        };
        DataType computed = c.isComplex() && c.real() == real ? c : real;
        Result.NOT_SUPPORTED.unless(a == b && isProduct(computed, a, c));
        return computed;
    }

    private static boolean isProduct(DataType computed, DataType in, DataType out) {
        return switch (computed) {
            case F32 ->
                switch (in) {
                    case F16, BF16 -> out == in || out == computed;
                    case I8, F32 -> out == computed;
                    default -> false;
                };
            case COMPLEX_F32 -> in == out || in == DataType.COMPLEX_I8;
            case F16, F64, COMPLEX_F64 -> in == computed && out == computed;
            case I32 -> in == DataType.I8 && out == computed;
            default -> false;
        };
    }

    public static boolean isFloatingPoint(DataType type) {
        return switch (type) {
            case F16, BF16, F32, F64, COMPLEX_F32, COMPLEX_F64 -> true;
            default -> false;
        };
    }
}
