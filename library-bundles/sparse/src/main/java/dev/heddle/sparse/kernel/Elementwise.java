package dev.heddle.sparse.kernel;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import java.util.List;
import java.util.function.Consumer;

/** Kernels that treat each element of an array alike. They convert between types as they go. */
public final class Elementwise {
    private Elementwise() {}

    /** {@code to = alpha * from + beta * to}, where a beta of zero hides what was there. */
    public static void combine(WorkQueue queue, Scalar alpha, Dense from, boolean conjugated, Scalar beta, Dense to) {
        Consumer<Code> writer = code -> code.forEach(queue, to, (row, column) -> {
            Value value = code.get(from, row, column);
            value = conjugated ? value.conjugate() : value;
            // Multiplying by a complex one would turn infinities into NaNs.
            value = alpha.isKnownAs(1) ? value : code.scalar(alpha).times(value);
            value = beta.isKnownAs(0)
                    ? value
                    : code.plusScaled(value, code.scalar(beta), () -> code.get(to, row, column));
            code.set(to, row, column, value);
        });
        Code.repeatable(queue, "combine", to.type(), List.of(alpha, from, conjugated, beta, to), writer);
    }

    public static void copy(WorkQueue queue, Dense from, Dense to) {
        combine(queue, Scalar.Known.ONE, from, false, Scalar.Known.ZERO, to);
    }

    /** A row-major copy in scratch memory. */
    public static Dense copyOf(WorkQueue queue, Dense matrix, DataType type, boolean conjugated) {
        Dense copy = Dense.scratch(queue, type, matrix.rows(), matrix.columns());
        combine(queue, Scalar.Known.ONE, matrix, conjugated, Scalar.Known.ZERO, copy);
        return copy;
    }

    /** The matrix itself if it has this type and needs no conjugating, and otherwise such a copy. */
    public static Dense as(WorkQueue queue, Dense matrix, DataType type, boolean conjugated) {
        boolean changes = matrix.type() != type || (conjugated && type.isComplex());
        return changes ? copyOf(queue, matrix, type, conjugated) : matrix;
    }

    public static Sparse as(WorkQueue queue, Sparse matrix, DataType type, boolean conjugated) {
        return matrix.withValues(
                as(queue, matrix.valueVector(), type, conjugated).values());
    }

    /** A factor of zero clears even NaNs. */
    public static void scale(WorkQueue queue, Scalar factor, Dense matrix) {
        if (!factor.isKnownAs(1)) {
            Consumer<Code> writer = code -> code.forEach(queue, matrix, (row, column) -> {
                Value scaled =
                        code.plusScaled(code.number(0), code.scalar(factor), () -> code.get(matrix, row, column));
                code.set(matrix, row, column, scaled);
            });
            Code.repeatable(queue, "scale", matrix.type(), List.of(factor, matrix), writer);
        }
    }

    /** {@code to[i] = from[indices[i] - base]}. */
    public static void gather(WorkQueue queue, long count, Array from, Array indices, int base, Array to) {
        Code code = new Code("gather", to.type());
        code.forEach(
                queue,
                count,
                i -> code.set(to, i, code.get(from, code.index(indices, i).minus(code.count(base)))));
    }

    /** {@code to[i] = first + i * step}. */
    public static void ramp(WorkQueue queue, long count, long first, long step, Array to) {
        Code code = new Code("ramp");
        code.forEach(
                queue,
                count,
                i -> code.setIndex(to, i, i.times(code.count(step)).plus(code.count(first))));
    }

    /** {@code to[i] = from[i] + shift}, for indices. */
    public static void shift(WorkQueue queue, long count, Array from, long shift, Array to) {
        Code code = new Code("shift");
        code.forEach(queue, count, i -> code.setIndex(to, i, code.index(from, i).plus(code.count(shift))));
    }
}
