package dev.heddle.blas.rocm;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.DIAGONAL;
import static dev.heddle.api.library.blas.Parameter.FILL;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.PIVOTS;
import static dev.heddle.api.library.blas.Parameter.SIDE;
import static dev.heddle.api.library.blas.Parameter.TAU;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.rocm.RocmBinding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The function of rocBLAS or rocSOLVER for a problem, with its arguments. */
final class RocblasCall {
    private static final int SLOT_BYTES = 48;

    /** A routine has at most two scalars that can be on the host. */
    static final int SCALAR_BYTES = 2 * SLOT_BYTES;

    private static final int MOST_ARGUMENTS = 32;

    private static final Map<Parameter, List<String>> OPTIONS = Map.of(
            SIDE, List.of("rocblas_side_left", "rocblas_side_right"),
            FILL, List.of("rocblas_fill_lower", "rocblas_fill_upper"),
            DIAGONAL, List.of("rocblas_diagonal_non_unit", "rocblas_diagonal_unit"),
            OPERATION,
                    List.of(
                            "rocblas_operation_none",
                            "rocblas_operation_transpose",
                            "rocblas_operation_conjugate_transpose"));

    private static final Map<DataType, String> TYPES = Map.of(
            DataType.F16, "rocblas_datatype_f16_r",
            DataType.BF16, "rocblas_datatype_bf16_r",
            DataType.F32, "rocblas_datatype_f32_r",
            DataType.I8, "rocblas_datatype_i8_r",
            DataType.I32, "rocblas_datatype_i32_r");

    private final RocmBinding rocblas;
    private final Problem problem;
    private final Routine routine;
    private final boolean listed;
    private final boolean strided;
    private final boolean typed;
    private final long[] arguments = new long[MOST_ARGUMENTS];
    private int count;
    private int scalars;

    RocblasCall(RocmBinding rocblas, long handle, Problem problem, long slots) {
        this.rocblas = rocblas;
        this.problem = problem;
        routine = problem.routine();
        listed = isListed(problem);
        typed = routine == Routine.GEMM && !problem.isUniform();
        // On 16-bit operands there is no gemv without a batch.
        strided = !listed && (problem.batch() > 1 || (routine == Routine.GEMV && !problem.isUniform()));
        add(handle);
        for (Parameter parameter : routine.parameters()) {
            add(parameter, slots);
        }
        if (typed) {
            // D, which is C.
            add(C, slots);
        }
        if (listed || strided) {
            add(problem.batch());
        }
        if (typed) {
            add(constantFor(problem.type()));
            add(rocblas.constant("rocblas_gemm_algo_standard"));
            // No solution's index, and no flags.
            add(0);
            add(0);
        }
    }

    static boolean exists(Problem problem) {
        Routine routine = problem.routine();
        for (Parameter parameter : routine.operands()) {
            if (parameter.hasStep() && problem.stored(parameter).indirect() != isListed(problem)) {
                return false;
            }
        }
        // One pointer mode holds for both factors.
        if (routine == Routine.GEAM && problem.operand(Parameter.ALPHA) instanceof Stored) {
            return problem.operand(Parameter.BETA) instanceof Stored;
        }
        if (problem.isUniform()) {
            return routine != Routine.TPTTR && routine != Routine.TRTTP;
        }
        if (routine != Routine.GEMM && routine != Routine.GEMV) {
            return false;
        }
        DataType in = problem.operand(A).type();
        return in == DataType.F16 || in == DataType.BF16 || problem.type() == DataType.I32;
    }

    private static boolean isListed(Problem problem) {
        return problem.routine().has(A) && problem.stored(A).indirect();
    }

    String name() {
        String stem = typed ? "gemm" : problem.isUniform() ? routine.nameIn(problem.type()) : halfGemv();
        String batching = listed ? "_batched" : strided ? "_strided_batched" : "";
        return (routine.isFromLapack() ? "rocsolver_" : "rocblas_") + stem + batching + (typed ? "_ex" : "");
    }

    /** Its letters are for the types of the input, the computation and the output. */
    private String halfGemv() {
        String in = problem.operand(A).type() == DataType.F16 ? "h" : "t";
        return in + "s" + (problem.operand(Y).type() == DataType.F32 ? "s" : in) + "gemv";
    }

    long[] arguments() {
        return Arrays.copyOf(arguments, count);
    }

    boolean hasScalarsOnHost() {
        return scalars > 0;
    }

    private void add(Parameter parameter, long slots) {
        if (parameter.kind() == Parameter.Kind.OPTION) {
            List<String> names = Objects.requireNonNull(OPTIONS.get(parameter == OPERATION_B ? OPERATION : parameter));
            add(rocblas.constant(names.get((int) problem.get(parameter))));
        } else if (parameter.kind() == Parameter.Kind.SIZE) {
            add(problem.get(parameter));
        } else if (problem.operand(parameter) instanceof Immediate known) {
            long slot = slots + (long) SLOT_BYTES * scalars++;
            known.write(slot);
            add(slot);
        } else {
            Stored stored = problem.stored(parameter);
            add(stored.address());
            if (typed && parameter.hasStep()) {
                add(constantFor(stored.type()));
            }
            if (parameter.hasStep()) {
                add(stored.step());
            }
            if ((strided && parameter.hasStep()) || parameter == PIVOTS || parameter == TAU) {
                add(stored.stride());
            }
        }
    }

    private long constantFor(DataType type) {
        return rocblas.constant(Objects.requireNonNull(TYPES.get(type)));
    }

    private void add(long argument) {
        arguments[count++] = argument;
    }
}
