package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.dnn.compute.Softmax;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;

/** Softmax. The fast algorithm is the accurate one. */
final class SoftmaxCalls {
    private static final int LOGARITHMIC = 2;

    private SoftmaxCalls() {}

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            int algorithm,
            int mode,
            long alpha,
            TensorDescriptor xDesc,
            long xData,
            long beta,
            TensorDescriptor yDesc,
            long yData) {
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Arguments.alike(x, y);
        Softmax softmax = softmax(algorithm, mode, y);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> softmax.forward(queue, x, y, blend));
    }

    static void backward(
            LibraryCall call,
            DnnHandle handle,
            int algorithm,
            int mode,
            long alpha,
            TensorDescriptor yDesc,
            long yData,
            TensorDescriptor dyDesc,
            long dyData,
            long beta,
            TensorDescriptor dxDesc,
            long dxData) {
        Tensor y = yDesc.at(yData);
        Tensor dy = dyDesc.at(dyData);
        Tensor dx = dxDesc.at(dxData);
        Arguments.alike(y, dy, dx);
        Softmax softmax = softmax(algorithm, mode, y);
        Blend blend = Arguments.blend(dx, alpha, beta);
        handle.submit(call, queue -> softmax.backward(queue, y, dy, dx, blend));
    }

    private static Softmax softmax(int algorithm, int mode, Tensor y) {
        Checks.require(algorithm >= 0 && algorithm <= LOGARITHMIC, "the algorithm is unknown");
        Checks.require(y.layout().rank() > 1, "the tensor has no channels");
        long[] kept = y.layout().sizes();
        boolean channelsAlone = Arguments.flag(mode);
        Arrays.fill(kept, 1, channelsAlone ? 2 : kept.length, 1);
        return new Softmax(algorithm == LOGARITHMIC, kept);
    }
}
