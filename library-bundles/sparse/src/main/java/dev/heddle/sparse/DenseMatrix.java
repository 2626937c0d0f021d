package dev.heddle.sparse;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;

/** A {@code cusparseDnMatDescr_t}. */
final class DenseMatrix {
    private static final int ORDER_COL = 1;
    private static final int ORDER_ROW = 2;

    private Dense first;
    private int count = 1;
    private long stride;

    private DenseMatrix(Dense first) {
        this.first = first;
    }

    static void create(
            LibraryCall call, long matrixOut, long rows, long columns, long ld, long values, int type, int order) {
        Result.INVALID_VALUE.unless(order == ORDER_COL || order == ORDER_ROW);
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0 && ld >= (order == ORDER_ROW ? columns : rows));
        Array array = new Array(Arguments.valueType(type), values);
        Arguments.publish(call, new DenseMatrix(new Dense(array, rows, columns, ld, order == ORDER_ROW)), matrixOut);
    }

    static void get(
            LibraryCall call,
            DenseMatrix matrix,
            long rowsOut,
            long columnsOut,
            long ldOut,
            long valuesOut,
            long typeOut,
            long orderOut) {
        Arguments.putLong(rowsOut, matrix.first.rows());
        Arguments.putLong(columnsOut, matrix.first.columns());
        Arguments.putLong(ldOut, matrix.first.ld());
        getValues(call, matrix, valuesOut);
        Arguments.putInt(typeOut, matrix.first.type().code());
        Arguments.putInt(orderOut, matrix.first.rowMajor() ? ORDER_ROW : ORDER_COL);
    }

    static void getValues(LibraryCall call, DenseMatrix matrix, long valuesOut) {
        Arguments.putLong(valuesOut, matrix.first.values().address());
    }

    static void setValues(LibraryCall call, DenseMatrix matrix, long values) {
        matrix.first = matrix.first.withValues(new Array(matrix.first.type(), values));
    }

    static void getBatch(LibraryCall call, DenseMatrix matrix, long countOut, long strideOut) {
        Arguments.putInt(countOut, matrix.count);
        Arguments.putLong(strideOut, matrix.stride);
    }

    static void setBatch(LibraryCall call, DenseMatrix matrix, int count, long stride) {
        Result.INVALID_VALUE.unless(count > 0 && stride >= 0);
        matrix.count = count;
        matrix.stride = stride;
    }

    /** The matrix, for operations that take no batches. */
    Dense single() {
        Result.NOT_SUPPORTED.unless(count == 1);
        return first;
    }

    Batch<Dense> batch(Operation operation) {
        long step = stride;
        return new Batch<>(
                operation.arrange(first),
                count,
                (dense, i) -> dense.withValues(dense.values().from(i * step)));
    }
}
