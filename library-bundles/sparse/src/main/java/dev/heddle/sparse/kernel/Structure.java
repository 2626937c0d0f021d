package dev.heddle.sparse.kernel;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.Register;

/** Kernels that rearrange where a sparse matrix has its entries. */
public final class Structure {
    /** How many counts one thread adds up. */
    private static final int RUN = 256;

    private Structure() {}

    /** Writes each entry's row, from a CSR matrix's offsets. */
    public static void expandRows(WorkQueue queue, Sparse csr, Array rows) {
        Code code = new Code("expand_rows");
        code.forEach(
                queue,
                csr.nnz() == 0 ? 0 : csr.rows(),
                row -> code.entries(csr, row, entry -> code.setIndex(rows, entry, row.plus(code.count(csr.base())))));
    }

    /** Writes the offsets of the rows of a COO matrix that is sorted by row. */
    public static void compressRows(WorkQueue queue, Sparse coo, Array offsets) {
        Code code = new Code("compress_rows");
        code.forEach(queue, coo.rows() + 1, row -> {
            Register low = code.literal(0).variable();
            Register high = code.count(coo.nnz()).variable();
            code.kernel().repeatWhile(() -> low.lessThan(high), () -> {
                Register middle = low.plus(high).shiftedRight(1);
                Register before = code.major(coo, middle).lessThan(row);
                low.set(before.choose(middle.plus(1), low));
                high.set(before.choose(high, middle));
            });
            code.setIndex(offsets, row, low.plus(code.count(coo.base())));
        });
    }

    /** The matrix in CSR format, with offsets in scratch memory if it was in COO. */
    public static Sparse asCsr(WorkQueue queue, Sparse matrix) {
        if (!matrix.coordinates()) {
            return matrix;
        }
        Array offsets = Array.scratch(queue, matrix.major().type(), matrix.rows() + 1);
        compressRows(queue, matrix, offsets);
        return Sparse.csr(
                matrix.rows(), matrix.columns(), matrix.nnz(), offsets, matrix.minor(), matrix.values(), matrix.base());
    }

    /** A CSR matrix with {@code I32} indices: itself if it has them, and otherwise with a copy of its pattern. */
    public static Sparse narrowed(WorkQueue queue, Sparse csr) {
        if (csr.major().type() == DataType.I32 || csr.nnz() == 0) {
            return csr;
        }
        Sparse narrow = withNarrowScratchPattern(queue, csr);
        copyPattern(queue, csr, narrow);
        return narrow;
    }

    /** A CSR matrix like another, whose {@code I32} offsets and columns are yet to be written. */
    public static Sparse withNarrowScratchPattern(WorkQueue queue, Sparse csr) {
        return csr.withArrays(
                Array.scratch(queue, DataType.I32, csr.rows() + 1),
                Array.scratch(queue, DataType.I32, csr.nnz()),
                csr.values());
    }

    /** Copies the offsets and columns of a CSR matrix to those of another with the same base. */
    public static void copyPattern(WorkQueue queue, Sparse from, Sparse to) {
        Elementwise.shift(queue, from.rows() + 1, from.major(), 0, to.major());
        Elementwise.shift(queue, from.nnz(), from.minor(), 0, to.minor());
    }

    /** Writes the sum of the counts. */
    public static void total(WorkQueue queue, long rows, Array counts, Array total) {
        Array offsets = Array.scratch(queue, total.type(), rows + 1);
        accumulate(queue, rows, counts, 0, offsets);
        Elementwise.shift(queue, 1, offsets.from(rows), 0, total);
    }

    /** Sorts the columns in each row of a CSR matrix with {@code I32} columns, and {@code I32}s along with them. */
    public static void sortRows(WorkQueue queue, Sparse csr, Array along) {
        if (csr.nnz() > 0) {
            Array rows = Array.scratch(queue, DataType.I32, csr.nnz());
            expandRows(queue, csr, rows);
            queue.provider(SparseProvider.class)
                    .sort(
                            queue,
                            new Sparse(
                                    true, csr.rows(), csr.columns(), csr.nnz(), rows, csr.minor(), along, csr.base()));
        }
    }

    /** 0, 1, 2 and so on, in scratch memory. */
    public static Array identity(WorkQueue queue, long count) {
        Array order = Array.scratch(queue, DataType.I32, count);
        Elementwise.ramp(queue, count, 0, 1, order);
        return order;
    }

    /** Writes {@code rows + 1} offsets that start at a base, from the count of entries in each row. */
    public static void accumulate(WorkQueue queue, long rows, Array counts, int base, Array offsets) {
        long runs = rows / RUN + 1;
        Array starts = Array.scratch(queue, DataType.I64, runs + 1);
        if (runs > 1) {
            Array totals = Array.scratch(queue, DataType.I64, runs);
            Code sums = new Code("sum_runs");
            sums.forEach(queue, runs, run -> {
                Register total = sums.literal(0).variable();
                Register first = run.times(RUN);
                sums.kernel()
                        .loop(
                                first,
                                first.plus(RUN).min(sums.count(rows)),
                                1,
                                row -> total.set(total.plus(sums.index(counts, row))));
                sums.setIndex(totals, run, total);
            });
            accumulate(queue, runs, totals, base, starts);
        } else {
            Elementwise.ramp(queue, 1, base, 0, starts);
        }
        Code code = new Code("accumulate");
        code.forEach(queue, runs, run -> {
            Register offset = code.index(starts, run).variable();
            Register first = run.times(RUN);
            code.kernel().loop(first, first.plus(RUN).min(code.count(rows + 1)), 1, row -> {
                code.setIndex(offsets, row, offset);
                code.when(row.lessThan(code.count(rows)), () -> offset.set(offset.plus(code.index(counts, row))));
            });
        });
    }

    /** Finds the first row of a square CSR matrix that has no diagonal entry, as a zero pivot is reported. */
    public static void findMissingDiagonal(WorkQueue queue, Sparse csr, Array position) {
        Elementwise.ramp(queue, 1, -1, 0, position);
        Code code = new Code("missing_diagonal");
        code.forEach(queue, csr.rows(), row -> {
            Register found = code.literal(0).variable();
            code.entries(
                    csr,
                    row,
                    entry -> code.when(code.column(csr, entry).equalTo(row), () -> found.set(code.literal(1))));
            // Unsigned, -1 is above every row.
            Cell first = code.cell(new Array(DataType.U32, position.address()), code.literal(0));
            code.when(found.equalTo(0), () -> first.lowerAtomically(row.plus(code.count(csr.base()))));
        });
    }
}
