package dev.heddle.sparse;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;

/** A {@code cusparseDnVecDescr_t}. */
final class DenseVector {
    private Dense column;

    private DenseVector(Dense column) {
        this.column = column;
    }

    static void create(LibraryCall call, long vectorOut, long size, long values, int type) {
        Result.INVALID_VALUE.unless(size >= 0);
        Dense column = Dense.vector(new Array(Arguments.valueType(type), values), size);
        Arguments.publish(call, new DenseVector(column), vectorOut);
    }

    static void get(LibraryCall call, DenseVector vector, long sizeOut, long valuesOut, long typeOut) {
        Arguments.putLong(sizeOut, vector.column.rows());
        getValues(call, vector, valuesOut);
        Arguments.putInt(typeOut, vector.column.type().code());
    }

    static void getValues(LibraryCall call, DenseVector vector, long valuesOut) {
        Arguments.putLong(valuesOut, vector.column.values().address());
    }

    static void setValues(LibraryCall call, DenseVector vector, long values) {
        vector.column = vector.column.withValues(new Array(vector.column.type(), values));
    }

    Dense column() {
        return column;
    }
}
