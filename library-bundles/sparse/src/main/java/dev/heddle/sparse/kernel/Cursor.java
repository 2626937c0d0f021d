package dev.heddle.sparse.kernel;

import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;

/** A thread's place in a row of a CSR matrix, for merging it with another. */
public final class Cursor {
    private final Code code;
    private final Sparse matrix;
    private final Register entry;
    private final Register end;

    public Cursor(Code code, Sparse matrix, Register row) {
        this.code = code;
        this.matrix = matrix;
        entry = code.major(matrix, row).variable();
        end = code.major(matrix, row.plus(1));
    }

    public Register entry() {
        return entry;
    }

    public Register hasMore() {
        return entry.lessThan(end);
    }

    /** The entry's column, or after the last one the number of columns. */
    public Register column() {
        Register column = code.count(matrix.columns()).variable();
        code.when(hasMore(), () -> column.set(code.column(matrix, entry)));
        return column;
    }

    public void advance(Register condition) {
        entry.set(condition.choose(entry.plus(1), entry));
    }

    /** Moves on to the first entry whose column is not before this one, and returns whether it is this one. */
    public Register seek(Register column) {
        code.kernel().repeatWhile(() -> column().lessThan(column), () -> entry.set(entry.plus(1)));
        return column().equalTo(column);
    }

    public Value value() {
        return code.get(matrix.values(), entry);
    }

    /** The entry times a factor where a condition holds, and otherwise zero. */
    Value term(Register condition, Scalar factor) {
        Value term = code.number(0).variable();
        code.when(condition, () -> term.set(code.scalar(factor).times(value())));
        return term;
    }
}
