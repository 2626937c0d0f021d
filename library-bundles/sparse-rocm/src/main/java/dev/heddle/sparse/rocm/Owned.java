package dev.heddle.sparse.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.rocm.RocmBinding;
import java.util.ArrayDeque;
import java.util.Deque;

/** Objects of rocSPARSE's, which are destroyed together. Names leave out the prefix {@code rocsparse_}. */
final class Owned implements AutoCloseable {
    private final RocmBinding binding;
    private final Deque<Runnable> destructors = new ArrayDeque<>();

    Owned(RocmBinding binding) {
        this.binding = binding;
    }

    /** Calls a function. A zero pivot is a result, which the caller reads elsewhere. */
    void call(String function, long... arguments) {
        int status = binding.function("rocsparse_" + function).call(arguments);
        if (status != constant("status_success") && status != constant("status_zero_pivot")) {
            throw new HeddleException(
                    status == constant("status_memory_error") ? Status.OUT_OF_MEMORY : Status.NOT_SUPPORTED,
                    "rocsparse_" + function + " failed with rocsparse_status " + status);
        }
    }

    long constant(String name) {
        return binding.constant("rocsparse_" + name);
    }

    /** Makes an object with {@code create_KIND}, that {@code destroy_TYPE} ends. */
    long create(String kind, String type, long... arguments) {
        long object = RocmBinding.created(all -> call("create_" + kind, all), arguments);
        destructors.push(() -> call("destroy_" + type, object));
        return object;
    }

    long info() {
        return create("mat_info", "mat_info");
    }

    /** What the functions for one type each take beside a matrix's arrays. */
    long descriptor(Sparse matrix) {
        long descriptor = create("mat_descr", "mat_descr");
        call("set_mat_index_base", descriptor, base(matrix));
        return descriptor;
    }

    long sparse(Sparse m) {
        long major = m.major().address();
        long minor = m.minor().address();
        long values = m.values().address();
        return m.coordinates()
                ? create(
                        "coo_descr",
                        "spmat_descr",
                        m.rows(),
                        m.columns(),
                        m.nnz(),
                        major,
                        minor,
                        values,
                        indexType(m.minor()),
                        base(m),
                        type(m.type()))
                : create(
                        "csr_descr",
                        "spmat_descr",
                        m.rows(),
                        m.columns(),
                        m.nnz(),
                        major,
                        minor,
                        values,
                        indexType(m.major()),
                        indexType(m.minor()),
                        base(m),
                        type(m.type()));
    }

    long dense(Dense m) {
        return create(
                "dnmat_descr",
                "dnmat_descr",
                m.rows(),
                m.columns(),
                m.ld(),
                m.values().address(),
                type(m.type()),
                constant(m.rowMajor() ? "order_row" : "order_column"));
    }

    long operation(boolean transposed) {
        return constant(transposed ? "operation_transpose" : "operation_none");
    }

    long type(DataType type) {
        return constant(
                (type.real() == DataType.F32 ? "datatype_f32" : "datatype_f64") + (type.isComplex() ? "_c" : "_r"));
    }

    @Override
    public void close() {
        while (!destructors.isEmpty()) {
            destructors.pop().run();
        }
    }

    private long base(Sparse matrix) {
        return constant(matrix.base() == 0 ? "index_base_zero" : "index_base_one");
    }

    private long indexType(Array indices) {
        return constant(indices.type() == DataType.I32 ? "indextype_i32" : "indextype_i64");
    }
}
