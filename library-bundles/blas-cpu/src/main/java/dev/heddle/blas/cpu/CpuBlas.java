package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.RESULT;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.Host;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Operands;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Deals a problem's members and their pieces out to the CPU's workers. */
final class CpuBlas implements BlasProvider {
    /** Less work than this is not worth a thread of its own. */
    private static final double LEAST_NANOS = 15_000;

    /** A sum is cut by its length alone, so that it does not depend on the number of processors. */
    private static final int MOST_PARTIAL_SUMS = 64;

    private final Host host;
    private final int processors = Runtime.getRuntime().availableProcessors();
    private volatile @Nullable OpenBlas library;

    CpuBlas(Host host) {
        this.host = host;
    }

    @Override
    public void open() {
        library();
    }

    private OpenBlas library() {
        OpenBlas loaded = library;
        return loaded != null ? loaded : load();
    }

    private synchronized OpenBlas load() {
        OpenBlas loaded = Objects.requireNonNullElseGet(library, () -> new OpenBlas(host));
        library = loaded;
        return loaded;
    }

    @Override
    public boolean supports(Problem problem) {
        return switch (problem.routine()) {
            case GEAM, DGMM, TPTTR, TRTTP -> false;
            // OpenBLAS starts complex vectors that run backwards at the wrong element here.
            case SYR2 ->
                problem.isUniform()
                        && problem.stored(X).step() > 0
                        && problem.stored(Y).step() > 0;
            default -> problem.isUniform();
        };
    }

    @Override
    public void run(WorkQueue queue, Problem asked) {
        Problem problem = ThinProduct.simplified(asked);
        OpenBlas blas = library();
        double nanos = Pieces.nanosOf(problem);
        long worthwhile = Math.clamp((long) (nanos / LEAST_NANOS), 1, Pieces.most(problem));
        if (problem.routine().has(RESULT) && worthwhile > 1) {
            sumInPieces(queue, blas, problem, Math.min(worthwhile, MOST_PARTIAL_SUMS));
            return;
        }
        long batch = problem.batch();
        // Few members are cut so that the pieces come out even among the processors.
        long pieces = batch >= 4L * processors
                ? 1
                : Math.min(worthwhile, processors / greatestCommonDivisor(batch, processors));
        long membersOfPart = Math.max((long) (LEAST_NANOS / nanos), 1);
        queue.onHost(Math.ceilDiv(batch, membersOfPart) * pieces, (memory, part) -> {
            long first = part / pieces * membersOfPart;
            long end = Math.min(first + membersOfPart, batch);
            if (problem.routine().isFromLapack()) {
                new LapackCalls(blas, memory, problem).run(first, end);
            } else {
                BlasCalls calls = new BlasCalls(blas, memory);
                Pieces.visit(withKnownFactors(memory, problem), part % pieces, pieces, piece -> {
                    if (!isEmpty(piece)) {
                        calls.run(piece, first, end);
                    }
                });
            }
        });
    }

    private static void sumInPieces(WorkQueue queue, OpenBlas blas, Problem problem, long pieces) {
        DataType type = problem.operand(RESULT).type();
        Stored partials = Stored.strided(type, queue.scratch((pieces + 1) * type.bytes()), 1, 0);
        queue.onHost(pieces, (memory, part) -> {
            Problem own =
                    problem.toBuilder().set(RESULT, partials.shifted(part)).build();
            Pieces.visit(own, part, pieces, piece -> new BlasCalls(blas, memory).run(piece, 0, 1));
        });
        // The norm of the pieces' norms is the whole's, and a product with ones is a sum.
        Stored one = Stored.strided(type, partials.shifted(pieces).address(), 0, 0);
        Problem total = problem.toBuilder()
                .routine(problem.routine().has(Y) ? Routine.DOT : problem.routine())
                .type(type)
                .set(N, pieces)
                .set(X, partials)
                .set(Y, one)
                .build();
        queue.onHost(memory -> {
            Immediate.of(type, 1, 0).write(memory.write(one.address(), type.bytes()));
            new BlasCalls(blas, memory).run(total, 0, 1);
        });
    }

    /** Reads the factors that are on the device. OpenBLAS's kernels for small products would multiply by an alpha of 0. */
    private static Problem withKnownFactors(Operands memory, Problem problem) {
        Problem known = withKnown(memory, withKnown(memory, problem, ALPHA), BETA);
        boolean product = known.routine() == Routine.GEMM || known.routine().isRankUpdate();
        return product && known.isZero(ALPHA) ? known.toBuilder().set(K, 0).build() : known;
    }

    private static Problem withKnown(Operands memory, Problem problem, Parameter factor) {
        if (!problem.routine().has(factor) || !(problem.operand(factor) instanceof Stored stored)) {
            return problem;
        }
        long address = memory.read(stored.address(), stored.type().bytes());
        return problem.toBuilder()
                .set(factor, Immediate.read(stored.type(), address, 1))
                .build();
    }

    private static boolean isEmpty(Problem piece) {
        return (piece.routine().has(M) && piece.get(M) == 0) || (piece.routine().has(N) && piece.get(N) == 0);
    }

    private static long greatestCommonDivisor(long a, long b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }
}
