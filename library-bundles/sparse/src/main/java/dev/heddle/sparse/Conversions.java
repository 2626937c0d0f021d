package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.RowSource;
import dev.heddle.sparse.kernel.Structure;
import java.util.function.BiConsumer;

/** Conversions between dense matrices and the sparse formats. */
final class Conversions {
    private Conversions() {}

    /** Writes the number of entries that a CSR matrix's offsets give. */
    static void countEntries(WorkQueue queue, Sparse csr, Array total) {
        Elementwise.shift(queue, 1, csr.major().from(csr.rows()), -csr.base(), total);
    }

    /** Fails unless a matrix that is about to be written has its arrays. */
    static void requireArrays(Sparse matrix) {
        Result.INVALID_VALUE.unless(matrix.major().address() != 0 || (matrix.coordinates() && matrix.nnz() == 0));
        Result.INVALID_VALUE.unless(matrix.nnz() == 0
                || (matrix.minor().address() != 0 && matrix.values().address() != 0));
    }

    static void toDense(
            LibraryCall call,
            Stage stage,
            Handle handle,
            SparseMatrix from,
            DenseMatrix to,
            int algorithm,
            long sizeOutOrBuffer) {
        Sparse sparse = from.stored();
        Dense dense = arrangedLike(from, to);
        handle.perform(call, stage, sizeOutOrBuffer, queue -> {
            Elementwise.scale(queue, Scalar.Known.ZERO, dense);
            Code code = new Code("to_dense", dense.type());
            BiConsumer<Register, Register> store =
                    (row, entry) -> code.set(dense, row, code.column(sparse, entry), code.get(sparse.values(), entry));
            if (sparse.coordinates() || sparse.nnz() == 0) {
                code.forEach(queue, sparse.nnz(), entry -> store.accept(code.major(sparse, entry), entry));
            } else {
                code.forEach(queue, sparse.rows(), row -> code.entries(sparse, row, entry -> store.accept(row, entry)));
            }
        });
    }

    static void fromDense(
            LibraryCall call,
            Stage stage,
            Handle handle,
            DenseMatrix from,
            SparseMatrix to,
            int algorithm,
            long sizeOutOrBuffer) {
        Sparse sparse = to.stored();
        RowSource source = RowSource.nonZeros(arrangedLike(to, from));
        if (stage == Stage.PREPROCESS) {
            long nnz = handle.fetch(
                            call,
                            DataType.I64,
                            (queue, total) -> countEntries(
                                    queue, measured(queue, source, sparse), new Array(DataType.I64, total)))
                    .getLong();
            to.replace(sparse.withNnz(nnz));
        } else if (stage == Stage.RUN) {
            requireArrays(sparse);
        }
        handle.perform(call, stage, sizeOutOrBuffer, queue -> {
            Sparse csr = measured(queue, source, sparse);
            source.store(queue, csr);
            if (sparse.coordinates()) {
                Structure.expandRows(queue, csr, sparse.major());
            }
        });
    }

    static void cooToCsr(LibraryCall call, Handle handle, long rowIndices, int nnz, int rows, long offsets, int base) {
        Array major = Arguments.ints(rowIndices, nnz);
        Array target = Arguments.ints(offsets, rows);
        Sparse coo = new Sparse(true, rows, 0, nnz, major, major, major, Arguments.base(base));
        if (offsets != 0) {
            handle.submit(call, queue -> Structure.compressRows(queue, coo, target));
        }
    }

    static void csrToCoo(LibraryCall call, Handle handle, long offsets, int nnz, int rows, long rowIndices, int base) {
        Array major = Arguments.ints(offsets, rows);
        Array target = Arguments.ints(rowIndices, nnz);
        Sparse csr = Sparse.csr(rows, 0, nnz, major, target, target, Arguments.base(base));
        handle.submit(call, queue -> Structure.expandRows(queue, csr, target));
    }

    static void csrToCsc(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int rows,
            int columns,
            int nnz,
            long values,
            long offsets,
            long indices,
            long cscValues,
            long cscOffsets,
            long cscIndices,
            int valueType,
            int action,
            int base,
            int algorithm,
            long sizeOutOrBuffer) {
        Result.INVALID_VALUE.unless(rows >= 0 && columns >= 0 && nnz >= 0);
        DataType type = Arguments.valueType(valueType);
        long valueCount = Arguments.flag(action) && stage == Stage.RUN ? nnz : 0;
        long indexCount = stage == Stage.RUN ? nnz : 0;
        Sparse csr = Sparse.csr(
                rows,
                columns,
                nnz,
                Arguments.ints(offsets, indexCount),
                Arguments.ints(indices, indexCount),
                Arguments.array(type, values, valueCount),
                Arguments.base(base));
        Array newOffsets = Arguments.ints(cscOffsets, stage == Stage.RUN ? 1 : 0);
        Array newIndices = Arguments.ints(cscIndices, indexCount);
        Array newValues = Arguments.array(type, cscValues, valueCount);
        handle.perform(call, stage, sizeOutOrBuffer, queue -> {
            Array major = Array.scratch(queue, DataType.I32, nnz);
            Array order = Structure.identity(queue, nnz);
            Sparse transpose = new Sparse(true, columns, rows, nnz, major, newIndices, order, base);
            if (nnz > 0) {
                Elementwise.shift(queue, nnz, csr.minor(), 0, major);
                Structure.expandRows(queue, csr, newIndices);
                queue.provider(SparseProvider.class).sort(queue, transpose);
            }
            Structure.compressRows(queue, transpose, newOffsets);
            Elementwise.gather(queue, valueCount, csr.values(), order, 0, newValues);
        });
    }

    /** The dense matrix with the rows that the sparse one is stored by. */
    private static Dense arrangedLike(SparseMatrix sparse, DenseMatrix matrix) {
        Dense dense = sparse.isFlippedBy(Operation.NONE) ? matrix.single().transposed() : matrix.single();
        Result.INVALID_VALUE.unless(dense.rows() == sparse.stored().rows()
                && dense.columns() == sparse.stored().columns());
        Result.NOT_SUPPORTED.unless(
                dense.type() == sparse.stored().type() && sparse.batch().count() == 1);
        return dense;
    }

    /** The target as a CSR matrix with the source's offsets, which are in scratch memory if it has no place for them. */
    private static Sparse measured(WorkQueue queue, RowSource source, Sparse target) {
        Array offsets = target.coordinates() || target.major().address() == 0
                ? Array.scratch(queue, target.major().type(), target.rows() + 1)
                : target.major();
        Sparse csr = Sparse.csr(
                target.rows(), target.columns(), target.nnz(), offsets, target.minor(), target.values(), target.base());
        source.measure(queue, csr);
        return csr;
    }
}
