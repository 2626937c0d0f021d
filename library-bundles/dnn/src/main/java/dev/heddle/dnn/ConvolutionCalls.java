package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.dnn.compute.Activation;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;

/** Convolution in the classic API. */
final class ConvolutionCalls {
    private ConvolutionCalls() {}

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            TensorDescriptor xDesc,
            long x,
            FilterDescriptor wDesc,
            long w,
            ConvolutionDescriptor convolution,
            int algorithm,
            long workspace,
            long workspaceBytes,
            long beta,
            TensorDescriptor yDesc,
            long y) {
        handle.submit(
                call, work(convolution.check(Pass.FORWARD, xDesc, wDesc, yDesc), algorithm, alpha, beta, x, w, y));
    }

    static void backwardData(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            FilterDescriptor wDesc,
            long w,
            TensorDescriptor dyDesc,
            long dy,
            ConvolutionDescriptor convolution,
            int algorithm,
            long workspace,
            long workspaceBytes,
            long beta,
            TensorDescriptor dxDesc,
            long dx) {
        handle.submit(
                call, work(convolution.check(Pass.DATA, dxDesc, wDesc, dyDesc), algorithm, alpha, beta, dx, w, dy));
    }

    static void backwardFilter(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            TensorDescriptor xDesc,
            long x,
            TensorDescriptor dyDesc,
            long dy,
            ConvolutionDescriptor convolution,
            int algorithm,
            long workspace,
            long workspaceBytes,
            long beta,
            FilterDescriptor dwDesc,
            long dw) {
        handle.submit(
                call, work(convolution.check(Pass.FILTER, xDesc, dwDesc, dyDesc), algorithm, alpha, beta, x, dw, dy));
    }

    private static Work work(
            CheckedConvolution convolution, int algorithm, long alpha, long beta, long x, long w, long y) {
        Checks.require(x != 0 && w != 0 && y != 0, "a pointer is null");
        Blend blend = Arguments.blend(new Tensor(convolution.y(), y), alpha, beta);
        boolean repeatable = Algorithms.repeats(convolution.pass(), algorithm);
        return queue -> convolution.run(queue, x, w, y, blend, repeatable);
    }

    static void backwardBias(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            TensorDescriptor dyDesc,
            long dyData,
            long beta,
            TensorDescriptor dbDesc,
            long dbData) {
        Tensor dy = dyDesc.at(dyData);
        Tensor db = bias(dbDesc, dbData, dy);
        Blend blend = Arguments.blend(db, alpha, beta);
        handle.submit(
                call,
                queue -> blend.copy(
                        queue, db, Reduction.SUM.total(queue, db.layout().sizes(), List.of(dy), at -> at.get(dy))));
    }

    static void fusedForward(
            LibraryCall call,
            DnnHandle handle,
            long alpha1,
            TensorDescriptor xDesc,
            long x,
            FilterDescriptor wDesc,
            long w,
            ConvolutionDescriptor descriptor,
            int algorithm,
            long workspace,
            long workspaceBytes,
            long alpha2,
            TensorDescriptor zDesc,
            long zData,
            TensorDescriptor biasDesc,
            long biasData,
            ActivationCalls.ActivationDescriptor activationDesc,
            TensorDescriptor yDesc,
            long yData) {
        CheckedConvolution whole = descriptor.check(Pass.FORWARD, xDesc, wDesc, yDesc);
        Tensor y = yDesc.at(yData);
        Tensor z = zDesc.at(zData);
        Tensor bias = bias(biasDesc, biasData, y);
        Arguments.alike(y, z);
        Checks.require(x != 0 && w != 0, "a pointer is null");
        Blend factors = Arguments.blend(y, alpha1, alpha2);
        Activation activation = activationDesc.value();
        boolean repeatable = Algorithms.repeats(Pass.FORWARD, algorithm);
        Layout unrounded =
                y.layout().packedAs(y.layout().precision(), y.layout().sizes());
        CheckedConvolution convolution = new CheckedConvolution(
                Pass.FORWARD, whole.x(), whole.w(), unrounded, whole.axes(), whole.flipsFilter());
        handle.submit(call, queue -> {
            Tensor convolved = Tensor.scratch(queue, unrounded);
            convolution.run(queue, x, w, convolved.address(), Blend.REPLACE, repeatable);
            Sweep.elements(queue, "cudnn_bias_activation", List.of(y, convolved, z, bias), at -> {
                Register sum = at.get(convolved)
                        .times(at.kernel().real(factors.alpha()))
                        .plus(at.get(bias));
                at.set(
                        y,
                        activation.of(
                                factors.beta() == 0
                                        ? sum
                                        : sum.plus(at.get(z).times(at.kernel().real(factors.beta())))));
            });
        });
    }

    private static Tensor bias(TensorDescriptor descriptor, long address, Tensor output) {
        Tensor bias = descriptor.at(address);
        Checks.require(
                bias.layout().broadcastsTo(output.layout())
                        && bias.layout().rank() > 1
                        && bias.layout().count() == output.size(1)
                        && bias.size(1) == output.size(1),
                "the bias has not one element for each channel");
        Checks.require(bias.layout().precision() == output.layout().precision(), "doubles are mixed with other types");
        return bias;
    }
}
