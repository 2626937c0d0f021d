package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.sparse.kernel.Elementwise;
import java.util.Set;
import java.util.function.Consumer;

/** Which types of value go together. Providers compute in four, and the rules convert the others on the way. */
final class Types {
    // The letters in the names of the functions for one type each.
    static final DataType S = DataType.F32;
    static final DataType D = DataType.F64;
    static final DataType C = DataType.COMPLEX_F32;
    static final DataType Z = DataType.COMPLEX_F64;

    private static final Set<DataType> FULL = Set.of(S, D, C, Z);

    private Types() {}

    /** The type that arithmetic on values of a type is done in. */
    static DataType widened(DataType type) {
        return switch (type) {
            case F16, BF16, I8 -> DataType.F32;
            case COMPLEX_F16, COMPLEX_BF16 -> DataType.COMPLEX_F32;
            default -> type;
        };
    }

    /** A call's compute type, which every operand must widen to. */
    static DataType compute(int code, DataType result, DataType... operands) {
        DataType compute = Arguments.valueType(code);
        Result.NOT_SUPPORTED.unless(FULL.contains(compute) && result != DataType.I8 && widened(result) == compute);
        for (DataType operand : operands) {
            Result.NOT_SUPPORTED.unless(widened(operand) == compute);
        }
        return compute;
    }

    /** Runs work that updates a matrix in another type than its own, through a copy if need be. */
    static void update(WorkQueue queue, Dense matrix, DataType type, Consumer<Dense> work) {
        Dense converted = Elementwise.as(queue, matrix, type, false);
        work.accept(converted);
        if (matrix.type() != type) {
            Elementwise.copy(queue, converted, matrix);
        }
    }
}
