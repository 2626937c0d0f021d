package dev.heddle.sparse;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.os.NativeMemory;

/** A {@code cusparseSpMatDescr_t}. */
final class SparseMatrix {
    enum Format {
        CSR(1),
        CSC(2),
        COO(3);

        private final int code;

        Format(int code) {
            this.code = code;
        }
    }

    private static final int FILL_MODE = 0;
    private static final int DIAG_TYPE = 1;

    private final Format format;
    private final boolean[] attributes = new boolean[2];
    private Batch<Sparse> batch;

    private SparseMatrix(Format format, Sparse stored) {
        this.format = format;
        batch = Batch.single(stored);
    }

    static void createCompressed(
            LibraryCall call,
            Format format,
            long matrixOut,
            long rows,
            long columns,
            long nnz,
            long offsets,
            long indices,
            long values,
            int offsetType,
            int indexType,
            int base,
            int valueType) {
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0 && nnz >= 0);
        Result.INVALID_VALUE.unless(
                Math.multiplyHigh(rows, columns) != 0 || Long.compareUnsigned(nnz, rows * columns) <= 0);
        long extent = Math.max(rows, columns);
        boolean flipped = format == Format.CSC;
        Sparse stored = new Sparse(
                format == Format.COO,
                flipped ? columns : rows,
                flipped ? rows : columns,
                nnz,
                new Array(Arguments.indexType(offsetType, nnz), offsets),
                new Array(Arguments.indexType(indexType, extent), indices),
                new Array(Arguments.valueType(valueType), values),
                Arguments.base(base));
        Result.NOT_SUPPORTED.unless(
                stored.major().type().bytes() >= stored.minor().type().bytes());
        Arguments.publish(call, new SparseMatrix(format, stored), matrixOut);
    }

    static void createCoo(
            LibraryCall call,
            long matrixOut,
            long rows,
            long columns,
            long nnz,
            long rowIndices,
            long columnIndices,
            long values,
            int indexType,
            int base,
            int valueType) {
        createCompressed(
                call,
                Format.COO,
                matrixOut,
                rows,
                columns,
                nnz,
                rowIndices,
                columnIndices,
                values,
                indexType,
                indexType,
                base,
                valueType);
    }

    static void getCompressed(
            LibraryCall call,
            Format format,
            SparseMatrix matrix,
            long rowsOut,
            long columnsOut,
            long nnzOut,
            long offsetsOut,
            long indicesOut,
            long valuesOut,
            long offsetTypeOut,
            long indexTypeOut,
            long baseOut,
            long valueTypeOut) {
        Result.INVALID_VALUE.unless(matrix.format == format);
        Sparse stored = matrix.stored();
        getSize(call, matrix, rowsOut, columnsOut, nnzOut);
        Arguments.putLong(offsetsOut, stored.major().address());
        Arguments.putLong(indicesOut, stored.minor().address());
        getValues(call, matrix, valuesOut);
        Arguments.putInt(offsetTypeOut, Arguments.indexCode(stored.major()));
        Arguments.putInt(indexTypeOut, Arguments.indexCode(stored.minor()));
        getIndexBase(call, matrix, baseOut);
        Arguments.putInt(valueTypeOut, stored.type().code());
    }

    static void getCoo(
            LibraryCall call,
            SparseMatrix matrix,
            long rowsOut,
            long columnsOut,
            long nnzOut,
            long rowIndicesOut,
            long columnIndicesOut,
            long valuesOut,
            long indexTypeOut,
            long baseOut,
            long valueTypeOut) {
        getCompressed(
                call,
                Format.COO,
                matrix,
                rowsOut,
                columnsOut,
                nnzOut,
                rowIndicesOut,
                columnIndicesOut,
                valuesOut,
                indexTypeOut,
                indexTypeOut,
                baseOut,
                valueTypeOut);
    }

    static void setPointers(LibraryCall call, Format format, SparseMatrix matrix, long major, long minor, long values) {
        Result.INVALID_VALUE.unless(matrix.format == format);
        Sparse old = matrix.stored();
        matrix.replace(old.withArrays(
                new Array(old.major().type(), major),
                new Array(old.minor().type(), minor),
                new Array(old.type(), values)));
    }

    static void getSize(LibraryCall call, SparseMatrix matrix, long rowsOut, long columnsOut, long nnzOut) {
        Arguments.putLong(rowsOut, matrix.rows(Operation.NONE));
        Arguments.putLong(columnsOut, matrix.columns(Operation.NONE));
        Arguments.putLong(nnzOut, matrix.stored().nnz());
    }

    static void getFormat(LibraryCall call, SparseMatrix matrix, long formatOut) {
        Arguments.putInt(formatOut, matrix.format.code);
    }

    static void getIndexBase(LibraryCall call, SparseMatrix matrix, long baseOut) {
        Arguments.putInt(baseOut, matrix.stored().base());
    }

    static void getValues(LibraryCall call, SparseMatrix matrix, long valuesOut) {
        Arguments.putLong(valuesOut, matrix.stored().values().address());
    }

    static void setValues(LibraryCall call, SparseMatrix matrix, long values) {
        Sparse old = matrix.stored();
        matrix.replace(old.withValues(new Array(old.type(), values)));
    }

    static void getBatch(LibraryCall call, SparseMatrix matrix, long countOut) {
        Arguments.putInt(countOut, matrix.batch.count());
    }

    static void setCsrBatch(LibraryCall call, SparseMatrix matrix, int count, long offsetStride, long entryStride) {
        matrix.setBatch(Format.CSR, count, offsetStride, entryStride);
    }

    static void setCooBatch(LibraryCall call, SparseMatrix matrix, int count, long stride) {
        matrix.setBatch(Format.COO, count, stride, stride);
    }

    static void getAttribute(LibraryCall call, SparseMatrix matrix, int attribute, long data, long bytes) {
        Arguments.putInt(data, matrix.attributes[attribute(attribute, bytes)] ? 1 : 0);
    }

    static void setAttribute(LibraryCall call, SparseMatrix matrix, int attribute, long data, long bytes) {
        matrix.attributes[attribute(attribute, bytes)] = Arguments.flag(NativeMemory.getInt(Arguments.notNull(data)));
    }

    Format format() {
        return format;
    }

    /** The first matrix of the batch, or for the CSC format its transpose. */
    Sparse stored() {
        return batch.first();
    }

    Batch<Sparse> batch() {
        return batch;
    }

    void replace(Sparse stored) {
        batch = batch.withFirst(stored);
    }

    /** Whether the result of an operation is the transpose of what is stored. */
    boolean isFlippedBy(Operation operation) {
        return operation.transposes() != (format == Format.CSC);
    }

    long rows(Operation operation) {
        return isFlippedBy(operation) ? stored().columns() : stored().rows();
    }

    long columns(Operation operation) {
        return isFlippedBy(operation) ? stored().rows() : stored().columns();
    }

    /** Whether the fill mode picks the upper triangle of what is stored. */
    boolean storesUpper() {
        return attributes[FILL_MODE] != (format == Format.CSC);
    }

    boolean hasUnitDiagonal() {
        return attributes[DIAG_TYPE];
    }

    private void setBatch(Format expected, int count, long majorStride, long entryStride) {
        Result.INVALID_VALUE.unless(format == expected && count > 0 && majorStride >= 0 && entryStride >= 0);
        batch = new Batch<>(
                stored(),
                count,
                (first, i) -> first.withArrays(
                        first.major().from(i * majorStride),
                        first.minor().from(i * entryStride),
                        first.values().from(i * entryStride)));
    }

    private static int attribute(int attribute, long bytes) {
        Result.INVALID_VALUE.unless((attribute == FILL_MODE || attribute == DIAG_TYPE) && bytes == Integer.BYTES);
        return attribute;
    }
}
