package dev.heddle.api.library.blas;

/** The elements that one member of an operand takes in memory. A vector is a column. */
public record Shape(long rows, long columns) {
    public long count() {
        return rows * columns;
    }
}
