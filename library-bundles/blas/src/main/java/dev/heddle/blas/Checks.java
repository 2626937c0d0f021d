package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.X;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;

/** What BLAS demands of a routine's arguments. */
public final class Checks {
    private Checks() {}

    public static Problem checked(Problem problem) {
        Routine routine = problem.routine();
        Result.INVALID_VALUE.unless(problem.batch() >= 0);
        requireInt(problem.batch());
        for (Parameter parameter : routine.parameters()) {
            if (parameter.kind() == Parameter.Kind.SIZE) {
                // Routines on vectors take a negative length for an empty one.
                Result.INVALID_VALUE.unless(problem.get(parameter) >= 0 || routine.isLevel1());
                requireInt(Math.max(problem.get(parameter), 0));
            } else if (parameter.hasStep()) {
                long step = problem.stored(parameter).step();
                Result.INVALID_VALUE.unless(
                        parameter.kind() == Parameter.Kind.MATRIX
                                ? step >= Math.max(problem.shape(parameter).rows(), leastStep(routine))
                                : step != 0 || routine.isLevel1() || routine == Routine.DGMM);
                requireInt(step);
            }
        }
        if (!isEmpty(problem)) {
            checkAddresses(problem);
        }
        return problem;
    }

    /** NVIDIA lets these have a leading dimension of 0 when they have no rows. */
    private static int leastStep(Routine routine) {
        return routine == Routine.GEMV || routine.isFromLapack() ? 0 : 1;
    }

    /** Whether it has nothing to do, except perhaps to give a result of 0. */
    public static boolean isEmpty(Problem problem) {
        Routine routine = problem.routine();
        boolean onlyForwards = switch (routine) {
            case SCAL, REAL_SCAL, NRM2, ASUM, IAMAX, IAMIN -> true;
            default -> false;
        };
        return problem.batch() == 0
                || (routine.has(M) && problem.get(M) == 0)
                || (routine.has(N) && problem.get(N) <= 0)
                || (onlyForwards && problem.stored(X).step() <= 0);
    }

    private static void checkAddresses(Problem problem) {
        Routine routine = problem.routine();
        for (Parameter parameter : routine.operands()) {
            if (problem.operand(parameter) instanceof Stored stored && stored.address() == 0) {
                Result.INVALID_VALUE.unless(problem.shape(parameter).count() == 0 || mayGoUnread(problem, parameter));
            }
        }
        if (routine == Routine.GEAM) {
            checkInPlace(problem, A, OPERATION);
            checkInPlace(problem, B, OPERATION_B);
        }
    }

    private static boolean mayGoUnread(Problem problem, Parameter operand) {
        Routine routine = problem.routine();
        Parameter factor = routine == Routine.GEAM && operand == B ? BETA : ALPHA;
        return operand.kind() != Parameter.Kind.SCALAR
                && !routine.writes(operand)
                && routine.has(factor)
                && (problem.isZero(factor) || problem.operand(factor) instanceof Stored);
    }

    private static void checkInPlace(Problem problem, Parameter operand, Parameter operation) {
        Stored in = problem.stored(operand);
        Stored out = problem.stored(C);
        Result.INVALID_VALUE.unless(
                in.address() != out.address() || (in.step() == out.step() && problem.get(operation) == AS_IS));
    }

    private static void requireInt(long value) {
        if (value != (int) value) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "cuBLAS takes sizes, increments and leading dimensions of up to 2^31 - 1; split the call");
        }
    }
}
