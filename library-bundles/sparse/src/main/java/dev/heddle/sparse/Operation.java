package dev.heddle.sparse;

import dev.heddle.api.library.sparse.Dense;
import java.util.List;

/** A {@code cusparseOperation_t}. */
enum Operation {
    NONE,
    TRANSPOSE,
    CONJUGATE_TRANSPOSE;

    private static final List<Operation> BY_CODE = List.of(values());

    static Operation of(int code) {
        Result.INVALID_VALUE.unless(code >= 0 && code < BY_CODE.size());
        return BY_CODE.get(code);
    }

    boolean transposes() {
        return this != NONE;
    }

    boolean conjugates() {
        return this == CONJUGATE_TRANSPOSE;
    }

    /** The matrix as this operation arranges it. Conjugating is left to the caller. */
    Dense arrange(Dense matrix) {
        return transposes() ? matrix.transposed() : matrix;
    }
}
