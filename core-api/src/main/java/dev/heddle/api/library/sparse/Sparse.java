package dev.heddle.api.library.sparse;

import dev.heddle.api.library.DataType;

/**
 * A matrix in CSR or COO format. One in CSC format is its transpose in CSR. A row's entries may be in any order.
 *
 * @param major each entry's row if {@code coordinates}, and otherwise where each row starts and the last one ends
 * @param minor each entry's column
 * @param base 0 or 1, which has been added to everything in those two
 */
public record Sparse(
        boolean coordinates, long rows, long columns, long nnz, Array major, Array minor, Array values, int base) {
    public static Sparse csr(long rows, long columns, long nnz, Array offsets, Array minor, Array values, int base) {
        return new Sparse(false, rows, columns, nnz, offsets, minor, values, base);
    }

    public DataType type() {
        return values.type();
    }

    public Dense valueVector() {
        return Dense.vector(values, nnz);
    }

    public Sparse withValues(Array other) {
        return withArrays(major, minor, other);
    }

    public Sparse withArrays(Array newMajor, Array newMinor, Array newValues) {
        return new Sparse(coordinates, rows, columns, nnz, newMajor, newMinor, newValues, base);
    }

    public Sparse withNnz(long count) {
        return new Sparse(coordinates, rows, columns, count, major, minor, values, base);
    }
}
