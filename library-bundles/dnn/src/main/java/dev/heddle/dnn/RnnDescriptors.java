package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.Dropout;
import dev.heddle.dnn.compute.Network;
import dev.heddle.dnn.compute.Reserve;
import dev.heddle.dnn.compute.Sequences;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The descriptors of recurrent networks and of their data, and the sizes that follow from them. */
final class RnnDescriptors {
    /** In the order of {@code cudnnRNNBiasMode_t}. */
    private enum Biases {
        NONE,
        INPUT,
        BOTH,
        RECURRENT
    }

    private static final int ALGORITHMS = 4;
    private static final int PROJECTION = 8;

    static final class NetworkDescriptor extends Descriptor<Network> {}

    static final class DataDescriptor extends Descriptor<Sequences> {}

    private RnnDescriptors() {}

    static void setNetwork(
            LibraryCall call,
            NetworkDescriptor descriptor,
            int algorithm,
            int cell,
            int biasMode,
            int bidirectional,
            int skipsInput,
            int type,
            int computeType,
            int math,
            int input,
            int hidden,
            int output,
            int layers,
            long dropoutDesc,
            int flags) {
        Checks.require(algorithm >= 0 && algorithm < ALGORITHMS, "the algorithm is unknown");
        Network.CellKind kind = Arguments.choice(cell, Network.CellKind.values());
        Checks.require(input > 0 && hidden > 0 && layers > 0, "a size is not positive");
        // Only an LSTM projects. Programs give other networks the hidden size, or 0.
        int width = kind == Network.CellKind.LSTM && output != 0 ? output : hidden;
        Checks.require(width > 0 && width <= hidden, "the projection is larger than the hidden state");
        if (Arguments.flag(skipsInput)) {
            throw Checks.lacking("CUDNN_SKIP_INPUT");
        }
        Biases biases = Arguments.choice(biasMode, Biases.values());
        descriptor.set(new Network(
                kind,
                Arguments.floating(Arguments.type(type)),
                biases == Biases.INPUT || biases == Biases.BOTH,
                biases == Biases.RECURRENT || biases == Biases.BOTH,
                layers,
                Arguments.flag(bidirectional) ? 2 : 1,
                input,
                hidden,
                width,
                dropout(call, dropoutDesc)));
    }

    private static Optional<Dropout> dropout(LibraryCall call, long handle) {
        if (handle == 0) {
            return Optional.empty();
        }
        DropoutCalls.DropoutDescriptor descriptor = Descriptor.find(call, handle, DropoutCalls.DropoutDescriptor.class);
        return Optional.of(descriptor)
                .filter(Descriptor::isSet)
                .map(set -> set.value().dropout())
                .filter(dropout -> dropout.probability() > 0);
    }

    static void setData(
            LibraryCall call,
            DataDescriptor descriptor,
            int typeCode,
            int orderCode,
            int steps,
            int batch,
            int width,
            long lengthData,
            long padding) {
        Checks.require(steps > 0 && batch > 0 && width > 0, "a size is not positive");
        DataType type = Arguments.floating(Arguments.type(typeCode));
        Sequences.Order order = Arguments.choice(orderCode, Sequences.Order.values());
        List<Integer> lengths = Arrays.stream(Arguments.ints(lengthData, batch))
                .mapToObj(Math::toIntExact)
                .toList();
        for (int n = 0; n < batch; n++) {
            int longest = order == Sequences.Order.PACKED && n > 0 ? lengths.get(n - 1) : steps;
            Checks.require(
                    lengths.get(n) >= 0 && lengths.get(n) <= longest,
                    "a sequence is too long, or packed sequences are not sorted by length");
        }
        descriptor.set(new Sequences(
                type, order, steps, lengths, width, padding == 0 ? Optional.empty() : Optional.of(type.read(padding))));
    }

    static void getWeightBytes(LibraryCall call, DnnHandle handle, NetworkDescriptor network, long bytes) {
        Arguments.putLong(bytes, network.value().weightSpace(0).layout().bytes());
    }

    static void getSpaces(
            LibraryCall call,
            DnnHandle handle,
            NetworkDescriptor network,
            int training,
            DataDescriptor x,
            long workspaceBytes,
            long reserveBytes) {
        long reserve = Arguments.flag(training) ? Reserve.bytes(network.value(), x.value()) : 0;
        if (workspaceBytes != 0) {
            Arguments.putLong(workspaceBytes, 0);
        }
        if (reserveBytes != 0) {
            Arguments.putLong(reserveBytes, reserve);
        }
    }

    /**
     * Finds some of the weights.
     *
     * @param part a gate's input weights, then its recurrent ones, or else an LSTM's projection
     */
    static void getWeights(
            LibraryCall call,
            DnnHandle handle,
            NetworkDescriptor descriptor,
            int unit,
            long spaceBytes,
            long space,
            int part,
            long matrixDesc,
            long matrixAddress,
            long biasDesc,
            long biasAddress) {
        Network network = descriptor.value();
        boolean isProjection = part == PROJECTION && network.cell() == Network.CellKind.LSTM;
        Checks.require(
                unit >= 0 && unit < network.units() && part >= 0 && (part < 2 * network.gates() || isProjection),
                "the network has no such layer or gate");
        Network.Weights weights = network.weights(network.weightSpace(space), unit);
        boolean recurrent = part >= network.gates();
        long firstRow = (long) (part % network.gates()) * network.hidden();
        Optional<Tensor> matrix = isProjection
                ? weights.projection()
                : Optional.of((recurrent ? weights.recurrent() : weights.input()).slice(0, firstRow, network.hidden()));
        Optional<Tensor> biases =
                isProjection ? Optional.empty() : recurrent ? weights.recurrentBias() : weights.inputBias();
        describe(call, matrix.map(rows -> rows.reshaped(1, rows.size(0), rows.size(1))), matrixDesc, matrixAddress);
        describe(
                call,
                biases.map(row -> row.slice(1, firstRow, network.hidden()).reshaped(1, network.hidden(), 1)),
                biasDesc,
                biasAddress);
    }

    private static void describe(LibraryCall call, Optional<Tensor> tensor, long descriptor, long address) {
        if (descriptor != 0) {
            Descriptor.find(call, descriptor, TensorDescriptor.class)
                    .set(tensor.map(Tensor::layout).orElse(null));
        }
        if (address != 0) {
            Arguments.putLong(address, tensor.map(Tensor::address).orElse(0L));
        }
    }
}
