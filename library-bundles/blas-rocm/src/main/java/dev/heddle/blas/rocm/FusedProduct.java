package dev.heddle.blas.rocm;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** hipBLASLt's descriptors and algorithm for products of one kind. They are made at the first use, on the queue's device. */
final class FusedProduct implements AutoCloseable {
    /** On another processor, hipBLASLt may end the process for want of kernels. */
    private static final Set<String> PROCESSORS =
            Set.of("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1101", "gfx1200", "gfx1201");

    private static final long MOST_WORKSPACE_BYTES = 32 << 20;

    /** Of a {@code hipblasLtMatmulHeuristicResult_t}, which starts with the algorithm. */
    private static final int RESULT_BYTES = 56;

    private static final int WORKSPACE_SIZE = 24;

    private static final Map<DataType, String> TYPES =
            Map.of(DataType.F32, "HIP_R_32F", DataType.F16, "HIP_R_16F", DataType.BF16, "HIP_R_16BF");

    private record Matrix(DataType type, Shape shape, long step, long stride) {
        Matrix(Stored stored, Shape shape) {
            this(stored.type(), shape, stored.step(), stored.stride());
        }
    }

    /** @param matrices A, B, C and D */
    private record Kind(
            List<Matrix> matrices,
            long batch,
            boolean transposesA,
            boolean transposesB,
            Optional<DataType> bias,
            Matmul.Activation activation) {}

    /** A queue's {@code hipblasLtHandle_t}. */
    private static final class Context implements AutoCloseable {
        private final RocmBinding library;
        private long handle;

        Context(RocmBinding library) {
            this.library = library;
        }

        @Override
        public void close() {
            if (handle != 0) {
                library.function("hipblasLtDestroy").call(handle);
            }
        }
    }

    private final RocmBinding library;
    private final Kind kind;
    private final MemorySegment result = Arena.ofAuto().allocate(RESULT_BYTES, Long.BYTES);
    private final MemorySegment slots = Arena.ofAuto().allocate(2L * Long.BYTES, Long.BYTES);
    private final List<Long> layouts = new ArrayList<>();
    private long descriptor;
    private boolean searched;
    private boolean found;

    private FusedProduct(RocmBinding library, Kind kind) {
        this.library = library;
        this.kind = kind;
    }

    /** The rest runs as well on rocBLAS, or is beyond some releases of hipBLASLt. */
    static boolean isPossible(Matmul matmul, String processor) {
        Problem product = matmul.product();
        View bias = matmul.bias().orElse(null);
        return PROCESSORS.contains(processor)
                && product.type() == DataType.F32
                && TYPES.containsKey(product.operand(A).type())
                && product.get(K) > 0
                && product.operand(ALPHA) instanceof Immediate
                && !product.isZero(ALPHA)
                && !product.stored(C).indirect()
                && matmul.c().rowStep() == 1
                && matmul.c().columnStep() >= product.get(M)
                && (bias == null || (bias.rowStep() == 1 && bias.memory().stride() == 0));
    }

    /** Returns false if hipBLASLt has no algorithm for it. */
    static boolean run(WorkQueue queue, RocmBinding library, Matmul matmul) {
        Problem product = matmul.product();
        Stored c = product.isZero(BETA) ? product.stored(C) : matmul.c().memory();
        Kind kind = new Kind(
                List.of(
                        new Matrix(product.stored(A), product.shape(A)),
                        new Matrix(product.stored(B), product.shape(B)),
                        new Matrix(c, product.shape(C)),
                        new Matrix(product.stored(C), product.shape(C))),
                product.batch(),
                product.get(OPERATION) != AS_IS,
                product.get(OPERATION_B) != AS_IS,
                matmul.bias().map(view -> view.memory().type()),
                matmul.activation());
        Context context = queue.cached(Context.class, Context.class, () -> new Context(library));
        FusedProduct plan = queue.cached(kind, FusedProduct.class, () -> new FusedProduct(library, kind));
        if (!plan.searched) {
            queue.onNativeQueue(_ -> plan.search(context, matmul));
        }
        if (plan.found) {
            long bytes = plan.result.get(ValueLayout.JAVA_LONG, WORKSPACE_SIZE);
            long workspace = bytes == 0 ? 0 : queue.scratch(bytes);
            queue.onNativeQueue(stream -> plan.multiply(context, matmul, c, workspace, bytes, stream));
        }
        return plan.found;
    }

    private void search(Context context, Matmul matmul) {
        searched = true;
        if (context.handle == 0) {
            context.handle = create("hipblasLtCreate");
        }
        describe(matmul);
        long preference = create("hipblasLtMatmulPreferenceCreate");
        try {
            set(
                    "hipblasLtMatmulPreferenceSetAttribute",
                    preference,
                    "HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES",
                    MOST_WORKSPACE_BYTES,
                    Long.BYTES);
            int status = library.function("hipblasLtMatmulAlgoGetHeuristic")
                    .call(
                            context.handle,
                            descriptor,
                            layouts.get(0),
                            layouts.get(1),
                            layouts.get(2),
                            layouts.get(3),
                            preference,
                            1,
                            result.address(),
                            slots.address());
            found = status == 0 && NativeMemory.getInt(slots.address()) > 0;
        } finally {
            library.function("hipblasLtMatmulPreferenceDestroy").call(preference);
        }
    }

    private void describe(Matmul matmul) {
        for (Matrix matrix : kind.matrices) {
            long layout = create(
                    "hipblasLtMatrixLayoutCreate",
                    constantFor(matrix.type),
                    matrix.shape.rows(),
                    matrix.shape.columns(),
                    matrix.step);
            layouts.add(layout);
            set(
                    "hipblasLtMatrixLayoutSetAttribute",
                    layout,
                    "HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT",
                    kind.batch,
                    Integer.BYTES);
            set(
                    "hipblasLtMatrixLayoutSetAttribute",
                    layout,
                    "HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET",
                    matrix.stride,
                    Long.BYTES);
        }
        descriptor =
                create("hipblasLtMatmulDescCreate", library.constant("HIPBLAS_COMPUTE_32F"), constantFor(DataType.F32));
        String steps = (kind.activation == Matmul.Activation.NONE ? "" : "_" + kind.activation.name())
                + (kind.bias.isPresent() ? "_BIAS" : "");
        describe(
                "EPILOGUE",
                library.constant("HIPBLASLT_EPILOGUE" + (steps.isEmpty() ? "_DEFAULT" : steps)),
                Integer.BYTES);
        describe("TRANSA", library.constant(kind.transposesA ? "HIPBLAS_OP_T" : "HIPBLAS_OP_N"), Integer.BYTES);
        describe("TRANSB", library.constant(kind.transposesB ? "HIPBLAS_OP_T" : "HIPBLAS_OP_N"), Integer.BYTES);
        kind.bias.ifPresent(type -> describe("BIAS_DATA_TYPE", constantFor(type), Integer.BYTES));
        describeBias(matmul);
    }

    private void describeBias(Matmul matmul) {
        matmul.bias().ifPresent(bias -> describe("BIAS_POINTER", bias.memory().address(), Long.BYTES));
    }

    private void multiply(Context context, Matmul matmul, Stored c, long workspace, long workspaceBytes, long stream) {
        Problem product = matmul.product();
        describeBias(matmul);
        long alpha = slots.address();
        long beta = alpha + Long.BYTES;
        ((Immediate) product.operand(ALPHA)).write(alpha);
        ((Immediate) product.operand(BETA)).write(beta);
        call(
                "hipblasLtMatmul",
                context.handle,
                descriptor,
                alpha,
                product.stored(A).address(),
                layouts.get(0),
                product.stored(B).address(),
                layouts.get(1),
                beta,
                c.address(),
                layouts.get(2),
                product.stored(C).address(),
                layouts.get(3),
                result.address(),
                workspace,
                workspaceBytes,
                stream);
    }

    private void describe(String attribute, long value, int bytes) {
        set("hipblasLtMatmulDescSetAttribute", descriptor, "HIPBLASLT_MATMUL_DESC_" + attribute, value, bytes);
    }

    private void set(String function, long object, String attribute, long value, int bytes) {
        NativeMemory.putLong(slots.address(), value);
        call(function, object, library.constant(attribute), slots.address(), bytes);
    }

    private long create(String function, long... arguments) {
        return RocmBinding.created(all -> call(function, all), arguments);
    }

    private long constantFor(DataType type) {
        return library.constant(Objects.requireNonNull(TYPES.get(type)));
    }

    private void call(String function, long... arguments) {
        int status = library.function(function).call(arguments);
        if (status != 0) {
            Status cause = status == library.constant("HIPBLAS_STATUS_ALLOC_FAILED")
                    ? Status.OUT_OF_MEMORY
                    : Status.LAUNCH_FAILED;
            throw new HeddleException(cause, function + " failed with hipblasStatus_t " + status);
        }
    }

    @Override
    public void close() {
        layouts.forEach(
                layout -> library.function("hipblasLtMatrixLayoutDestroy").call(layout));
        if (descriptor != 0) {
            library.function("hipblasLtMatmulDescDestroy").call(descriptor);
        }
    }
}
