package dev.heddle.sparse.kernel;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;
import java.util.function.Supplier;

/**
 * A sparse matrix that is yet to be built, as code that lists the entries of a row in order. It is run once to count
 * them, and again to store them.
 */
@FunctionalInterface
public interface RowSource {
    /** Takes an entry. Counting asks for neither part, so their arrays need not exist then. */
    @FunctionalInterface
    interface Sink {
        void take(Supplier<Register> column, Supplier<Value> value);
    }

    void list(Code code, Register row, Sink sink);

    /** The elements of a dense matrix that are not zero. */
    static RowSource nonZeros(Dense matrix) {
        return (code, row, sink) -> code.loop(matrix.columns(), column -> {
            Value value = code.get(matrix, row, column);
            code.when(value.isZero().not(), () -> sink.take(() -> column, () -> value));
        });
    }

    /** The entries of a CSR matrix whose magnitude is not within a tolerance. */
    static RowSource above(Sparse matrix, double tolerance) {
        return (code, row, sink) -> code.entries(matrix, row, entry -> {
            Value value = code.get(matrix.values(), entry);
            Register isSmall = code.kernel().real(tolerance).atLeast(value.magnitude());
            code.when(isSmall.not(), () -> sink.take(() -> code.column(matrix, entry), () -> value));
        });
    }

    /** {@code alpha * a + beta * b}, for CSR matrices with sorted rows. */
    static RowSource sum(Scalar alpha, Sparse a, Scalar beta, Sparse b) {
        return (code, row, sink) -> {
            Cursor left = new Cursor(code, a, row);
            Cursor right = new Cursor(code, b, row);
            code.kernel().repeatWhile(() -> left.hasMore().or(right.hasMore()), () -> {
                Register leftColumn = left.column();
                Register rightColumn = right.column();
                Register column = leftColumn.min(rightColumn);
                Register inLeft = leftColumn.equalTo(column);
                Register inRight = rightColumn.equalTo(column);
                sink.take(() -> column, () -> left.term(inLeft, alpha).plus(right.term(inRight, beta)));
                left.advance(inLeft);
                right.advance(inRight);
            });
        };
    }

    /** The terms of the product of two CSR matrices, in no order, before those in one place are added up. */
    static RowSource terms(Sparse a, Sparse b) {
        return (code, row, sink) -> code.entries(
                a,
                row,
                left -> code.entries(
                        b,
                        code.column(a, left),
                        right -> sink.take(
                                () -> code.column(b, right),
                                () -> code.get(a.values(), left).times(code.get(b.values(), right)))));
    }

    /** Writes the number of entries in each row. */
    default void count(WorkQueue queue, DataType type, long rows, Array counts) {
        Code code = new Code("count_entries", type);
        code.forEach(queue, rows, row -> {
            Register count = code.literal(0).variable();
            list(code, row, (_, _) -> count.set(count.plus(1)));
            code.setIndex(counts, row, count);
        });
    }

    /** Writes the offsets of a CSR matrix that is to hold the entries. */
    default void measure(WorkQueue queue, Sparse target) {
        Array counts = Array.scratch(queue, DataType.I64, target.rows());
        count(queue, target.type(), target.rows(), counts);
        Structure.accumulate(queue, target.rows(), counts, target.base(), target.major());
    }

    /** Stores the entries in a CSR matrix that has its offsets. */
    default void store(WorkQueue queue, Sparse target) {
        Code code = new Code("store_entries", target.type());
        code.forEach(queue, target.rows(), row -> {
            Register next = code.major(target, row).variable();
            list(code, row, (column, value) -> {
                code.setIndex(target.minor(), next, column.get().plus(code.count(target.base())));
                code.set(target.values(), next, value.get());
                next.set(next.plus(1));
            });
        });
    }
}
