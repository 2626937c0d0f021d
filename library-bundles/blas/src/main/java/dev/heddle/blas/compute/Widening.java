package dev.heddle.blas.compute;

import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.RESULT;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a problem in one of BLAS's own precisions, on converted copies of those operands that have another type. Sums
 * of 32-bit integers are exact in doubles.
 */
final class Widening {
    /** A batch is taken in chunks whose copies stay in the processor's cache. */
    private static final long CHUNK_BYTES = 4 << 20;

    private final Problem problem;
    private final DataType precision;
    private final List<Parameter> copied = new ArrayList<>();

    /** @param everything whether to copy the irregular operands too */
    private Widening(Problem problem, boolean everything) {
        this.problem = problem;
        precision = precisionFor(problem.type());
        for (Parameter parameter : problem.routine().operands()) {
            if (problem.operand(parameter) instanceof Stored stored
                    && (stored.type() != typeOf(parameter) || (everything && isIrregular(parameter, stored)))) {
                copied.add(parameter);
            }
        }
    }

    /** Whether it is batched by pointer, or is a vector that runs backwards. */
    private static boolean isIrregular(Parameter parameter, Stored stored) {
        return stored.indirect() || (parameter.kind() == Parameter.Kind.VECTOR && stored.step() < 0);
    }

    static void run(WorkQueue queue, BlasProvider provider, Problem problem) {
        Widening least = new Widening(problem, false);
        boolean enough = provider.supports(least.chunk(0, problem.batch(), new long[least.copied.size()]));
        (enough ? least : new Widening(problem, true)).run(queue, provider);
    }

    static DataType precisionFor(DataType type) {
        return switch (type) {
            case F16, BF16 -> DataType.F32;
            case I32 -> DataType.F64;
            default -> type;
        };
    }

    private void run(WorkQueue queue, BlasProvider provider) {
        long memberBytes = 1;
        for (Parameter parameter : copied) {
            memberBytes += isShared(parameter) ? 0 : bytesOf(parameter);
        }
        long chunk = Math.min(problem.batch(), Math.max(CHUNK_BYTES / memberBytes, 1));
        long[] copies = new long[copied.size()];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = queue.scratch(bytesOf(copied.get(i)) * (isShared(copied.get(i)) ? 1 : chunk));
        }
        for (long first = 0; first < problem.batch(); first += chunk) {
            Problem wide = chunk(first, Math.min(chunk, problem.batch() - first), copies);
            for (Parameter parameter : copied) {
                if (isRead(parameter) && (first == 0 || !isShared(parameter))) {
                    convert(queue, parameter, View.of(wide, parameter), original(parameter, first), wide.batch());
                }
            }
            provider.run(queue, wide);
            for (Parameter parameter : copied) {
                if (problem.routine().writes(parameter)) {
                    convert(queue, parameter, original(parameter, first), View.of(wide, parameter), wide.batch());
                }
            }
        }
    }

    private void convert(WorkQueue queue, Parameter parameter, View to, View from, long batch) {
        Elementwise.copy(queue, to, from, problem.shape(parameter), isShared(parameter) ? 1 : batch);
    }

    private View original(Parameter parameter, long first) {
        View all = View.of(problem, parameter);
        return new View(all.memory().from(first), all.rowStep(), all.columnStep(), false, false);
    }

    /** Some members of the batch, with the copies at these addresses. */
    private Problem chunk(long first, long count, long[] copies) {
        Problem.Builder wide = problem.toBuilder().type(precision).batch(count);
        for (Parameter parameter : problem.routine().operands()) {
            Operand operand = problem.operand(parameter);
            int index = copied.indexOf(parameter);
            if (index >= 0) {
                Shape shape = problem.shape(parameter);
                long step = parameter.kind() == Parameter.Kind.MATRIX ? Math.max(shape.rows(), 1) : 1;
                long stride = isShared(parameter) ? 0 : shape.count();
                wide.set(parameter, Stored.strided(typeOf(parameter), copies[index], step, stride));
            } else if (operand instanceof Immediate immediate) {
                wide.set(parameter, immediate.as(typeOf(parameter)));
            } else {
                wide.set(parameter, problem.stored(parameter).from(first));
            }
        }
        return wide.build();
    }

    private boolean isRead(Parameter parameter) {
        Routine routine = problem.routine();
        if (!routine.writes(parameter)) {
            return parameter.kind() == Parameter.Kind.SCALAR
                    || problem.stored(parameter).address() != 0;
        }
        return parameter != RESULT && routine != Routine.COPY && !problem.isZero(BETA);
    }

    /** Whether the whole batch has the same one. */
    private boolean isShared(Parameter parameter) {
        Stored stored = problem.stored(parameter);
        return !stored.indirect() && stored.stride() == 0;
    }

    private DataType typeOf(Parameter parameter) {
        return problem.routine().typeOf(parameter, precision);
    }

    private long bytesOf(Parameter parameter) {
        return problem.shape(parameter).count() * typeOf(parameter).bytes();
    }
}
