package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.POINT_Y;
import static dev.heddle.api.library.blas.Parameter.RESULT;
import static dev.heddle.api.library.blas.Parameter.ROTATION;
import static dev.heddle.api.library.blas.Parameter.SINE;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.blas.compute.Solver;
import java.util.EnumSet;
import java.util.Set;

/** The Ex forms, which take their operands' types as arguments. */
final class TypedCalls {
    static final Set<Parameter> MATRICES = EnumSet.of(A, B, C);

    /** A sine's type is its cosine's too, and a point has one type for both coordinates unless it has weights. */
    private static final Set<Parameter> LEVEL_1 = EnumSet.of(ALPHA, X, Y, RESULT, SINE, ROTATION, POINT_Y);

    private static final Set<Parameter> OF_ROTMG = EnumSet.copyOf(Routine.ROTMG.operands());

    private TypedCalls() {}

    static void gemm(LibraryCall call, Batching batching, Handle handle, long... words) {
        Request request = new Request(Routine.GEMM, batching, MATRICES, words);
        long computeType = request.trailing();
        long algorithm = request.trailing();
        Result.INVALID_VALUE.unless(
                (algorithm >= -1 && algorithm <= 23) || (algorithm >= 99 && algorithm <= 115) || algorithm == 999);
        Submission.submit(call, handle, product(handle, request, computeType));
    }

    /** {@code SgemmEx}, {@code CgemmEx}, {@code CsyrkEx} and {@code CherkEx}. */
    static void inSinglePrecision(LibraryCall call, DataType precision, Routine routine, Handle handle, long... words) {
        Request request = new Request(routine, Batching.NONE, MATRICES, words);
        Problem problem = product(handle, request, precision.code());
        Result.NOT_SUPPORTED.unless(problem.type() == precision);
        Submission.submit(call, handle, problem);
    }

    static Problem product(Handle handle, Request request, long computeType) {
        Parameter second = request.routine().has(B) ? B : A;
        DataType computed = Types.ofProduct(computeType, request.typeOf(A), request.typeOf(second), request.typeOf(C));
        return request.problem(
                handle,
                computed,
                operand -> MATRICES.contains(operand)
                        ? request.typeOf(operand)
                        : request.routine().typeOf(operand, computed));
    }

    /** A routine on vectors that ends with the type of its computation, unless it only moves elements. */
    static void level1(LibraryCall call, Routine named, Handle handle, long... words) {
        Request probe = new Request(named, Batching.NONE, named == Routine.ROTMG ? OF_ROTMG : LEVEL_1, words);
        DataType elements = probe.typeOf(named.has(X) ? X : POINT_Y);
        boolean realSine = named == Routine.ROT && !probe.typeOf(SINE).isComplex();
        Routine routine = realSine ? Routine.REAL_ROT : named;
        Request request = realSine ? new Request(routine, Batching.NONE, LEVEL_1, words) : probe;
        DataType computed = Solver.precisionFor(elements);
        Result.NOT_SUPPORTED.unless(Types.isFloatingPoint(elements));
        Result.NOT_SUPPORTED.unless(!elements.isComplex() || !routine.has(ROTATION));
        if (routine != Routine.COPY && routine != Routine.SWAP) {
            Result.NOT_SUPPORTED.unless(Types.of(request.trailing()).real() == computed.real());
        }
        Submission.submit(call, handle, request.problem(handle, computed, operand -> {
            DataType type = routine.typeOf(operand, operand == ALPHA ? computed : elements);
            Result.NOT_SUPPORTED.unless(!request.isTyped(operand) || request.typeOf(operand) == type);
            return type;
        }));
    }

    static void index(LibraryCall call, Routine routine, boolean wide, Handle handle, long... words) {
        Request request = new Request(routine, Batching.NONE, Set.of(X), words);
        DataType elements = request.typeOf(X);
        Result.NOT_SUPPORTED.unless(Types.isFloatingPoint(elements));
        Problem problem =
                request.problem(handle, Solver.precisionFor(elements), operand -> routine.typeOf(operand, elements));
        Submission.submit(call, handle, problem, wide);
    }
}
