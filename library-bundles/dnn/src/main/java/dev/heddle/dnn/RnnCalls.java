package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.RnnDescriptors.DataDescriptor;
import dev.heddle.dnn.RnnDescriptors.NetworkDescriptor;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.dnn.compute.Network;
import dev.heddle.dnn.compute.Recurrence;
import dev.heddle.dnn.compute.Recurrence.States;
import dev.heddle.dnn.compute.Reserve;
import dev.heddle.dnn.compute.Sequences;
import java.util.Arrays;

/** The passes of recurrent networks. The sequences' lengths are those of the descriptors, not their copy on the device. */
final class RnnCalls {
    private RnnCalls() {}

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            NetworkDescriptor descriptor,
            int mode,
            long deviceLengths,
            DataDescriptor xDesc,
            long x,
            DataDescriptor yDesc,
            long y,
            long hDesc,
            long hx,
            long hy,
            long cDesc,
            long cx,
            long cy,
            long weightBytes,
            long weights,
            long workspaceBytes,
            long workspace,
            long reserveBytes,
            long reserve) {
        Network network = descriptor.value();
        Sequences inputs = xDesc.value();
        Sequences outputs = yDesc.value();
        boolean training = Arguments.flag(mode);
        check(network, inputs, outputs, weightBytes, weights);
        checkStates(call, network, inputs, hDesc, hx | hy, cDesc, cx | cy);
        Checks.require(x != 0 && y != 0, "a pointer is null");
        if (training) {
            checkReserve(network, inputs, reserveBytes, reserve);
            Checks.require(
                    network.dropout().filter(dropout -> dropout.state() == 0).isEmpty(),
                    "the dropout descriptor has no states");
        }
        handle.submit(
                call,
                queue -> new Recurrence(
                                queue,
                                network,
                                inputs,
                                training ? reserve : queue.scratch(Reserve.bytes(network, inputs)))
                        .forward(training, x, outputs, y, new States(hx, cx), new States(hy, cy), weights));
    }

    static void backwardData(
            LibraryCall call,
            DnnHandle handle,
            NetworkDescriptor descriptor,
            long deviceLengths,
            DataDescriptor yDesc,
            long y,
            long dy,
            DataDescriptor xDesc,
            long dx,
            long hDesc,
            long hx,
            long dhy,
            long dhx,
            long cDesc,
            long cx,
            long dcy,
            long dcx,
            long weightBytes,
            long weights,
            long workspaceBytes,
            long workspace,
            long reserveBytes,
            long reserve) {
        Network network = descriptor.value();
        Sequences inputs = xDesc.value();
        Sequences outputs = yDesc.value();
        check(network, inputs, outputs, weightBytes, weights);
        checkStates(call, network, inputs, hDesc, dhy | dhx, cDesc, dcy | dcx);
        checkReserve(network, inputs, reserveBytes, reserve);
        Checks.require(dx != 0 && dy != 0, "a pointer is null");
        handle.submit(
                call,
                queue -> new Recurrence(queue, network, inputs, reserve)
                        .backwardData(outputs, dy, dx, new States(dhy, dcy), new States(dhx, dcx), weights));
    }

    static void backwardWeights(
            LibraryCall call,
            DnnHandle handle,
            NetworkDescriptor descriptor,
            int mode,
            long deviceLengths,
            DataDescriptor xDesc,
            long x,
            long hDesc,
            long hx,
            DataDescriptor yDesc,
            long y,
            long weightBytes,
            long gradients,
            long workspaceBytes,
            long workspace,
            long reserveBytes,
            long reserve) {
        Network network = descriptor.value();
        Sequences inputs = xDesc.value();
        check(network, inputs, yDesc.value(), weightBytes, gradients);
        checkReserve(network, inputs, reserveBytes, reserve);
        Blend blend = Arguments.flag(mode) ? Blend.REPLACE : Blend.ADD;
        handle.submit(call, queue -> new Recurrence(queue, network, inputs, reserve).backwardWeights(gradients, blend));
    }

    private static void check(Network network, Sequences inputs, Sequences outputs, long weightBytes, long weights) {
        Checks.require(
                inputs.type() == network.type() && outputs.type() == network.type(),
                "the data have not the network's type");
        Checks.require(
                inputs.width() == network.input() && outputs.width() == network.widthInto(network.layers()),
                "the data have not the network's widths");
        Checks.require(
                inputs.steps() == outputs.steps() && inputs.lengths().equals(outputs.lengths()),
                "the input's and the output's sequences differ");
        Checks.require(
                weights != 0
                        && weightBytes >= network.weightSpace(weights).layout().bytes(),
                "the weight space is null or too small");
    }

    /** A descriptor matters only if one of its tensors is given. */
    private static void checkStates(
            LibraryCall call,
            Network network,
            Sequences inputs,
            long outputDesc,
            long anyOutputs,
            long cellDesc,
            long anyCells) {
        if (anyOutputs != 0) {
            checkState(
                    call,
                    outputDesc,
                    Layout.rowMajor(network.type(), network.units(), inputs.batch(), network.output()));
        }
        if (anyCells != 0 && network.cell() == Network.CellKind.LSTM) {
            checkState(
                    call, cellDesc, Layout.rowMajor(network.type(), network.units(), inputs.batch(), network.hidden()));
        }
    }

    /** Programs may pad a descriptor with dimensions of size 1. */
    private static void checkState(LibraryCall call, long descriptor, Layout wanted) {
        Layout given = Descriptor.find(call, descriptor, TensorDescriptor.class).value();
        Layout leading = new Layout(
                given.type(),
                Arrays.copyOf(given.sizes(), wanted.rank()),
                Arrays.copyOf(given.strides(), wanted.rank()));
        Checks.require(
                given.count() == wanted.count() && leading.coincidesWith(wanted),
                "a state is not packed by unit, sequence and element");
    }

    private static void checkReserve(Network network, Sequences inputs, long bytes, long reserve) {
        Checks.require(
                reserve != 0 && bytes >= Reserve.bytes(network, inputs), "the reserve space is null or too small");
    }
}
