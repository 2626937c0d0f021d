package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.dnn.compute.Dropout;
import dev.heddle.kernels.Tensor;

/** Dropout and its descriptor. */
final class DropoutCalls {
    record Settings(Dropout dropout, long seed) {}

    static final class DropoutDescriptor extends Descriptor<Settings> {}

    private DropoutCalls() {}

    static void getStateBytes(LibraryCall call, DnnHandle handle, long bytes) {
        Arguments.putLong(bytes, Dropout.STATE_BYTES);
    }

    /** In whole words, since some programs allocate it as those. */
    static void getReserveBytes(LibraryCall call, TensorDescriptor x, long bytes) {
        Arguments.putLong(bytes, Math.ceilDiv(x.value().count(), Long.BYTES) * Long.BYTES);
    }

    /** Without states, it changes only the probability. */
    static void set(
            LibraryCall call,
            DropoutDescriptor descriptor,
            DnnHandle handle,
            float probability,
            long states,
            long stateBytes,
            long seed) {
        if (states == 0 && descriptor.isSet()) {
            Settings old = descriptor.value();
            restore(call, descriptor, handle, probability, old.dropout.state(), Dropout.STATE_BYTES, old.seed);
            return;
        }
        restore(call, descriptor, handle, probability, states, stateBytes, seed);
        if (states != 0) {
            Dropout dropout = descriptor.value().dropout;
            handle.submit(call, queue -> dropout.seed(queue, seed));
        }
    }

    static void restore(
            LibraryCall call,
            DropoutDescriptor descriptor,
            DnnHandle handle,
            float probability,
            long states,
            long stateBytes,
            long seed) {
        Checks.require(probability >= 0 && probability <= 1, "the probability is not between 0 and 1");
        Checks.require(states == 0 || stateBytes >= Dropout.STATE_BYTES, "the states are too small");
        descriptor.set(new Settings(new Dropout(probability, states), seed));
    }

    static void get(
            LibraryCall call,
            DropoutDescriptor descriptor,
            DnnHandle handle,
            long probability,
            long states,
            long seed) {
        Settings settings = descriptor.value();
        NativeMemory.putFloat(Arguments.pointer(probability), settings.dropout.probability());
        Arguments.putLong(states, settings.dropout.state());
        Arguments.putLong(seed, settings.seed);
    }

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            DropoutDescriptor descriptor,
            TensorDescriptor xDesc,
            long xData,
            TensorDescriptor yDesc,
            long yData,
            long reserve,
            long reserveBytes) {
        Dropout dropout = descriptor.value().dropout;
        Checks.require(dropout.state() != 0, "the descriptor has no states");
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Tensor mask = mask(x, y, reserve, reserveBytes);
        handle.submit(call, queue -> {
            dropout.draw(queue, mask);
            dropout.apply(queue, mask, x, y);
        });
    }

    static void backward(
            LibraryCall call,
            DnnHandle handle,
            DropoutDescriptor descriptor,
            TensorDescriptor dyDesc,
            long dyData,
            TensorDescriptor dxDesc,
            long dxData,
            long reserve,
            long reserveBytes) {
        Dropout dropout = descriptor.value().dropout;
        Tensor dy = dyDesc.at(dyData);
        Tensor dx = dxDesc.at(dxData);
        Tensor mask = mask(dy, dx, reserve, reserveBytes);
        handle.submit(call, queue -> dropout.apply(queue, mask, dy, dx));
    }

    private static Tensor mask(Tensor from, Tensor to, long reserve, long reserveBytes) {
        Arguments.alike(from, to);
        Checks.require(reserveBytes >= from.layout().count(), "the reserve space is too small");
        return new Tensor(Layout.rowMajor(DataType.U8, from.layout().sizes()), Arguments.pointer(reserve));
    }
}
