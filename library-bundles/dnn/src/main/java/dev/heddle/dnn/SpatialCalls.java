package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.dnn.compute.SpatialTransformer;
import dev.heddle.kernels.Tensor;

/** The spatial transformer. */
final class SpatialCalls {
    /** It holds the layout of the sampler's output. */
    static final class SpatialDescriptor extends Descriptor<Layout> {
        Tensor grid(long address) {
            return new Tensor(
                    Layout.rowMajor(value().type(), value().size(0), value().size(2), value().size(3), 2),
                    Arguments.pointer(address));
        }

        Tensor theta(long address) {
            return new Tensor(Layout.rowMajor(value().type(), value().size(0), 2, 3), Arguments.pointer(address));
        }

        void check(Tensor x, Tensor y) {
            Arguments.alike(new Tensor(value(), 0), y);
            Checks.require(
                    x.layout().rank() == 4 && x.size(0) == y.size(0) && x.size(1) == y.size(1) && x.type() == y.type(),
                    "the tensors' batches, channels or types differ");
        }
    }

    private SpatialCalls() {}

    static void set(LibraryCall call, SpatialDescriptor descriptor, int sampler, int type, int rank, long sizes) {
        Checks.require(sampler == 0, "the sampler is unknown");
        Checks.supported(rank == 4, "only images of two dimensions can be sampled");
        Arguments.floating(Arguments.type(type));
        descriptor.set(TensorDescriptor.packed(0, type, Arguments.ints(sizes, rank)));
    }

    static void generate(
            LibraryCall call, DnnHandle handle, SpatialDescriptor descriptor, long thetaData, long gridData) {
        Tensor theta = descriptor.theta(thetaData);
        Tensor grid = descriptor.grid(gridData);
        handle.submit(call, queue -> SpatialTransformer.generate(queue, theta, grid));
    }

    static void generateBackward(
            LibraryCall call, DnnHandle handle, SpatialDescriptor descriptor, long dGridData, long dThetaData) {
        Tensor dGrid = descriptor.grid(dGridData);
        Tensor dTheta = descriptor.theta(dThetaData);
        handle.submit(call, queue -> SpatialTransformer.generateBackward(queue, dGrid, dTheta));
    }

    static void sample(
            LibraryCall call,
            DnnHandle handle,
            SpatialDescriptor descriptor,
            long alpha,
            TensorDescriptor xDesc,
            long xData,
            long gridData,
            long beta,
            TensorDescriptor yDesc,
            long yData) {
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Tensor grid = descriptor.grid(gridData);
        descriptor.check(x, y);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> SpatialTransformer.sample(queue, x, grid, y, blend));
    }

    static void sampleBackward(
            LibraryCall call,
            DnnHandle handle,
            SpatialDescriptor descriptor,
            long alpha,
            TensorDescriptor xDesc,
            long xData,
            long beta,
            TensorDescriptor dxDesc,
            long dxData,
            long gridAlpha,
            TensorDescriptor dyDesc,
            long dyData,
            long gridData,
            long gridBeta,
            long dGridData) {
        Tensor x = xDesc.at(xData);
        Tensor dx = dxDesc.at(dxData);
        Tensor dy = dyDesc.at(dyData);
        Tensor grid = descriptor.grid(gridData);
        Tensor dGrid = descriptor.grid(dGridData);
        descriptor.check(x, dy);
        Arguments.alike(x, dx);
        Blend dataBlend = Arguments.blend(dx, alpha, beta);
        Blend gridBlend = Arguments.blend(dx, gridAlpha, gridBeta);
        handle.submit(
                call, queue -> SpatialTransformer.sampleBackward(queue, x, grid, dy, dx, dataBlend, dGrid, gridBlend));
    }
}
