package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.dnn.compute.Activation;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Tensor;
import java.util.List;

/** Activation functions and their descriptor. */
final class ActivationCalls {
    static final class ActivationDescriptor extends Descriptor<Activation> {
        ActivationDescriptor() {
            set(new Activation(Activation.Mode.SIGMOID, false, 0, 1));
        }
    }

    private ActivationCalls() {}

    static void set(LibraryCall call, ActivationDescriptor descriptor, int mode, int nan, double coefficient) {
        descriptor.set(new Activation(
                Arguments.choice(mode, Activation.Mode.values()),
                Arguments.flag(nan),
                coefficient,
                descriptor.value().swishBeta()));
    }

    static void get(LibraryCall call, ActivationDescriptor descriptor, long mode, long nan, long coefficient) {
        Activation activation = descriptor.value();
        Arguments.putEach(
                new long[] {List.of(Activation.Mode.values()).indexOf(activation.mode()), activation.passesNan() ? 1 : 0
                },
                mode,
                nan);
        NativeMemory.putDouble(Arguments.pointer(coefficient), activation.coefficient());
    }

    static void setSwishBeta(LibraryCall call, ActivationDescriptor descriptor, double beta) {
        Activation old = descriptor.value();
        descriptor.set(new Activation(old.mode(), old.passesNan(), old.coefficient(), beta));
    }

    static void getSwishBeta(LibraryCall call, ActivationDescriptor descriptor, long beta) {
        NativeMemory.putDouble(Arguments.pointer(beta), descriptor.value().swishBeta());
    }

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            ActivationDescriptor descriptor,
            long alpha,
            TensorDescriptor xDesc,
            long xData,
            long beta,
            TensorDescriptor yDesc,
            long yData) {
        Activation activation = standalone(descriptor);
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Arguments.alike(x, y);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> blend.map(queue, "cudnn_activate", y, List.of(x), at -> activation.of(at.get(x))));
    }

    static void backward(
            LibraryCall call,
            DnnHandle handle,
            ActivationDescriptor descriptor,
            long alpha,
            TensorDescriptor yDesc,
            long yData,
            TensorDescriptor dyDesc,
            long dyData,
            TensorDescriptor xDesc,
            long xData,
            long beta,
            TensorDescriptor dxDesc,
            long dxData) {
        Activation activation = standalone(descriptor);
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Tensor dy = dyDesc.at(dyData);
        Tensor dx = dxDesc.at(dxData);
        Arguments.alike(x, y, dy, dx);
        Blend blend = Arguments.blend(dx, alpha, beta);
        handle.submit(
                call,
                queue -> blend.map(
                        queue,
                        "cudnn_activate_backward",
                        dx,
                        List.of(x, y, dy),
                        at -> activation.gradient(() -> at.get(x), at.get(y), at.get(dy))));
    }

    private static Activation standalone(ActivationDescriptor descriptor) {
        Checks.require(descriptor.value().mode() != Activation.Mode.IDENTITY, "the identity is only for fused calls");
        return descriptor.value();
    }
}
