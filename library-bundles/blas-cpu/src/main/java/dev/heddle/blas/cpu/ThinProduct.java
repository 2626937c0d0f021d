package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ADJOINT;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.TRANSPOSE;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;

/** A product with one row or column, as in inference on one sample. OpenBLAS's {@code gemm} would pack the whole matrix. */
final class ThinProduct {
    private ThinProduct() {}

    /** The {@code gemv} that does the same, if there is one, or else the problem itself. */
    static Problem simplified(Problem problem) {
        if (problem.routine() != Routine.GEMM || problem.get(K) == 0 || problem.get(OPERATION_B) == ADJOINT) {
            return problem;
        }
        boolean turnsA = problem.get(OPERATION) != AS_IS;
        boolean turnsB = problem.get(OPERATION_B) != AS_IS;
        if (problem.get(N) == 1) {
            return withMatrix(problem, A)
                    .set(X, vector(problem.stored(B), turnsB))
                    .set(Y, vector(problem.stored(C), false))
                    .build();
        }
        if (problem.get(M) == 1 && problem.get(OPERATION) != ADJOINT) {
            return withMatrix(problem, B)
                    .set(OPERATION, turnsB ? AS_IS : TRANSPOSE)
                    .set(X, vector(problem.stored(A), !turnsA))
                    .set(Y, vector(problem.stored(C), true))
                    .build();
        }
        return problem;
    }

    private static Problem.Builder withMatrix(Problem product, Parameter matrix) {
        Shape shape = product.shape(matrix);
        return product.toBuilder()
                .routine(Routine.GEMV)
                .set(M, shape.rows())
                .set(N, shape.columns())
                .set(K, 0)
                .set(A, product.stored(matrix));
    }

    private static Stored vector(Stored matrix, boolean isRow) {
        long increment = isRow ? matrix.step() : 1;
        return new Stored(
                matrix.type(), matrix.address(), increment, matrix.stride(), matrix.indirect(), matrix.offset());
    }
}
