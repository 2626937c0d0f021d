package dev.heddle.dnn.compute;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One direction of one layer. Every sequence takes part in every step; one that has ended, or going backwards has not
 * begun, hands its state and its gradients on unchanged.
 */
final class RecurrentUnit {
    private final WorkQueue queue;
    private final Network network;
    private final Network.Weights weights;
    private final Reserve.History history;
    private final Tensor lengths;
    private final int steps;
    private final boolean reversed;
    private final boolean isLstm;

    RecurrentUnit(
            WorkQueue queue,
            Network network,
            Network.Weights weights,
            Reserve.History history,
            Tensor lengths,
            boolean reversed) {
        this.queue = queue;
        this.network = network;
        this.weights = weights;
        this.history = history;
        this.lengths = lengths;
        this.reversed = reversed;
        steps = (int) history.fromInput().size(0);
        isLstm = network.cell() == Network.CellKind.LSTM;
    }

    /** The slot of states or cells that the unit starts from. */
    Tensor first(Tensor slots) {
        return matrix(slots, reversed ? steps : 0);
    }

    Tensor last(Tensor slots) {
        return matrix(slots, reversed ? 0 : steps);
    }

    /** Runs from the first slots. Outputs past a sequence's end repeat its state. */
    void forward(Tensor input, Tensor output) {
        Convolver.multiply(queue, Pass.FORWARD, input, weights.input(), history.fromInput(), Blend.REPLACE);
        for (int i = 0; i < steps; i++) {
            int t = reversed ? steps - 1 - i : i;
            Tensor state = before(history.states(), t);
            Tensor next = after(history.states(), t);
            Convolver.multiply(
                    queue, Pass.FORWARD, state, weights.recurrent(), matrix(history.fromState(), t), Blend.REPLACE);
            Tensor raw = network.projects() ? matrix(history.unprojected(), t) : next;
            eachCell("cudnn_rnn_cell", t, (kernel, at, cell) -> {
                Register live = isLive(at, t);
                Register idle = network.projects()
                        ? kernel.literalReal(0)
                        : kernel.at(state, at).get();
                kernel.at(raw, at).set(live.choose(cell.output(), idle));
                if (isLstm) {
                    kernel.at(after(history.cells(), t), at)
                            .set(live.choose(
                                    cell.cell(),
                                    kernel.at(before(history.cells(), t), at).get()));
                }
            });
            weights.projection().ifPresent(projection -> {
                Convolver.multiply(queue, Pass.FORWARD, raw, projection, next, Blend.REPLACE);
                Sweep.indices(
                        queue,
                        "cudnn_rnn_hold",
                        next.layout(),
                        (kernel, at) -> kernel.when(
                                isLive(at, t).not(),
                                () -> kernel.at(next, at)
                                        .set(kernel.at(state, at).get())));
            });
        }
        Sweep.copy(queue, output, history.states().slice(0, reversed ? 0 : 1, steps));
    }

    /** Turns the gradients of the last state and cell into those of the first, and adds to the input's. */
    void backward(Tensor dOutput, Tensor dState, Tensor dCell, Tensor dInput) {
        Tensor dRaw = Tensor.scratch(queue, dCell.layout());
        for (int i = 0; i < steps; i++) {
            int t = reversed ? i : steps - 1 - i;
            Tensor dProjected = network.projects() ? matrix(history.projectedGradients(), t) : dRaw;
            Sweep.indices(queue, "cudnn_rnn_arrive", dState.layout(), (kernel, at) -> {
                Register live = isLive(at, t);
                Register later = kernel.at(dState, at).get();
                kernel.at(dProjected, at)
                        .set(live.keep(later.plus(kernel.at(dOutput, kernel.integer(t), at.get(0), at.get(1))
                                .get())));
                kernel.at(dState, at).set(live.not().keep(later));
            });
            weights.projection()
                    .ifPresent(projection ->
                            Convolver.multiply(queue, Pass.DATA, dRaw, projection, dProjected, Blend.REPLACE));
            eachCell("cudnn_rnn_cell_backward", t, (kernel, at, cell) -> {
                Register live = isLive(at, t);
                Cell carried = kernel.at(isLstm ? dCell : dState, at);
                Register later = carried.get();
                RecurrentCell.Gradients gradients =
                        cell.gradients(kernel.at(dRaw, at).get(), later);
                for (int gate = 0; gate < network.gates(); gate++) {
                    gate(matrix(history.fromInput(), t), at, gate)
                            .set(live.keep(gradients.fromInput().get(gate)));
                    gate(matrix(history.fromState(), t), at, gate)
                            .set(live.keep(gradients.fromState().get(gate)));
                }
                carried.set(live.choose(gradients.carried(), later));
            });
            Convolver.multiply(
                    queue, Pass.DATA, dState, weights.recurrent(), matrix(history.fromState(), t), Blend.ADD);
        }
        Convolver.multiply(queue, Pass.DATA, dInput, weights.input(), history.fromInput(), Blend.ADD);
    }

    /** Takes this unit's weights for their gradients. The backward pass must have run. */
    void storeWeightGradients(Tensor input, Blend blend) {
        Convolver.multiply(queue, Pass.FILTER, input, weights.input(), history.fromInput(), blend);
        Convolver.multiply(
                queue,
                Pass.FILTER,
                history.states().slice(0, reversed ? 1 : 0, steps),
                weights.recurrent(),
                history.fromState(),
                blend);
        weights.projection()
                .ifPresent(projection -> Convolver.multiply(
                        queue, Pass.FILTER, history.unprojected(), projection, history.projectedGradients(), blend));
        weights.inputBias().ifPresent(bias -> storeSum(history.fromInput(), bias, blend));
        weights.recurrentBias().ifPresent(bias -> storeSum(history.fromState(), bias, blend));
    }

    private void storeSum(Tensor gradients, Tensor bias, Blend blend) {
        Tensor rows = gradients.reshaped(steps * gradients.size(1), gradients.size(2));
        blend.copy(queue, bias, Reduction.SUM.total(queue, bias.layout().sizes(), List.of(rows), at -> at.get(rows)));
    }

    @FunctionalInterface
    private interface CellCode {
        void write(KernelWriter kernel, List<Register> at, RecurrentCell cell);
    }

    private void eachCell(String name, int t, CellCode code) {
        Sweep.indices(
                queue,
                name,
                Layout.rowMajor(network.precision(), lengths.size(0), network.hidden()),
                (kernel, at) -> code.write(
                        kernel,
                        at,
                        new RecurrentCell(
                                network.cell(),
                                sums(matrix(history.fromInput(), t), weights.inputBias(), at),
                                sums(matrix(history.fromState(), t), weights.recurrentBias(), at),
                                kernel.at(before(isLstm ? history.cells() : history.states(), t), at)
                                        .get())));
    }

    private List<Register> sums(Tensor products, Optional<Tensor> bias, List<Register> at) {
        List<Register> sums = new ArrayList<>();
        for (int gate = 0; gate < network.gates(); gate++) {
            Register product = gate(products, at, gate).get();
            sums.add(bias.isPresent() ? product.plus(gate(bias.get(), at, gate).get()) : product);
        }
        return sums;
    }

    private Cell gate(Tensor gates, List<Register> at, int gate) {
        return at.getFirst().kernel().at(gates.slice(1, (long) gate * network.hidden(), network.hidden()), at);
    }

    private Register isLive(List<Register> at, int t) {
        KernelWriter kernel = at.getFirst().kernel();
        return kernel.integer(t).lessThan(kernel.at(lengths, at).get());
    }

    private Tensor before(Tensor slots, int t) {
        return matrix(slots, reversed ? t + 1 : t);
    }

    private Tensor after(Tensor slots, int t) {
        return matrix(slots, reversed ? t : t + 1);
    }

    /** One index along the first of a packed tensor's three dimensions. */
    static Tensor matrix(Tensor stack, int index) {
        return stack.slice(0, index, 1).reshaped(stack.size(1), stack.size(2));
    }
}
