package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Value;

/** A {@code cusparseSpVecDescr_t}, and the operations between one and a dense vector. */
final class SparseVector {
    /** A matrix of one row, without its offsets. */
    private Sparse row;

    private SparseVector(Sparse row) {
        this.row = row;
    }

    static void create(
            LibraryCall call,
            long vectorOut,
            long size,
            long nnz,
            long indices,
            long values,
            int indexType,
            int base,
            int valueType) {
        Result.INVALID_VALUE.unless(nnz >= 0 && nnz <= size);
        Array minor = new Array(Arguments.indexType(indexType, size), indices);
        Array numbers = new Array(Arguments.valueType(valueType), values);
        Sparse row = Sparse.csr(1, size, nnz, new Array(minor.type(), 0), minor, numbers, Arguments.base(base));
        Arguments.publish(call, new SparseVector(row), vectorOut);
    }

    static void get(
            LibraryCall call,
            SparseVector vector,
            long sizeOut,
            long nnzOut,
            long indicesOut,
            long valuesOut,
            long indexTypeOut,
            long baseOut,
            long valueTypeOut) {
        Arguments.putLong(sizeOut, vector.row.columns());
        Arguments.putLong(nnzOut, vector.row.nnz());
        Arguments.putLong(indicesOut, vector.row.minor().address());
        getValues(call, vector, valuesOut);
        Arguments.putInt(indexTypeOut, Arguments.indexCode(vector.row.minor()));
        getIndexBase(call, vector, baseOut);
        Arguments.putInt(valueTypeOut, vector.row.type().code());
    }

    static void getIndexBase(LibraryCall call, SparseVector vector, long baseOut) {
        Arguments.putInt(baseOut, vector.row.base());
    }

    static void getValues(LibraryCall call, SparseVector vector, long valuesOut) {
        Arguments.putLong(valuesOut, vector.row.values().address());
    }

    static void setValues(LibraryCall call, SparseVector vector, long values) {
        vector.row = vector.row.withValues(new Array(vector.row.type(), values));
    }

    static void gather(LibraryCall call, Handle handle, DenseVector dense, SparseVector sparse) {
        Sparse x = sparse.row;
        Dense y = sparse.partner(dense);
        handle.submit(call, queue -> Elementwise.gather(queue, x.nnz(), y.values(), x.minor(), x.base(), x.values()));
    }

    static void scatter(LibraryCall call, Handle handle, SparseVector sparse, DenseVector dense) {
        Sparse x = sparse.row;
        Dense y = sparse.partner(dense);
        handle.submit(call, queue -> {
            Code code = new Code("scatter", x.type());
            code.forEach(queue, x.nnz(), i -> code.set(y.values(), code.column(x, i), code.get(x.values(), i)));
        });
    }

    static void axpby(
            LibraryCall call, Handle handle, long alphaAt, SparseVector sparse, long betaAt, DenseVector dense) {
        Sparse x = sparse.row;
        Dense y = sparse.partner(dense);
        DataType compute = Types.compute(Types.widened(y.type()).code(), y.type());
        Scalar alpha = handle.scalar(alphaAt, compute);
        Scalar beta = handle.scalar(betaAt, compute);
        handle.submit(
                call,
                queue -> Types.update(queue, y, compute, sum -> {
                    Elementwise.scale(queue, beta, sum);
                    Code code = new Code("axpy", compute);
                    code.forEach(queue, x.nnz(), i -> {
                        Register at = code.column(x, i);
                        Value term = code.scalar(alpha).times(code.get(x.values(), i));
                        code.set(sum.values(), at, code.get(sum.values(), at).plus(term));
                    });
                }));
    }

    static void dot(
            LibraryCall call,
            Stage stage,
            Handle handle,
            int operation,
            SparseVector sparse,
            DenseVector dense,
            long result,
            int computeType,
            long sizeOutOrBuffer) {
        Sparse x = sparse.row;
        Dense y = sparse.partner(dense);
        boolean conjugated = Operation.of(operation).conjugates();
        DataType compute = Types.compute(computeType, Types.widened(x.type()));
        if (stage == Stage.BUFFER_SIZE) {
            Handle.reportBufferSize(sizeOutOrBuffer);
            return;
        }
        handle.deliver(call, result, compute, (queue, sum) -> {
            Array offsets = Array.scratch(queue, x.minor().type(), 2);
            Elementwise.ramp(queue, 2, x.base(), x.nnz(), offsets);
            Sparse row = Elementwise.as(queue, x.withArrays(offsets, x.minor(), x.values()), compute, conjugated);
            Dense column = Elementwise.as(queue, y, compute, false);
            Products.multiply(
                    queue,
                    Scalar.Known.ONE,
                    row,
                    false,
                    column,
                    Scalar.Known.ZERO,
                    Dense.vector(new Array(compute, sum), 1));
        });
    }

    private Dense partner(DenseVector dense) {
        Result.INVALID_VALUE.unless(dense.column().rows() == row.columns());
        Result.NOT_SUPPORTED.unless(dense.column().type() == row.type());
        return dense.column();
    }
}
