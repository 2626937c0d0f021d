package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.CtcLoss;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.Optional;

/** The CTC loss and its descriptor. Both algorithms are the same, and repeat their results. */
final class CtcCalls {
    private static final int DEFAULT_LONGEST = 255;

    /**
     * What the descriptor holds.
     *
     * @param longest the most labels of a sequence whose labels are on the device
     */
    record Settings(boolean appliesSoftmax, boolean zeroesImpossible, int longest) {}

    static final class CtcDescriptor extends Descriptor<Settings> {}

    private CtcCalls() {}

    static void set(LibraryCall call, CtcDescriptor descriptor, int type) {
        setModes(call, descriptor, type, 0, 0);
    }

    static void setModes(LibraryCall call, CtcDescriptor descriptor, int type, int normalization, int gradientMode) {
        setAll(call, descriptor, type, normalization, gradientMode, DEFAULT_LONGEST);
    }

    static void setAll(
            LibraryCall call, CtcDescriptor descriptor, int type, int normalization, int gradientMode, int longest) {
        Checks.supported(Arguments.type(type) == DataType.F32, "the CTC loss is only for floats");
        Checks.require(longest >= 0, "the longest label length is negative");
        descriptor.set(new Settings(Arguments.flag(normalization), !Arguments.flag(gradientMode), longest));
    }

    static void workspaceForHostLabels(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            long gradients,
            long labels,
            long labelCounts,
            long lengths,
            int algorithm,
            CtcDescriptor descriptor,
            long bytes) {
        workspace(call, handle, algorithm, descriptor, x, gradients, bytes);
    }

    static void workspace(
            LibraryCall call,
            DnnHandle handle,
            int algorithm,
            CtcDescriptor descriptor,
            TensorDescriptor x,
            long gradients,
            long bytes) {
        check(x, algorithm);
        Arguments.putLong(bytes, 0);
    }

    static void lossOfHostLabels(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor xDesc,
            long xData,
            long labelData,
            long labelCountData,
            long lengthData,
            long costData,
            long gradientDesc,
            long gradientData,
            int algorithm,
            CtcDescriptor descriptor,
            long workspace,
            long workspaceBytes) {
        check(xDesc, algorithm);
        Tensor x = xDesc.at(xData);
        int[] labelCounts = hostInts(labelCountData, x.size(1), Integer.MAX_VALUE, "a label length is negative");
        int[] lengths = hostInts(lengthData, x.size(1), x.size(0), "a sequence is longer than the input");
        int[] labels = hostInts(
                labelData, Arrays.stream(labelCounts).asLongStream().sum(), x.size(2) - 1, "a label is not a class");
        int longest = Arrays.stream(labelCounts).max().orElseThrow();
        Settings settings = descriptor.value();
        Tensor costs = vector(DataType.F32, x.size(1), costData);
        Optional<Tensor> gradients = gradients(call, x, gradientDesc, gradientData);
        handle.submit(
                call,
                queue -> new CtcLoss(
                                x,
                                settings.appliesSoftmax,
                                Tensor.upload(queue, labels),
                                Tensor.upload(queue, labelCounts),
                                Tensor.upload(queue, lengths),
                                longest)
                        .run(queue, costs, gradients, settings.zeroesImpossible));
    }

    static void loss(
            LibraryCall call,
            DnnHandle handle,
            int algorithm,
            CtcDescriptor descriptor,
            TensorDescriptor xDesc,
            long xData,
            long labels,
            long labelCounts,
            long lengths,
            long costData,
            long gradientDesc,
            long gradientData,
            long workspaceBytes,
            long workspace) {
        check(xDesc, algorithm);
        Tensor x = xDesc.at(xData);
        long batch = x.size(1);
        Settings settings = descriptor.value();
        // Labels may be null if no sequence has any, and a sequence with more labels than steps is impossible.
        Tensor allLabels = new Tensor(Layout.rowMajor(DataType.I32, batch * settings.longest), labels);
        int longest = (int) Math.min(settings.longest, x.size(0));
        CtcLoss loss = new CtcLoss(
                x,
                settings.appliesSoftmax,
                allLabels,
                vector(DataType.I32, batch, labelCounts),
                vector(DataType.I32, batch, lengths),
                longest);
        Tensor costs = vector(DataType.F32, batch, costData);
        Optional<Tensor> gradients = gradients(call, x, gradientDesc, gradientData);
        handle.submit(call, queue -> loss.run(queue, costs, gradients, settings.zeroesImpossible));
    }

    private static void check(TensorDescriptor x, int algorithm) {
        Arguments.flag(algorithm);
        Checks.require(x.value().rank() == 3, "the input is not by time, sequence and class");
        Checks.supported(x.value().type() == DataType.F32, "the CTC loss is only for floats");
    }

    private static Optional<Tensor> gradients(LibraryCall call, Tensor x, long descriptor, long address) {
        if (descriptor == 0 || address == 0) {
            return Optional.empty();
        }
        Tensor gradients =
                Descriptor.find(call, descriptor, TensorDescriptor.class).at(address);
        Arguments.alike(x, gradients);
        return Optional.of(gradients);
    }

    private static Tensor vector(DataType type, long count, long address) {
        return new Tensor(Layout.rowMajor(type, count), Arguments.pointer(address));
    }

    private static int[] hostInts(long address, long count, long largest, String rule) {
        long[] values = Arguments.ints(address, Math.toIntExact(count));
        Checks.require(Arrays.stream(values).allMatch(value -> value >= 0 && value <= largest), rule);
        return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
    }
}
