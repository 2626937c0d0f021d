package dev.heddle.api.library.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;

/**
 * A dense matrix.
 *
 * @param ld the elements from one row to the next, or from one column to the next
 */
public record Dense(Array values, long rows, long columns, long ld, boolean rowMajor) {
    /** A matrix of one column. */
    public static Dense vector(Array values, long size) {
        return new Dense(values, size, 1, 1, true);
    }

    /** A row-major matrix without gaps. */
    public static Dense scratch(WorkQueue queue, DataType type, long rows, long columns) {
        return new Dense(Array.scratch(queue, type, rows * columns), rows, columns, Math.max(1, columns), true);
    }

    public DataType type() {
        return values.type();
    }

    /** The same memory. */
    public Dense transposed() {
        return new Dense(values, columns, rows, ld, !rowMajor);
    }

    public Dense withValues(Array other) {
        return new Dense(other, rows, columns, ld, rowMajor);
    }

    public boolean isEmpty() {
        return rows == 0 || columns == 0;
    }
}
