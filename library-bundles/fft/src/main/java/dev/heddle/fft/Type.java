package dev.heddle.fft;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.fft.Kind;
import java.util.Set;

/**
 * A {@code cufftType}, or one of the 16-bit types of {@code cufftXtMakePlanMany}.
 *
 * @param kind {@link Kind#FORWARD} for a complex transform, whose direction comes with each execution
 */
record Type(Kind kind, DataType precision) {
    private static final Set<DataType> PRECISIONS = Set.of(DataType.F16, DataType.BF16, DataType.F32, DataType.F64);

    static Type of(int cufftType) {
        return switch (cufftType) {
            case 0x29 -> new Type(Kind.FORWARD, DataType.F32);
            case 0x2a -> new Type(Kind.REAL_TO_COMPLEX, DataType.F32);
            case 0x2c -> new Type(Kind.COMPLEX_TO_REAL, DataType.F32);
            case 0x69 -> new Type(Kind.FORWARD, DataType.F64);
            case 0x6a -> new Type(Kind.REAL_TO_COMPLEX, DataType.F64);
            case 0x6c -> new Type(Kind.COMPLEX_TO_REAL, DataType.F64);
            default -> throw Result.INVALID_TYPE.failure();
        };
    }

    static Type of(int inputType, int outputType, int executionType) {
        DataType input = dataType(inputType);
        DataType output = dataType(outputType);
        DataType precision = dataType(executionType).real();
        Result.INVALID_TYPE.unless(PRECISIONS.contains(precision));
        Result.INVALID_TYPE.unless(input.real() == precision && output.real() == precision);
        Result.INVALID_TYPE.unless(input.isComplex() || output.isComplex());
        Kind kind =
                !input.isComplex() ? Kind.REAL_TO_COMPLEX : output.isComplex() ? Kind.FORWARD : Kind.COMPLEX_TO_REAL;
        return new Type(kind, precision);
    }

    private static DataType dataType(int code) {
        return DataType.of(code).orElseThrow(Result.INVALID_TYPE::failure);
    }
}
