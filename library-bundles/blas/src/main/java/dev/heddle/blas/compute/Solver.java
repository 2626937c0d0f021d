package dev.heddle.blas.compute;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.PACKED;
import static dev.heddle.api.library.blas.Parameter.TRANSPOSE;
import static dev.heddle.api.library.blas.Parameter.X;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;

/** Decides what does the work of a problem: the provider, a kernel, or both. */
public final class Solver {
    private Solver() {}

    /** The type of BLAS's own in which elements of a type are computed. */
    public static DataType precisionFor(DataType type) {
        return Widening.precisionFor(type);
    }

    public static void run(WorkQueue queue, Problem problem) {
        BlasProvider provider = queue.provider(BlasProvider.class);
        if (provider.supports(problem)) {
            provider.run(queue, problem);
            return;
        }
        switch (problem.routine()) {
            case GEAM ->
                new Elementwise(View.of(problem, C))
                        .plus(problem.operand(ALPHA), View.of(problem, A).after(problem.get(OPERATION)))
                        .plus(problem.operand(BETA), View.of(problem, B).after(problem.get(OPERATION_B)))
                        .enqueue(queue, problem.shape(C), 1);
            case DGMM ->
                new Elementwise(View.of(problem, C))
                        .plus(View.of(problem, A))
                        .times(View.of(problem, X).after(problem.isLeft() ? AS_IS : TRANSPOSE))
                        .enqueue(queue, problem.shape(C), 1);
            case TPTTR -> copyTriangle(queue, problem, A, PACKED);
            case TRTTP -> copyTriangle(queue, problem, PACKED, A);
            default -> Widening.run(queue, provider, problem);
        }
    }

    private static void copyTriangle(WorkQueue queue, Problem problem, Parameter to, Parameter from) {
        new Elementwise(View.of(problem, to))
                .plus(View.of(problem, from))
                .within(problem.isUpper() ? Elementwise.Part.UPPER : Elementwise.Part.LOWER)
                .enqueue(queue, problem.shape(A), 1);
    }

    public static void run(WorkQueue queue, Matmul matmul) {
        if (queue.provider(BlasProvider.class).runFused(queue, matmul)) {
            return;
        }
        Problem product = matmul.product();
        Shape shape = product.shape(C);
        Stored sums = product.stored(C);
        // The epilogue must see the sums before they are rounded to the output's type.
        if (matmul.hasEpilogue() && sums.type() != product.type()) {
            long address = queue.scratch(
                    shape.count() * product.batch() * product.type().bytes());
            sums = Stored.strided(product.type(), address, shape.rows(), shape.count());
        }
        View c = matmul.c();
        if (!product.isZero(BETA) && c.memory().address() != 0 && !c.equals(View.matrix(sums))) {
            Elementwise.copy(queue, View.matrix(sums), c, shape, product.batch());
        }
        run(queue, product.toBuilder().set(C, sums).build());
        if (matmul.hasEpilogue()) {
            Elementwise epilogue = new Elementwise(View.of(product, C)).plus(View.matrix(sums));
            matmul.bias().ifPresent(epilogue::plus);
            epilogue.then(matmul.activation()).enqueue(queue, shape, product.batch());
        }
    }
}
