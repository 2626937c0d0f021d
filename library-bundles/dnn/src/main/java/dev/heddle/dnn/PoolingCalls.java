package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.dnn.compute.Pooling;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;

/** Pooling and its descriptor. */
final class PoolingCalls {
    static final class PoolingDescriptor extends Descriptor<Pooling> {}

    private PoolingCalls() {}

    static void set2d(
            LibraryCall call,
            PoolingDescriptor descriptor,
            int mode,
            int nan,
            int height,
            int width,
            int padH,
            int padW,
            int strideH,
            int strideW) {
        descriptor.set(
                pooling(mode, nan, new long[] {height, width}, new long[] {padH, padW}, new long[] {strideH, strideW}));
    }

    static void setNd(
            LibraryCall call,
            PoolingDescriptor descriptor,
            int mode,
            int nan,
            int count,
            long window,
            long paddings,
            long strides) {
        Checks.supported(count <= Arguments.MOST_DIMENSIONS - 2, "a window has too many dimensions");
        Checks.require(count > 0, "a window has no dimensions");
        descriptor.set(pooling(
                mode,
                nan,
                Arguments.ints(window, count),
                Arguments.ints(paddings, count),
                Arguments.ints(strides, count)));
    }

    private static Pooling pooling(int mode, int nan, long[] window, long[] paddings, long[] strides) {
        Checks.require(Arrays.stream(window).allMatch(size -> size > 0), "a window's size is not positive");
        long[] dilations = new long[window.length];
        Arrays.fill(dilations, 1);
        return new Pooling(
                Arguments.choice(mode, Pooling.Mode.values()),
                Arguments.flag(nan),
                window,
                Arguments.axes(paddings, strides, dilations));
    }

    static void get2d(
            LibraryCall call,
            PoolingDescriptor descriptor,
            long mode,
            long nan,
            long height,
            long width,
            long padH,
            long padW,
            long strideH,
            long strideW) {
        Pooling pooling = descriptor.value();
        putModes(pooling, mode, nan);
        Arguments.putEach(pooling.window(), height, width);
        Arguments.putEach(Arguments.column(pooling.axes(), Axis::padding), padH, padW);
        Arguments.putEach(Arguments.column(pooling.axes(), Axis::stride), strideH, strideW);
    }

    static void getNd(
            LibraryCall call,
            PoolingDescriptor descriptor,
            int requested,
            long mode,
            long nan,
            long count,
            long window,
            long paddings,
            long strides) {
        Pooling pooling = descriptor.value();
        putModes(pooling, mode, nan);
        Arguments.putInt(count, pooling.axes().size());
        Arguments.putInts(window, requested, pooling.window());
        Arguments.putInts(paddings, requested, Arguments.column(pooling.axes(), Axis::padding));
        Arguments.putInts(strides, requested, Arguments.column(pooling.axes(), Axis::stride));
    }

    private static void putModes(Pooling pooling, long mode, long nan) {
        Arguments.putEach(
                new long[] {List.of(Pooling.Mode.values()).indexOf(pooling.mode()), pooling.passesNan() ? 1 : 0},
                mode,
                nan);
    }

    static void getOutput2d(
            LibraryCall call, PoolingDescriptor descriptor, TensorDescriptor x, long n, long c, long h, long w) {
        Arguments.putEach(outputSizes(descriptor.value(), x.value()), n, c, h, w);
    }

    static void getOutputNd(
            LibraryCall call, PoolingDescriptor descriptor, TensorDescriptor x, int requested, long sizes) {
        Arguments.putInts(sizes, requested, outputSizes(descriptor.value(), x.value()));
    }

    private static long[] outputSizes(Pooling pooling, Layout x) {
        Checks.require(
                x.rank() == pooling.axes().size() + 2,
                "the tensor and the window have different numbers of dimensions");
        long[] sizes = x.sizes();
        for (int d = 2; d < sizes.length; d++) {
            sizes[d] = pooling.axes().get(d - 2).places(x.size(d), pooling.window()[d - 2]);
        }
        return sizes;
    }

    static void forward(
            LibraryCall call,
            DnnHandle handle,
            PoolingDescriptor descriptor,
            long alpha,
            TensorDescriptor xDesc,
            long xData,
            long beta,
            TensorDescriptor yDesc,
            long yData) {
        Tensor x = xDesc.at(xData);
        Tensor y = yDesc.at(yData);
        Pooling pooling = checked(descriptor, x, y);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> pooling.forward(queue, x, y, blend));
    }

    static void backward(
            LibraryCall call,
            DnnHandle handle,
            PoolingDescriptor descriptor,
            long alpha,
            long yDesc,
            long yData,
            TensorDescriptor dyDesc,
            long dyData,
            long xDesc,
            long xData,
            long beta,
            TensorDescriptor dxDesc,
            long dxData) {
        Tensor dy = dyDesc.at(dyData);
        Tensor dx = dxDesc.at(dxData);
        Pooling pooling = checked(descriptor, dx, dy);
        // An average's gradient does not depend on the input, which may then be null.
        Tensor x = pooling.isMaximum()
                ? Descriptor.find(call, xDesc, TensorDescriptor.class).at(xData)
                : dx;
        Arguments.alike(dx, x);
        Blend blend = Arguments.blend(dx, alpha, beta);
        handle.submit(call, queue -> pooling.backward(queue, x, dy, dx, blend));
    }

    /** The output may have any height and width: frameworks that round its size up rely on that. */
    private static Pooling checked(PoolingDescriptor descriptor, Tensor x, Tensor y) {
        long[] sizes = outputSizes(descriptor.value(), x.layout());
        Checks.require(
                y.layout().rank() == sizes.length && y.size(0) == sizes[0] && y.size(1) == sizes[1],
                "the tensors' batches or channels differ");
        Checks.require(x.type() == y.type(), "the tensors' types differ");
        return descriptor.value();
    }
}
