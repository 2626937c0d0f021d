package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A {@code cusparseMatDescr_t}, which the functions for one type each take beside a matrix's arrays. */
final class MatrixDescriptor {
    enum Property {
        TYPE(4),
        FILL_MODE(2),
        DIAG_TYPE(2),
        INDEX_BASE(2);

        private final int choices;

        Property(int choices) {
            this.choices = choices;
        }
    }

    private static final int GENERAL = 0;

    private final Map<Property, Integer> properties = new ConcurrentHashMap<>();

    static void create(LibraryCall call, long descriptorOut) {
        Arguments.publish(call, new MatrixDescriptor(), descriptorOut);
    }

    static void set(LibraryCall call, Property property, MatrixDescriptor descriptor, int value) {
        Result.INVALID_VALUE.unless(value >= 0 && value < property.choices);
        descriptor.properties.put(property, value);
    }

    static long get(LibraryCall call, Property property, MatrixDescriptor descriptor) {
        return descriptor.properties.getOrDefault(property, 0);
    }

    /** The index base of a general matrix, which is all that the implemented functions take. */
    int base() {
        Result.MATRIX_TYPE_NOT_SUPPORTED.unless(properties.getOrDefault(Property.TYPE, GENERAL) == GENERAL);
        return properties.getOrDefault(Property.INDEX_BASE, 0);
    }

    /** A CSR matrix of which the offsets must exist. Null is allowed for the arrays that the caller does not use. */
    Sparse csr(int rows, int columns, int nnz, long offsets, long minor, DataType type, long values) {
        Result.INVALID_VALUE.unless(columns >= 0 && nnz >= 0);
        return Sparse.csr(
                rows, columns, nnz, Arguments.ints(offsets, rows), Array.ints(minor), new Array(type, values), base());
    }
}
