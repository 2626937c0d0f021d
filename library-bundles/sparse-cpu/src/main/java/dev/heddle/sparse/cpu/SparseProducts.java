package dev.heddle.sparse.cpu;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Structure;
import java.util.function.Consumer;

/**
 * The product of two CSR matrices, by Gustavson's method: each block takes a run of rows, and has a mark for every column
 * that says where the current row holds it.
 */
final class SparseProducts {
    /** A limit on the marks of all blocks together, unless there is only one. */
    private static final long MOST_MARKS = 1 << 25;

    private static final int BLOCKS_PER_PROCESSOR = 2;

    @FunctionalInterface
    private interface Term {
        /** @param mark at first -1, and kept from row to row */
        void add(Register left, Register right, Register column, Cell mark);
    }

    private final Code code;
    private final Sparse a;
    private final Sparse b;
    private final long blocks;
    private final Array marks;

    private SparseProducts(WorkQueue queue, Code code, Sparse a, Sparse b) {
        this.code = code;
        this.a = a;
        this.b = b;
        long wanted = (long) BLOCKS_PER_PROCESSOR * queue.device().properties().multiprocessors();
        blocks = Math.clamp(MOST_MARKS / b.columns(), 1, Math.min(wanted, a.rows()));
        marks = Array.scratch(queue, DataType.I32, blocks * b.columns());
        Elementwise.ramp(queue, blocks * b.columns(), -1, 0, marks);
    }

    static void count(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        Array counts = Array.scratch(queue, DataType.I32, a.rows());
        Code code = new Code("count_product");
        SparseProducts product = new SparseProducts(queue, code, a, b);
        product.forEachRow(queue, row -> {
            Register count = code.literal(0).variable();
            product.terms(row, (_, _, _, mark) -> {
                Register isNew = mark.get().to(RegisterType.S64).equalTo(row).not();
                count.set(isNew.choose(count.plus(1), count));
                mark.set(row);
            });
            code.setIndex(counts, row, count);
        });
        Structure.accumulate(queue, a.rows(), counts, c.base(), c.major());
    }

    static void fill(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        Array sums = Array.scratch(queue, c.type(), c.nnz());
        Code code = new Code("fill_product", c.type());
        SparseProducts product = new SparseProducts(queue, code, a, b);
        product.forEachRow(queue, row -> {
            Register first = code.major(c, row);
            Register next = first.variable();
            product.terms(row, (left, right, column, mark) -> {
                Register entry = mark.get().to(RegisterType.S64).variable();
                code.when(entry.lessThan(first), () -> {
                    entry.set(next);
                    next.set(next.plus(1));
                    mark.set(entry);
                    code.setIndex(c.minor(), entry, column.plus(code.count(c.base())));
                    code.set(sums, entry, code.number(0));
                });
                code.set(
                        sums,
                        entry,
                        code.get(sums, entry).plus(code.get(a.values(), left).times(code.get(b.values(), right))));
            });
        });
        Array order = Structure.identity(queue, c.nnz());
        Structure.sortRows(queue, c, order);
        Elementwise.gather(queue, c.nnz(), sums, order, 0, c.values());
    }

    private void forEachRow(WorkQueue queue, Consumer<Register> body) {
        code.runOfBlock(Math.ceilDiv(a.rows(), blocks), a.rows(), body);
        code.launch(queue, blocks, 1);
    }

    private void terms(Register row, Term term) {
        Register ownMarks = code.block().times(code.count(b.columns()));
        code.entries(
                a,
                row,
                left -> code.entries(b, code.column(a, left), right -> {
                    Register column = code.column(b, right);
                    term.add(left, right, column, code.cell(marks, ownMarks.plus(column)));
                }));
    }
}
