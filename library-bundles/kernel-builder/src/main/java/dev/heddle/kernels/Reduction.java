package dev.heddle.kernels;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Folds tensors along some of their dimensions. The order of the folding depends on the layouts alone, so results
 * repeat. Long folds are cut into parts that are folded in turn, which also keeps rounding errors small.
 */
public record Reduction(String name, double identity, BinaryOperator<Register> fold) {
    public static final Reduction SUM = new Reduction("heddle_sum", 0, Register::plus);
    public static final Reduction MAX = new Reduction("heddle_max", Double.NEGATIVE_INFINITY, Functions::maxOrNan);

    private static final int TERMS_OF_THREAD = 128;
    private static final int PIECE_OF_ROW = TERMS_OF_THREAD * Sweep.WARP;

    /** The fold of one term of the operands, as {@link #totals}. */
    public Tensor total(WorkQueue queue, long[] kept, List<Tensor> operands, Function<Place, Register> term) {
        return totals(queue, kept, operands, List.of(term)).getFirst();
    }

    /**
     * Folds several terms in one walk over operands, as {@link Sweep#elements} takes them.
     *
     * @param kept the sizes of the results: those of the first operand, or 1 for a dimension to fold
     * @return a tensor in scratch memory for each term, in the first operand's precision
     */
    public List<Tensor> totals(
            WorkQueue queue, long[] kept, List<Tensor> operands, List<Function<Place, Register>> terms) {
        Layout first = operands.getFirst().layout();
        Layout result = first.packedAs(first.precision(), kept);
        Walk walk = new Walk(operands, result);
        Layout partial = Layout.rowMajor(result.type(), walk.parts, result.count());
        List<Tensor> partials = new ArrayList<>();
        List<Function<Place, Register>> partialTerms = new ArrayList<>();
        for (int i = 0; i < terms.size(); i++) {
            Tensor tensor = Tensor.scratch(queue, partial);
            partials.add(tensor);
            partialTerms.add(at -> at.get(tensor));
        }
        launch(queue, Sweep.writer(name, first), walk, terms, partials);
        List<Tensor> totals = new ArrayList<>();
        for (Tensor total :
                walk.parts == 1 ? partials : totals(queue, new long[] {1, result.count()}, partials, partialTerms)) {
            totals.add(new Tensor(result, total.address()));
        }
        return totals;
    }

    private void launch(
            WorkQueue queue,
            KernelWriter kernel,
            Walk walk,
            List<Function<Place, Register>> terms,
            List<Tensor> partials) {
        Sweep.launch(queue, kernel, walk.grid(), TERMS_OF_THREAD, owner -> {
            List<Register> totals = new ArrayList<>();
            terms.forEach(term -> totals.add(kernel.literalReal(identity).variable()));
            walk.visit(kernel, owner, at -> {
                for (int i = 0; i < terms.size(); i++) {
                    totals.get(i).set(fold.apply(totals.get(i), terms.get(i).apply(at)));
                }
            });
            for (int i = 0; i < terms.size(); i++) {
                Register total = totals.get(i);
                Cell cell = kernel.at(walk.byOwner(partials.get(i)), owner);
                if (walk.lanesShareRows) {
                    for (int mask = Sweep.WARP / 2; mask > 0; mask /= 2) {
                        total.set(fold.apply(total, total.fromLane(mask)));
                    }
                    kernel.when(kernel.thread().equalTo(0), () -> cell.set(total));
                } else {
                    cell.set(total);
                }
            }
        });
    }

    /**
     * Who folds what. An owner is a part and a kept element. It is a thread, or a warp if long rows are folded. Its steps
     * are then pieces of rows, and otherwise elements.
     */
    private static final class Walk {
        private final Merged merged;
        private final Layout result;
        private final List<Integer> kept = new ArrayList<>();
        private final List<Integer> folded = new ArrayList<>();
        private final boolean lanesShareRows;
        private final long[] steps;
        private final long stepsOfPart;
        private final long parts;

        Walk(List<Tensor> operands, Layout totals) {
            Tensor pattern = new Tensor(totals, 0);
            List<Tensor> all = new ArrayList<>(operands);
            all.add(pattern);
            merged = new Merged(all);
            result = merged.view(pattern).layout();
            for (int d = 0; d < result.rank(); d++) {
                (result.stride(d) == 0 ? folded : kept).add(d);
            }
            long row = result.size(result.rank() - 1);
            lanesShareRows = folded.contains(result.rank() - 1) && row >= Sweep.SHORTEST_ROW;
            steps = new long[folded.size()];
            Arrays.setAll(steps, i -> result.size(folded.get(i)));
            if (lanesShareRows) {
                steps[steps.length - 1] = Math.ceilDiv(row, PIECE_OF_ROW);
            }
            stepsOfPart = lanesShareRows ? Math.max(1, PIECE_OF_ROW / Math.max(row, Sweep.WARP)) : TERMS_OF_THREAD;
            parts = Math.ceilDiv(Layout.product(steps), stepsOfPart);
        }

        /** The parts, the kept dimensions, and perhaps the lanes. */
        long[] grid() {
            long[] grid = new long[1 + kept.size() + (lanesShareRows ? 1 : 0)];
            Arrays.setAll(grid, i -> i == 0 ? parts : i > kept.size() ? Sweep.WARP : result.size(kept.get(i - 1)));
            return grid;
        }

        Tensor byOwner(Tensor partials) {
            long[] strides = new long[1 + kept.size()];
            Arrays.setAll(strides, i -> i == 0 ? partials.size(1) : result.stride(kept.get(i - 1)));
            return new Tensor(
                    new Layout(partials.type(), Arrays.copyOf(grid(), strides.length), strides), partials.address());
        }

        void visit(KernelWriter kernel, List<Register> owner, Consumer<Place> code) {
            Register[] indices = new Register[result.rank()];
            for (int i = 0; i < kept.size(); i++) {
                indices[kept.get(i)] = owner.get(i + 1);
            }
            Register length = kernel.integer(stepsOfPart);
            Register start = owner.getFirst().times(length);
            kernel.loop(start, start.plus(length).min(kernel.integer(Layout.product(steps))), 1, step -> {
                List<Register> position = kernel.indices(step, steps);
                for (int i = 0; i < folded.size(); i++) {
                    indices[folded.get(i)] = position.get(i);
                }
                if (!lanesShareRows) {
                    code.accept(new Place(kernel, merged, List.of(indices)));
                    return;
                }
                int last = indices.length - 1;
                Register piece = indices[last].times(PIECE_OF_ROW);
                kernel.share(
                        piece, piece.plus(PIECE_OF_ROW).min(kernel.integer(result.size(last))), Sweep.WARP, index -> {
                            indices[last] = index;
                            code.accept(new Place(kernel, merged, List.of(indices)));
                        });
            });
        }
    }
}
