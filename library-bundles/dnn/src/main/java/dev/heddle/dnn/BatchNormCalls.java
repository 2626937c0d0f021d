package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.dnn.compute.BatchNorm;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongFunction;

/** Batch normalisation. */
final class BatchNormCalls {
    private static final int PER_ACTIVATION = 0;
    private static final int MODES = 3;

    private BatchNormCalls() {}

    static void derive(LibraryCall call, TensorDescriptor derived, TensorDescriptor x, int mode) {
        derived.set(parameterLayout(x.value(), mode));
    }

    private static Layout parameterLayout(Layout x, int mode) {
        Checks.require(mode >= 0 && mode < MODES, "the mode is unknown");
        Checks.require(x.rank() > 1, "the tensor has no channels");
        long[] sizes = x.sizes();
        Arrays.setAll(sizes, d -> d == 1 || (d > 1 && mode == PER_ACTIVATION) ? x.size(d) : 1);
        return Layout.rowMajor(x.precision(), sizes);
    }

    private static BatchNorm layer(int mode, Tensor x, TensorDescriptor parameters, long scale, double epsilon) {
        Layout wanted = parameterLayout(x.layout(), mode);
        Checks.require(
                parameters.value().hasSizesOf(wanted) && parameters.value().type() == wanted.type(),
                "the parameters are not as cudnnDeriveBNTensorDescriptor describes them");
        Checks.require(epsilon >= 0, "epsilon is negative");
        return new BatchNorm(x, parameters.at(scale), epsilon);
    }

    static void infer(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            long alpha,
            long beta,
            TensorDescriptor xDesc,
            long x,
            TensorDescriptor yDesc,
            long yData,
            TensorDescriptor parameters,
            long scale,
            long biasData,
            long meanData,
            long varianceData,
            double epsilon) {
        BatchNorm layer = layer(mode, xDesc.at(x), parameters, scale, epsilon);
        Tensor y = yDesc.at(yData);
        Arguments.alike(layer.x(), y);
        Tensor bias = parameters.at(biasData);
        Tensor mean = parameters.at(meanData);
        Tensor variance = parameters.at(varianceData);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> layer.normalize(queue, layer.estimated(queue, mean, variance), bias, y, blend));
    }

    static void train(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            long alpha,
            long beta,
            TensorDescriptor xDesc,
            long x,
            TensorDescriptor yDesc,
            long yData,
            TensorDescriptor parameters,
            long scale,
            long biasData,
            double share,
            long runningMean,
            long runningVariance,
            double epsilon,
            long savedMean,
            long savedInverse) {
        BatchNorm layer = layer(mode, xDesc.at(x), parameters, scale, epsilon);
        Tensor y = yDesc.at(yData);
        Arguments.alike(layer.x(), y);
        Tensor bias = parameters.at(biasData);
        BatchNorm.Running running =
                new BatchNorm.Running(optional(parameters, runningMean), optional(parameters, runningVariance), share);
        Blend blend = Arguments.blend(y, alpha, beta);
        handle.submit(call, queue -> {
            BatchNorm.Statistics statistics = statistics(queue, layer, savedMean, savedInverse);
            layer.measure(queue, statistics, running);
            layer.normalize(queue, statistics, bias, y, blend);
        });
    }

    static void backward(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            long dataAlpha,
            long dataBeta,
            long parameterAlpha,
            long parameterBeta,
            TensorDescriptor xDesc,
            long x,
            TensorDescriptor dyDesc,
            long dyData,
            TensorDescriptor dxDesc,
            long dxData,
            TensorDescriptor parameters,
            long scale,
            long dScaleData,
            long dBiasData,
            double epsilon,
            long savedMean,
            long savedInverse) {
        BatchNorm layer = layer(mode, xDesc.at(x), parameters, scale, epsilon);
        Tensor dy = dyDesc.at(dyData);
        Tensor dx = dxDesc.at(dxData);
        Arguments.alike(layer.x(), dy, dx);
        Checks.require((savedMean == 0) == (savedInverse == 0), "only one of the saved statistics is given");
        Tensor dScale = parameters.at(dScaleData);
        Tensor dBias = parameters.at(dBiasData);
        Blend dataBlend = Arguments.blend(dx, dataAlpha, dataBeta);
        Blend parameterBlend = Arguments.blend(dx, parameterAlpha, parameterBeta);
        handle.submit(call, queue -> {
            BatchNorm.Statistics statistics = statistics(queue, layer, savedMean, savedInverse);
            if (savedMean == 0) {
                layer.measure(queue, statistics, BatchNorm.Running.NONE);
            }
            layer.backward(queue, statistics, dy, dx, dataBlend, dScale, dBias, parameterBlend);
        });
    }

    private static Optional<Tensor> optional(TensorDescriptor descriptor, long address) {
        return address == 0 ? Optional.empty() : Optional.of(descriptor.at(address));
    }

    /** Where the program saves them, or else in scratch memory. */
    private static BatchNorm.Statistics statistics(WorkQueue queue, BatchNorm layer, long mean, long inverse) {
        Layout layout = layer.scale().layout();
        LongFunction<Tensor> place =
                address -> address == 0 ? Tensor.scratch(queue, layout) : new Tensor(layout, address);
        return new BatchNorm.Statistics(place.apply(mean), place.apply(inverse));
    }

    static void trainExtended(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            int fusion,
            long alpha,
            long beta,
            TensorDescriptor xDesc,
            long x,
            long zDesc,
            long z,
            TensorDescriptor yDesc,
            long y,
            TensorDescriptor parameters,
            long scale,
            long bias,
            double share,
            long runningMean,
            long runningVariance,
            double epsilon,
            long savedMean,
            long savedInverse,
            long activation,
            long workspace,
            long workspaceBytes,
            long reserve,
            long reserveBytes) {
        requireUnfused(fusion);
        train(
                call,
                handle,
                mode,
                alpha,
                beta,
                xDesc,
                x,
                yDesc,
                y,
                parameters,
                scale,
                bias,
                share,
                runningMean,
                runningVariance,
                epsilon,
                savedMean,
                savedInverse);
    }

    static void backwardExtended(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            int fusion,
            long dataAlpha,
            long dataBeta,
            long parameterAlpha,
            long parameterBeta,
            TensorDescriptor xDesc,
            long x,
            long yDesc,
            long y,
            TensorDescriptor dyDesc,
            long dy,
            long dzDesc,
            long dz,
            TensorDescriptor dxDesc,
            long dx,
            TensorDescriptor parameters,
            long scale,
            long bias,
            long dScale,
            long dBias,
            double epsilon,
            long savedMean,
            long savedInverse,
            long activation,
            long workspace,
            long workspaceBytes,
            long reserve,
            long reserveBytes) {
        requireUnfused(fusion);
        backward(
                call,
                handle,
                mode,
                dataAlpha,
                dataBeta,
                parameterAlpha,
                parameterBeta,
                xDesc,
                x,
                dyDesc,
                dy,
                dxDesc,
                dx,
                parameters,
                scale,
                dScale,
                dBias,
                epsilon,
                savedMean,
                savedInverse);
    }

    static void trainingWorkspace(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            int fusion,
            TensorDescriptor x,
            long z,
            long y,
            TensorDescriptor parameters,
            long activation,
            long bytes) {
        reserveSpace(call, handle, mode, fusion, activation, x, bytes);
    }

    static void backwardWorkspace(
            LibraryCall call,
            DnnHandle handle,
            int mode,
            int fusion,
            TensorDescriptor x,
            long y,
            TensorDescriptor dy,
            long dz,
            long dx,
            TensorDescriptor parameters,
            long activation,
            long bytes) {
        reserveSpace(call, handle, mode, fusion, activation, x, bytes);
    }

    static void reserveSpace(
            LibraryCall call, DnnHandle handle, int mode, int fusion, long activation, TensorDescriptor x, long bytes) {
        parameterLayout(x.value(), mode);
        requireUnfused(fusion);
        Arguments.putLong(bytes, 0);
    }

    private static void requireUnfused(int fusion) {
        if (fusion != 0) {
            throw Checks.lacking("batch normalisation that is fused with an addition or an activation");
        }
    }
}
