package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a problem into smaller ones that can run at once. */
final class Pieces {
    /** Cuts fall on multiples of this, which the widths of OpenBLAS's kernels and of cache lines divide. */
    private static final int GRAIN = 16;

    /** {@code gemmt} is slow, so it gets only triangles as small as this. */
    private static final int SMALL_TRIANGLE = 32;

    private Pieces() {}

    /** Roughly how long one member takes on one core. */
    static double nanosOf(Problem problem) {
        Routine routine = problem.routine();
        double m = routine.has(M) ? (double) problem.get(M) : (double) problem.get(N);
        double n = (double) problem.get(N);
        double depth = switch (routine) {
            case SYMM, HEMM, TRSM, TRMM -> problem.isLeft() ? m : n;
            case GEMM, SYRK, HERK, SYR2K, HER2K, SYRKX, HERKX -> (double) problem.get(K);
            // Small factorisations run far below the speed of a product.
            default -> routine.isFromLapack() ? 8 * (n + (double) problem.get(K)) : 0;
        };
        double elements = routine.isLevel1() ? 2 * n : m * n + (m + n) * depth;
        int bytes = problem.type().bytes();
        return 100
                + elements * bytes / 50
                + m * n * depth * bytes * (problem.type().isComplex() ? 2 : 1) / 400;
    }

    /** The most pieces that a member can be cut into. */
    static long most(Problem problem) {
        if (problem.routine() == Routine.GEMM) {
            return Math.ceilDiv(problem.get(M), GRAIN) * Math.ceilDiv(problem.get(N), GRAIN);
        }
        Parameter size = independentSize(problem);
        return size == null ? 1 : Math.ceilDiv(problem.get(size), GRAIN);
    }

    /** The size along which the work does not depend on other work, if there is one. */
    private static @Nullable Parameter independentSize(Problem problem) {
        return switch (problem.routine()) {
            case AXPY, COPY -> problem.stored(Y).step() == 0 ? null : N;
            case SWAP, ROT, REAL_ROT, ROTM ->
                problem.stored(X).step() == 0 || problem.stored(Y).step() == 0 ? null : N;
            case SCAL, REAL_SCAL, DOT, DOTC, NRM2, ASUM, GER, GERC, SYRK, HERK, SYR2K, HER2K, SYRKX, HERKX -> N;
            case GEMV -> problem.get(OPERATION) == AS_IS ? M : N;
            case SYMM, HEMM, TRSM, TRMM -> problem.isLeft() ? N : M;
            default -> null;
        };
    }

    /** Gives an action the problems that make up one of so many pieces. The factors must be known. */
    static void visit(Problem problem, long piece, long pieces, Consumer<Problem> action) {
        if (problem.routine().isRankUpdate()) {
            visitStrip(problem, stripStart(problem, piece, pieces), stripStart(problem, piece + 1, pieces), action);
            return;
        }
        Problem part = problem;
        if (pieces > 1 && problem.routine() == Routine.GEMM) {
            long down = tilesDown(problem.get(M), problem.get(N), pieces);
            part = share(share(problem, M, piece % down, down), N, piece / down, pieces / down);
        } else if (pieces > 1) {
            part = share(problem, Objects.requireNonNull(independentSize(problem)), piece, pieces);
        }
        action.accept(part);
    }

    /** Each tile packs its own rows of A and columns of B, so the squarest do the least of that. */
    private static long tilesDown(long m, long n, long pieces) {
        long best = 1;
        for (long down = 2; down <= pieces; down++) {
            if (pieces % down == 0 && m / down + n * down / pieces < m / best + n * best / pieces) {
                best = down;
            }
        }
        return best;
    }

    private static Problem share(Problem problem, Parameter size, long piece, long pieces) {
        long length = problem.get(size);
        long grains = Math.ceilDiv(length, GRAIN);
        return problem.slice(
                size,
                Math.min(grains * piece / pieces * GRAIN, length),
                Math.min(grains * (piece + 1) / pieces * GRAIN, length));
    }

    /** Strips of a triangle's columns have equal areas. */
    private static long stripStart(Problem problem, long piece, long pieces) {
        double share = (double) piece / (double) pieces;
        double start = (problem.isUpper() ? Math.sqrt(share) : 1 - Math.sqrt(1 - share)) * (double) problem.get(N);
        return Math.min(Math.ceilDiv((long) start, GRAIN) * GRAIN, problem.get(N));
    }

    /** Some columns of a rank update are a smaller one on the diagonal, and products for the rectangle beside it. */
    private static void visitStrip(Problem update, long from, long to, Consumer<Problem> action) {
        Problem triangle = update.slice(N, from, to);
        boolean viaGemmt = update.routine() == Routine.SYRKX || update.routine() == Routine.HERKX;
        if (viaGemmt && to - from > SMALL_TRIANGLE) {
            long middle = Math.ceilDiv((to - from) / 2, GRAIN) * GRAIN;
            visitStrip(triangle, 0, middle, action);
            visitStrip(triangle, middle, to - from, action);
        } else {
            action.accept(triangle);
        }
        long top = update.isUpper() ? 0 : to;
        long bottom = update.isUpper() ? from : update.get(N);
        if (top < bottom) {
            for (Problem product : asProducts(update)) {
                action.accept(product.slice(M, top, bottom).slice(N, from, to));
            }
        }
    }

    /** The products that would update all of C. */
    private static List<Problem> asProducts(Problem update) {
        Routine routine = update.routine();
        DataType type = update.type();
        Immediate alpha = ((Immediate) update.operand(ALPHA)).as(type);
        Operand second = update.operand(routine.has(B) ? B : A);
        Problem first = update.toBuilder()
                .routine(Routine.GEMM)
                .set(M, update.get(N))
                .set(OPERATION_B, update.get(OPERATION) == AS_IS ? routine.mirroring() : AS_IS)
                .set(ALPHA, alpha)
                .set(BETA, ((Immediate) update.operand(BETA)).as(type))
                .set(B, second)
                .build();
        if (routine != Routine.SYR2K && routine != Routine.HER2K) {
            return List.of(first);
        }
        Problem mirrored = first.toBuilder()
                .set(ALPHA, routine == Routine.HER2K ? Immediate.of(type, alpha.real(), -alpha.imaginary()) : alpha)
                .set(BETA, Immediate.of(type, 1, 0))
                .set(A, second)
                .set(B, update.operand(A))
                .build();
        return List.of(first, mirrored);
    }
}
