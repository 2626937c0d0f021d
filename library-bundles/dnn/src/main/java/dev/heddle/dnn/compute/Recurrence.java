package dev.heddle.dnn.compute;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.function.BiConsumer;

/** The passes of a recurrent network. It computes in floats or doubles, and converts narrow types on the way in and out. */
public final class Recurrence {
    private final WorkQueue queue;
    private final Network network;
    private final Sequences inputs;
    private final Reserve reserve;
    private final Tensor lengths;

    /** The addresses of all units' states and cells, or of their gradients. 0 stands for zeros, or for no result. */
    public record States(long outputs, long cells) {}

    public Recurrence(WorkQueue queue, Network network, Sequences inputs, long reserveAddress) {
        this.queue = queue;
        this.network = network;
        this.inputs = inputs;
        reserve = new Reserve(network, inputs, reserveAddress);
        lengths = inputs.uploadLengths(queue);
    }

    public void forward(
            boolean training, long x, Sequences outputs, long y, States first, States last, long weightSpace) {
        Tensor weights = widened(weightSpace);
        inputs.gather(queue, x, reserve.input(0));
        Tensor top = dense(network.layers());
        for (int layer = 0; layer < network.layers(); layer++) {
            Tensor input = reserve.input(layer);
            if (training && layer > 0 && network.dropout().isPresent()) {
                network.dropout().get().draw(queue, reserve.mask(layer));
                network.dropout().get().apply(queue, reserve.mask(layer), input, input);
            }
            Tensor output = layer + 1 < network.layers() ? reserve.input(layer + 1) : top;
            for (int index = layer * network.directions(); index < (layer + 1) * network.directions(); index++) {
                RecurrentUnit unit = unit(weights, index);
                Reserve.History history = reserve.history(index);
                load(first, index, unit.first(history.states()), unit.first(history.cells()));
                unit.forward(input, ownColumns(output, index));
                store(last, index, unit.last(history.states()), unit.last(history.cells()));
            }
        }
        outputs.scatter(queue, top, y);
    }

    public void backwardData(Sequences outputs, long dy, long dx, States dLast, States dFirst, long weightSpace) {
        Tensor weights = widened(weightSpace);
        Tensor dState = Tensor.scratch(queue, Layout.rowMajor(network.precision(), inputs.batch(), network.output()));
        Tensor dCell = Tensor.scratch(queue, Layout.rowMajor(network.precision(), inputs.batch(), network.hidden()));
        Tensor dOutput = dense(network.layers());
        outputs.gather(queue, dy, dOutput);
        for (int layer = network.layers() - 1; layer >= 0; layer--) {
            Tensor dInput = dense(layer);
            Sweep.fill(queue, dInput, 0);
            for (int index = layer * network.directions(); index < (layer + 1) * network.directions(); index++) {
                load(dLast, index, dState, dCell);
                unit(weights, index).backward(ownColumns(dOutput, index), dState, dCell, dInput);
                store(dFirst, index, dState, dCell);
            }
            if (layer > 0 && network.dropout().isPresent()) {
                network.dropout().get().apply(queue, reserve.mask(layer), dInput, dInput);
            }
            dOutput = dInput;
        }
        inputs.scatter(queue, dOutput, dx);
    }

    public void backwardWeights(long gradientSpace, Blend blend) {
        for (int index = 0; index < network.units(); index++) {
            unit(network.weightSpace(gradientSpace), index)
                    .storeWeightGradients(reserve.input(index / network.directions()), blend);
        }
    }

    private RecurrentUnit unit(Tensor weights, int index) {
        return new RecurrentUnit(
                queue,
                network,
                network.weights(weights, index),
                reserve.history(index),
                lengths,
                index % network.directions() == 1);
    }

    private Tensor widened(long weightSpace) {
        Tensor given = network.weightSpace(weightSpace);
        if (given.type() == network.precision()) {
            return given;
        }
        Tensor wide = Tensor.scratch(queue, Layout.rowMajor(network.precision(), given.size(0)));
        Sweep.copy(queue, wide, given);
        return wide;
    }

    /** Room for what goes into a layer, or out of the last. */
    private Tensor dense(int layer) {
        return Tensor.scratch(
                queue, Layout.rowMajor(network.precision(), inputs.steps(), inputs.batch(), network.widthInto(layer)));
    }

    private Tensor ownColumns(Tensor output, int unit) {
        return output.slice(2, (long) (unit % network.directions()) * network.output(), network.output());
    }

    private void load(States from, int unit, Tensor state, Tensor cell) {
        pair(from, state, cell, (address, own) -> {
            if (address == 0) {
                Sweep.fill(queue, own, 0);
            } else {
                Sweep.copy(queue, own, given(address, unit, own));
            }
        });
    }

    private void store(States to, int unit, Tensor state, Tensor cell) {
        pair(to, state, cell, (address, own) -> {
            if (address != 0) {
                Sweep.copy(queue, given(address, unit, own), own);
            }
        });
    }

    private void pair(States states, Tensor state, Tensor cell, BiConsumer<Long, Tensor> action) {
        action.accept(states.outputs, state);
        if (network.cell() == Network.CellKind.LSTM) {
            action.accept(states.cells, cell);
        }
    }

    private Tensor given(long address, int unit, Tensor like) {
        return RecurrentUnit.matrix(
                new Tensor(Layout.rowMajor(network.type(), network.units(), like.size(0), like.size(1)), address),
                unit);
    }
}
