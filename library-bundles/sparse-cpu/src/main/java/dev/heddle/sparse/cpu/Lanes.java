package dev.heddle.sparse.cpu;

import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import java.util.function.Consumer;

/** How a block takes the columns of a dense operand: one at a time, or a warp's worth at once. */
record Lanes(int count) {
    private static final int FEWEST_FOR_WARP = 6;

    static Lanes across(long columns) {
        return new Lanes(columns < FEWEST_FOR_WARP ? 1 : Code.WARP);
    }

    /** The groups of columns. */
    long groups(long columns) {
        return Math.ceilDiv(columns, count);
    }

    /** Runs code for the thread's column in each group. */
    void takeAll(Code code, long columns, Consumer<Register> body) {
        if (columns == 1) {
            body.accept(code.literal(0));
        } else {
            code.loop(groups(columns), group -> take(code, group, columns, body));
        }
    }

    /** Runs code for the thread's column in a group, if there is one. */
    void take(Code code, Register group, long columns, Consumer<Register> body) {
        if (columns == 1) {
            body.accept(code.literal(0));
        } else {
            Register column = count == 1 ? group : group.times(count).plus(code.thread());
            code.when(column.lessThan(code.count(columns)), () -> body.accept(column));
        }
    }
}
