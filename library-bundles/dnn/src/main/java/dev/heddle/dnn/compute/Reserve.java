package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.List;

/** What a network's forward pass keeps for the backward passes, carved out of one range of memory. */
public final class Reserve {
    private static final int ALIGNMENT = 256;

    /**
     * One unit's tensors, by time, sequence and element.
     *
     * @param fromInput the gates' sums over the input, which the backward pass replaces with their gradients
     * @param fromState the same for the sums over the state
     * @param states the output before and after each step, so with one more time than the others
     * @param cells likewise, an LSTM's cell
     * @param unprojected what an LSTM's projection multiplies
     * @param projectedGradients the gradient of what it gives
     */
    record History(
            Tensor fromInput,
            Tensor fromState,
            Tensor states,
            Tensor cells,
            Tensor unprojected,
            Tensor projectedGradients) {}

    private final List<Tensor> inputs = new ArrayList<>();
    private final List<Tensor> masks = new ArrayList<>();
    private final List<History> histories = new ArrayList<>();
    private final long start;
    private final long batch;
    private long bytes;

    Reserve(Network network, Sequences sequences, long address) {
        start = address;
        batch = sequences.batch();
        long steps = sequences.steps();
        DataType real = network.precision();
        for (int layer = 0; layer < network.layers(); layer++) {
            inputs.add(take(real, steps, network.widthInto(layer)));
            masks.add(take(
                    DataType.U8, network.dropout().isPresent() && layer > 0 ? steps : 0, network.widthInto(layer)));
        }
        long projectedSteps = network.projects() ? steps : 0;
        for (int unit = 0; unit < network.units(); unit++) {
            histories.add(new History(
                    take(real, steps, network.gateWidth()),
                    take(real, steps, network.gateWidth()),
                    take(real, steps + 1, network.output()),
                    take(real, network.cell() == Network.CellKind.LSTM ? steps + 1 : 0, network.hidden()),
                    take(real, projectedSteps, network.hidden()),
                    take(real, projectedSteps, network.output())));
        }
    }

    public static long bytes(Network network, Sequences sequences) {
        return new Reserve(network, sequences, 0).bytes;
    }

    private Tensor take(DataType type, long steps, long width) {
        Tensor tensor = new Tensor(Layout.rowMajor(type, steps, batch, width), start + bytes);
        bytes += Math.ceilDiv(tensor.layout().count() * type.bytes(), ALIGNMENT) * ALIGNMENT;
        return tensor;
    }

    /** After dropout. */
    Tensor input(int layer) {
        return inputs.get(layer);
    }

    Tensor mask(int layer) {
        return masks.get(layer);
    }

    History history(int unit) {
        return histories.get(unit);
    }
}
