package dev.heddle.blas.compute;

import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.RESULT;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a problem in one of BLAS's own precisions, on converted copies of those operands that have another type. Sums
 * of 32-bit integers are exact in doubles. The problem is taken in parts whose copies stay in the processors' caches:
 * a few members of a batch, or a few rows or columns of a long and narrow product.
 */
final class Widening {
    private static final long PART_BYTES = Math.max(Runtime.getRuntime().availableProcessors(), 4) * (512L << 10);

    /** Each slice of a product packs the narrow operand again, which costs little if it is this many times as long. */
    private static final int LEAST_SLICE_ASPECT = 8;

    private final Problem problem;
    private final DataType precision;
    private final List<Parameter> copied = new ArrayList<>();

    /** The operands that are copied are those of another type, and if so asked the irregular ones too. */
    private Widening(Problem problem, boolean irregularToo) {
        this.problem = problem;
        precision = precisionFor(problem.type());
        for (Parameter parameter : problem.routine().operands()) {
            if (problem.operand(parameter) instanceof Stored stored
                    && (stored.type() != typeOf(parameter) || (irregularToo && isIrregular(parameter, stored)))) {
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
        boolean enough = provider.supports(least.widened(problem, new long[least.copied.size()]));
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
        Parameter axis = problem.get(M) >= problem.get(N) ? M : N;
        long length = problem.get(axis);
        long width = sliceWidth(axis);
        Problem slice = problem.slice(axis, 0, width);
        long memberBytes = 1;
        for (Parameter parameter : copied) {
            memberBytes += isShared(parameter) ? 0 : bytesOf(slice, parameter);
        }
        long members = width < length ? 1 : Math.clamp(PART_BYTES / memberBytes, 1, problem.batch());
        long[] copies = new long[copied.size()];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = queue.scratch(bytesOf(slice, copied.get(i)) * (isShared(copied.get(i)) ? 1 : members));
        }
        Problem previous = null;
        for (long first = 0; first < problem.batch(); first += members) {
            Problem some = problem.members(first, Math.min(members, problem.batch() - first));
            long from = 0;
            do {
                Problem part = some.slice(axis, from, Math.min(from + width, length));
                runPart(queue, provider, part, previous, copies);
                previous = part;
                from += width;
            } while (from < length);
        }
    }

    private long sliceWidth(Parameter axis) {
        long length = problem.get(axis);
        if (problem.routine() != Routine.GEMM) {
            return length;
        }
        long across = problem.get(axis == M ? N : M);
        long fitting = PART_BYTES / ((problem.get(K) + across) * precision.bytes());
        long slices = Math.max(length / Math.max(fitting, LEAST_SLICE_ASPECT * across), 1);
        return Math.ceilDiv(length, slices);
    }

    private void runPart(
            WorkQueue queue, BlasProvider provider, Problem part, @Nullable Problem previous, long[] copies) {
        Problem wide = widened(part, copies);
        for (Parameter parameter : copied) {
            boolean stillThere = previous != null && previous.stored(parameter).equals(part.stored(parameter));
            if (isRead(parameter) && (!stillThere || problem.routine().writes(parameter))) {
                convert(queue, parameter, wide, part);
            }
        }
        provider.run(queue, wide);
        for (Parameter parameter : copied) {
            if (problem.routine().writes(parameter)) {
                convert(queue, parameter, part, wide);
            }
        }
    }

    private void convert(WorkQueue queue, Parameter parameter, Problem to, Problem from) {
        long batch = isShared(parameter) ? 1 : to.batch();
        Elementwise.copy(queue, View.of(to, parameter), View.of(from, parameter), to.shape(parameter), batch);
    }

    /** A part of the problem, with the copies at these addresses. */
    private Problem widened(Problem part, long[] copies) {
        Problem.Builder wide = part.toBuilder().type(precision);
        for (Parameter parameter : part.routine().operands()) {
            int index = copied.indexOf(parameter);
            if (index >= 0) {
                Shape shape = part.shape(parameter);
                long step = parameter.kind() == Parameter.Kind.MATRIX ? Math.max(shape.rows(), 1) : 1;
                long stride = isShared(parameter) ? 0 : shape.count();
                wide.set(parameter, Stored.strided(typeOf(parameter), copies[index], step, stride));
            } else if (part.operand(parameter) instanceof Immediate immediate) {
                wide.set(parameter, immediate.as(typeOf(parameter)));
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

    private long bytesOf(Problem part, Parameter parameter) {
        return part.shape(parameter).count() * typeOf(parameter).bytes();
    }
}
