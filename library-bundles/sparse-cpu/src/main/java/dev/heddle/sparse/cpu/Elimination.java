package dev.heddle.sparse.cpu;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Boost;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.Triangle;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Cursor;
import dev.heddle.sparse.kernel.Value;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Triangular solves and incomplete factorisations. Each row needs those before it, so one block goes through them all. */
final class Elimination {
    private Elimination() {}

    static void solve(WorkQueue queue, Triangle triangle, Dense x) {
        Sparse a = triangle.matrix();
        Lanes lanes = Lanes.across(x.columns());
        boolean backwards = triangle.upper() != triangle.transposed();
        Code.repeatable(queue, "solve", x.type(), List.of(triangle, x), code -> {
            Consumer<Register> solveSide = side -> code.loop(a.rows(), step -> {
                Register row = backwards ? code.count(a.rows() - 1).minus(step) : step;
                solveRow(code, triangle, x, row, side);
            });
            lanes.take(code, code.block(), x.columns(), solveSide);
            code.launch(queue, lanes.groups(x.columns()), lanes.count());
        });
    }

    /** A row's entries gather the unknowns that have been solved, or in a transposed system pass this one on. */
    private static void solveRow(Code code, Triangle triangle, Dense x, Register row, Register side) {
        Sparse a = triangle.matrix();
        Value unknown = code.get(x, row, side).variable();
        Value diagonal = code.number(0).variable();
        code.entries(a, row, entry -> {
            Register column = code.column(a, entry);
            Value value = code.get(a.values(), entry);
            code.when(column.equalTo(row), () -> diagonal.set(value));
            if (!triangle.transposed()) {
                code.when(isInside(triangle, row, column), () -> {
                    Value term = value.times(code.get(x, column, side));
                    unknown.set(unknown.minus(term));
                });
            }
        });
        Value solved = triangle.unit() ? unknown : unknown.over(diagonal);
        code.set(x, row, side, solved);
        if (triangle.transposed()) {
            code.entries(a, row, entry -> {
                Register column = code.column(a, entry);
                code.when(isInside(triangle, row, column), () -> {
                    Value term = code.get(a.values(), entry).times(solved);
                    code.set(x, column, side, code.get(x, column, side).minus(term));
                });
            });
        }
    }

    static void lu(WorkQueue queue, Sparse a, @Nullable Boost boost, Array zeroPivot) {
        factorise(queue, "incomplete_lu", a, zeroPivot, (code, row, diagonals) -> {
            belowDiagonal(code, a, row, diagonals, (entry, above, pivot) -> {
                Value factor = code.get(a.values(), entry).over(code.get(a.values(), pivot));
                code.set(a.values(), entry, factor);
                Cursor own = new Cursor(code, a, row);
                own.entry().set(entry);
                code.kernel()
                        .loop(
                                pivot.plus(1),
                                code.major(a, above.plus(1)),
                                1,
                                other -> code.when(
                                        own.seek(code.column(a, other)),
                                        () -> code.set(
                                                a.values(),
                                                own.entry(),
                                                own.value().minus(factor.times(code.get(a.values(), other))))));
            });
            return diagonal(code, a, row, pivot -> {
                Value value = code.get(a.values(), pivot).variable();
                if (boost != null) {
                    Register tolerance = code.scalar(boost.tolerance()).real();
                    code.when(tolerance.atLeast(value.magnitude()), () -> value.set(code.scalar(boost.value())));
                }
                return value;
            });
        });
    }

    static void cholesky(WorkQueue queue, Sparse a, Array zeroPivot) {
        factorise(queue, "incomplete_cholesky", a, zeroPivot, (code, row, diagonals) -> {
            Value squares = code.number(0).variable();
            belowDiagonal(code, a, row, diagonals, (entry, above, pivot) -> {
                Value rest = code.get(a.values(), entry).variable();
                Cursor own = new Cursor(code, a, row);
                code.kernel()
                        .loop(
                                code.major(a, above),
                                pivot,
                                1,
                                other -> code.when(
                                        own.seek(code.column(a, other)),
                                        () -> rest.set(rest.minus(own.value()
                                                .times(code.get(a.values(), other)
                                                        .conjugate())))));
                Value factor = rest.over(code.get(a.values(), pivot));
                code.set(a.values(), entry, factor);
                squares.set(squares.plus(factor.times(factor.conjugate())));
            });
            // What is not positive definite shows as a zero pivot.
            return diagonal(code, a, row, pivot -> {
                Register square = code.get(a.values(), pivot).minus(squares).real();
                return code.number(square.isPositive().keep(square.sqrt()));
            });
        });
    }

    @FunctionalInterface
    private interface RowStep {
        /** Factorises a row, and returns the entry of its pivot, or -1 if that is zero or missing. */
        Register run(Code code, Register row, Array diagonals);
    }

    @FunctionalInterface
    private interface EntryStep {
        void run(Register entry, Register rowAbove, Register pivotAbove);
    }

    private static void factorise(WorkQueue queue, String name, Sparse a, Array zeroPivot, RowStep step) {
        Array diagonals = Array.scratch(queue, DataType.I32, a.rows());
        Code code = new Code(name, a.type());
        Register firstZero = code.literal(-1).variable();
        code.loop(a.rows(), row -> {
            Register pivot = step.run(code, row, diagonals);
            code.setIndex(diagonals, row, pivot);
            code.when(
                    pivot.equalTo(-1).and(firstZero.equalTo(-1)), () -> firstZero.set(row.plus(code.count(a.base()))));
        });
        code.setIndex(zeroPivot, code.literal(0), firstZero);
        code.launch(queue, 1, 1);
    }

    /** Takes a row's entries left of the diagonal in order, but for those whose column has no pivot. */
    private static void belowDiagonal(Code code, Sparse a, Register row, Array diagonals, EntryStep step) {
        code.entries(a, row, entry -> {
            Register column = code.column(a, entry);
            code.when(column.lessThan(row), () -> {
                Register pivot = code.index(diagonals, column);
                code.when(pivot.equalTo(-1).not(), () -> step.run(entry, column, pivot));
            });
        });
    }

    /** Replaces a row's diagonal by its pivot, and returns what {@link RowStep#run} does. */
    private static Register diagonal(Code code, Sparse a, Register row, Function<Register, Value> pivotAt) {
        Register found = code.literal(-1).variable();
        Cursor own = new Cursor(code, a, row);
        code.when(own.seek(row), () -> {
            Value pivot = pivotAt.apply(own.entry());
            code.set(a.values(), own.entry(), pivot);
            code.when(pivot.isZero().not(), () -> found.set(own.entry()));
        });
        return found;
    }

    private static Register isInside(Triangle triangle, Register row, Register column) {
        return triangle.upper() ? row.lessThan(column) : column.lessThan(row);
    }
}
