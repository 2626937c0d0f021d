package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The loss of connectionist temporal classification, by the forward-backward algorithm on logarithms. Class 0 is the
 * blank. A sequence's states are its labels with a blank before, between and after them.
 *
 * @param x scores by time, sequence and class
 * @param labels those of all sequences, one after the other
 * @param longest the most labels that a sequence may have; one with more counts as impossible
 */
public record CtcLoss(
        Tensor x, boolean appliesSoftmax, Tensor labels, Tensor labelCounts, Tensor lengths, int longest) {
    private static final int THREADS = 64;
    private static final double NEVER = Double.NEGATIVE_INFINITY;

    /**
     * An impossible sequence costs 0.
     *
     * @param zeroesImpossible whether its gradient is 0 too, or else left as it is
     */
    public void run(WorkQueue queue, Tensor costs, Optional<Tensor> gradients, boolean zeroesImpossible) {
        long steps = x.size(0);
        long batch = x.size(1);
        Tensor logs =
                Tensor.scratch(queue, Layout.rowMajor(DataType.F32, x.layout().sizes()));
        if (appliesSoftmax) {
            new Softmax(true, new long[] {steps, batch, 1}).forward(queue, x, logs, Blend.REPLACE);
        } else {
            Blend.REPLACE.map(queue, "cudnn_log", logs, List.of(x), at -> Functions.log(at.get(x)));
        }
        Tensor firsts = firstLabels(queue);
        Tensor paths = Tensor.scratch(queue, Layout.rowMajor(DataType.F32, 2, batch, steps, 2L * longest + 1));
        Tensor totals = Tensor.scratch(queue, Layout.rowMajor(DataType.F32, batch));
        sumPaths(queue, logs, firsts, paths);
        Sweep.indices(queue, "cudnn_ctc_cost", totals.layout(), (kernel, at) -> {
            Sequence sequence = sequence(firsts, at.getFirst());
            Register total = kernel.literalReal(NEVER).variable();
            kernel.when(sequence.length.isPositive(), () -> {
                Register last = sequence.length.plus(-1);
                total.set(logOfSum(List.of(
                        path(paths, kernel.literal(0), sequence, last, sequence.states.plus(-1)),
                        path(paths, kernel.literal(0), sequence, last, sequence.states.plus(-2)))));
            });
            kernel.at(totals, at).set(total);
            kernel.at(costs, at).set(total.equalTo(NEVER).not().keep(total.negated()));
        });
        gradients.ifPresent(result -> Sweep.indices(queue, "cudnn_ctc_gradient", result.layout(), (kernel, at) -> {
            Sequence sequence = sequence(firsts, at.get(1));
            Register total = kernel.at(totals, at.get(1)).get();
            Register possible = total.equalTo(NEVER).not();
            Register gradient = kernel.literalReal(0).variable();
            kernel.when(
                    possible.and(at.get(0).lessThan(sequence.length)),
                    () -> gradient.set(
                            gradient(paths, sequence, at, kernel.at(logs, at).get(), total)));
            kernel.when(
                    possible.or(kernel.integer(zeroesImpossible ? 1 : 0).isPositive()),
                    () -> kernel.at(result, at).set(gradient));
        }));
    }

    private record Sequence(Register index, Register firstLabel, Register states, Register length) {}

    private Sequence sequence(Tensor firsts, Register index) {
        KernelWriter kernel = index.kernel();
        Register count = kernel.at(labelCounts, index).get();
        Register length = kernel.at(lengths, index).get().min(kernel.integer(x.size(0)));
        return new Sequence(
                index,
                kernel.at(firsts, index).get(),
                count.times(2).plus(1),
                count.within(kernel.integer(longest + 1L)).keep(length));
    }

    private Tensor firstLabels(WorkQueue queue) {
        Tensor firsts = Tensor.scratch(queue, labelCounts.layout());
        Sweep.indices(queue, "cudnn_ctc_offsets", firsts.layout(), (kernel, at) -> {
            Register sum = kernel.literal(0).variable();
            kernel.loop(
                    at.getFirst(),
                    earlier -> sum.set(sum.plus(kernel.at(labelCounts, earlier).get())));
            kernel.at(firsts, at).set(sum);
        });
        return firsts;
    }

    /** A block takes one direction of one sequence. The second direction has both time and states reversed. */
    private void sumPaths(WorkQueue queue, Tensor logs, Tensor firsts, Tensor paths) {
        KernelWriter kernel = new KernelWriter("cudnn_ctc_paths", RegisterType.F32);
        List<Register> block = kernel.indices(kernel.block(), 2, x.size(1));
        Register direction = block.get(0);
        Register reversed = direction.isPositive();
        Sequence sequence = sequence(firsts, block.get(1));
        UnaryOperator<Register> classOf =
                state -> classOf(sequence, reversed.choose(mirrored(state, sequence.states), state));
        kernel.loop(sequence.length, step -> {
            kernel.share(kernel.literal(0), sequence.states, THREADS, state -> {
                Register own = classOf.apply(state);
                Register never = kernel.literalReal(NEVER);
                Register arriving = state.lessThan(state.like(2))
                        .choose(never.like(0), never)
                        .variable();
                kernel.when(step.isPositive(), () -> {
                    Register earlier = step.plus(-1);
                    Register maySkip = own.equalTo(classOf.apply(state.plus(-2).max(state.like(0))))
                            .not();
                    arriving.set(logOfSum(List.of(
                            path(paths, direction, sequence, earlier, state),
                            path(paths, direction, sequence, earlier, state.plus(-1)),
                            maySkip.choose(path(paths, direction, sequence, earlier, state.plus(-2)), never))));
                });
                Register time = reversed.choose(mirrored(step, sequence.length), step);
                kernel.at(paths, direction, sequence.index, step, state)
                        .set(arriving.plus(
                                kernel.at(logs, time, sequence.index, own).get()));
            });
            kernel.barrier();
        });
        kernel.launch(queue, 2 * x.size(1), THREADS);
    }

    /** A class's probability, less the share of the paths that take it at that time. */
    private Register gradient(Tensor paths, Sequence sequence, List<Register> at, Register log, Register total) {
        KernelWriter kernel = log.kernel();
        Register result = Functions.exp(log).variable();
        kernel.loop(
                sequence.states,
                state -> kernel.when(
                        classOf(sequence, state)
                                .equalTo(at.get(2))
                                .and(log.equalTo(NEVER).not()),
                        () -> {
                            Register before = path(paths, kernel.literal(0), sequence, at.get(0), state);
                            Register after = path(
                                    paths,
                                    kernel.literal(1),
                                    sequence,
                                    mirrored(at.get(0), sequence.length),
                                    mirrored(state, sequence.states));
                            result.set(result.minus(Functions.exp(
                                    before.minus(total).plus(after).minus(log))));
                        }));
        return result;
    }

    /** Labels outside the classes are clamped, so that they cannot lead outside the scores. */
    private Register classOf(Sequence sequence, Register state) {
        KernelWriter kernel = state.kernel();
        Register result = kernel.literal(0).variable();
        kernel.when(
                state.and(state.like(1)).isPositive(),
                () -> result.set(kernel.at(labels, sequence.firstLabel.plus(state.shiftedRight(1)))
                        .get()));
        return result.max(result.like(0)).min(kernel.integer(x.size(2) - 1));
    }

    private static Register path(Tensor paths, Register direction, Sequence sequence, Register step, Register state) {
        KernelWriter kernel = state.kernel();
        Register value = kernel.at(paths, direction, sequence.index, step, state.max(state.like(0)))
                .get();
        return state.atLeast(state.like(0)).choose(value, value.like(NEVER));
    }

    private static Register mirrored(Register index, Register count) {
        return count.plus(-1).minus(index);
    }

    private static Register logOfSum(List<Register> logs) {
        Register largest = logs.stream().reduce(Register::max).orElseThrow();
        Register shift = largest.equalTo(NEVER).not().keep(largest);
        Register sum = logs.stream()
                .map(log -> Functions.exp(log.minus(shift)))
                .reduce(Register::plus)
                .orElseThrow();
        return shift.plus(Functions.log(sum));
    }
}
