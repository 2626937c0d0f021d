package dev.heddle.blas.compute;

import dev.heddle.api.Dim3;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work in which each element of a batch of matrices depends on the same element of one or two others: conversions,
 * {@code geam}, {@code dgmm} and epilogues. The output may be an input that is laid out like it.
 */
public final class Elementwise {
    enum Part {
        WHOLE,
        LOWER,
        UPPER
    }

    /** A matrix times a factor, or as it is. When the factor is 0 the matrix is not read. */
    private record Term(View view, @Nullable Operand factor) {}

    /** A block's share: enough to hide the cost of starting it on the CPU, and few enough to fill a GPU. */
    private static final long ELEMENTS_OF_BLOCK = 4096;

    private final View output;
    private final List<Term> terms = new ArrayList<>(2);
    private boolean multiplies;
    private Part part = Part.WHOLE;
    private Matmul.Activation activation = Matmul.Activation.NONE;

    public Elementwise(View output) {
        this.output = output;
    }

    public static void copy(WorkQueue queue, View to, View from, Shape shape, long batch) {
        new Elementwise(to).plus(from).enqueue(queue, shape, batch);
    }

    public Elementwise plus(View view) {
        terms.add(new Term(view, null));
        return this;
    }

    public Elementwise plus(Operand factor, View view) {
        if (!(factor instanceof Immediate known && known.isZero())) {
            terms.add(new Term(view, factor));
        }
        return this;
    }

    /** Multiplies the one term so far. */
    Elementwise times(View view) {
        multiplies = true;
        return plus(view);
    }

    Elementwise within(Part triangle) {
        part = triangle;
        return this;
    }

    Elementwise then(Matmul.Activation function) {
        activation = function;
        return this;
    }

    public void enqueue(WorkQueue queue, Shape shape, long batch) {
        if (shape.count() == 0) {
            return;
        }
        // Neighbouring threads take neighbouring rows, so those had better be neighbours in the output.
        boolean turned = output.columnStep() == 1 && output.rowStep() != 1;
        long rows = turned ? shape.columns() : shape.rows();
        long columns = turned ? shape.rows() : shape.columns();
        List<View> views = new ArrayList<>(List.of(output));
        for (Term term : terms) {
            views.add(term.view);
        }
        boolean continuous = part == Part.WHOLE && shape.count() <= Integer.MAX_VALUE;
        for (int i = 0; i < views.size(); i++) {
            views.set(i, views.get(i).after(turned ? Parameter.TRANSPOSE : Parameter.AS_IS));
            continuous &= views.get(i).isContinuous(rows);
        }
        launch(queue, views, continuous ? new Shape(shape.count(), 1) : new Shape(rows, columns), batch);
    }

    private void launch(WorkQueue queue, List<View> views, Shape shape, long batch) {
        long rowsOfBlock = Math.min(shape.rows(), ELEMENTS_OF_BLOCK);
        long columnsOfBlock = ELEMENTS_OF_BLOCK / rowsOfBlock;
        long down = Math.ceilDiv(shape.rows(), rowsOfBlock);
        long across = Math.ceilDiv(shape.columns(), columnsOfBlock);
        long[] grid = {shape.rows(), shape.columns(), rowsOfBlock, columnsOfBlock, down, across};

        long[] arguments = Arrays.copyOf(grid, grid.length + ElementwiseKernel.ARGUMENTS_OF_VIEW * views.size());
        List<ElementwiseKernel.Access> accesses = new ArrayList<>(views.size());
        int next = grid.length;
        for (int i = 0; i < views.size(); i++) {
            View view = views.get(i);
            Operand factor = i == 0 ? null : terms.get(i - 1).factor;
            accesses.add(ElementwiseKernel.Access.of(view, factor));
            Stored memory = view.memory();
            int bytes = memory.type().bytes();
            arguments[next++] = memory.address();
            arguments[next++] = memory.indirect() ? memory.offset() : memory.stride() * bytes;
            arguments[next++] = view.rowStep() * bytes;
            arguments[next++] = view.columnStep() * bytes;
            arguments[next++] = factor instanceof Stored stored
                    ? stored.address()
                    : factor instanceof Immediate known ? Double.doubleToRawLongBits(known.real()) : 0;
            arguments[next++] = factor instanceof Immediate known ? Double.doubleToRawLongBits(known.imaginary()) : 0;
        }
        PtxKernel kernel = new ElementwiseKernel.Variant(accesses, multiplies, part, activation).kernel();
        Dim3 blocks = new Dim3(Math.toIntExact(down * across * batch), 1, 1);
        queue.launch(kernel, blocks, new Dim3(ElementwiseKernel.THREADS, 1, 1), 0, arguments);
    }
}
