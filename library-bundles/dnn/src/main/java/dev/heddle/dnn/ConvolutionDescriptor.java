package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Pass;
import java.util.List;
import java.util.function.ToIntFunction;

/** A {@code cudnnConvolutionDescriptor_t}. Its compute and math types are only stored: sums have at least single precision. */
final class ConvolutionDescriptor extends Descriptor<ConvolutionDescriptor.Geometry> {
    private static final int MATH_TYPES = 4;

    record Geometry(List<Axis> axes, boolean correlates, int computeType) {
        long[] column(ToIntFunction<Axis> property) {
            return Arguments.column(axes, property);
        }
    }

    private volatile int groups = 1;
    private volatile int math;

    int math() {
        return math;
    }

    CheckedConvolution check(Pass pass, TensorDescriptor x, FilterDescriptor w, TensorDescriptor y) {
        CheckedConvolution checked =
                new CheckedConvolution(pass, x.value(), w.layout(), y.value(), value().axes, !value().correlates);
        Checks.require(
                x.value().size(1) == w.layout().size(1) * groups,
                "the input's channels are not the filter's times the groups");
        return checked;
    }

    static void set2d(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            int padH,
            int padW,
            int strideH,
            int strideW,
            int dilationH,
            int dilationW,
            int mode,
            int type) {
        convolution.set(
                Arguments.axes(
                        new long[] {padH, padW}, new long[] {strideH, strideW}, new long[] {dilationH, dilationW}),
                mode,
                type);
    }

    static void setNd(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            int count,
            long paddings,
            long strides,
            long dilations,
            int mode,
            int type) {
        Checks.require(count > 0, "a convolution has no dimensions");
        Checks.supported(count <= Arguments.MOST_DIMENSIONS - 2, "a convolution has too many dimensions");
        convolution.set(
                Arguments.axes(
                        Arguments.ints(paddings, count),
                        Arguments.ints(strides, count),
                        Arguments.ints(dilations, count)),
                mode,
                type);
    }

    private void set(List<Axis> axes, int mode, int type) {
        Arguments.type(type);
        set(new Geometry(axes, Arguments.flag(mode), type));
    }

    static void get2d(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            long padH,
            long padW,
            long strideH,
            long strideW,
            long dilationH,
            long dilationW,
            long mode,
            long type) {
        Geometry geometry = convolution.value();
        Arguments.putEach(geometry.column(Axis::padding), padH, padW);
        Arguments.putEach(geometry.column(Axis::stride), strideH, strideW);
        Arguments.putEach(geometry.column(Axis::dilation), dilationH, dilationW);
        Arguments.putEach(new long[] {geometry.correlates ? 1 : 0, geometry.computeType}, mode, type);
    }

    static void getNd(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            int requested,
            long count,
            long paddings,
            long strides,
            long dilations,
            long mode,
            long type) {
        Geometry geometry = convolution.value();
        Arguments.putInts(paddings, requested, geometry.column(Axis::padding));
        Arguments.putInts(strides, requested, geometry.column(Axis::stride));
        Arguments.putInts(dilations, requested, geometry.column(Axis::dilation));
        Arguments.putEach(
                new long[] {geometry.axes.size(), geometry.correlates ? 1 : 0, geometry.computeType},
                count,
                mode,
                type);
    }

    static void setGroups(LibraryCall call, ConvolutionDescriptor convolution, int groups) {
        Checks.require(groups > 0, "the number of groups is not positive");
        convolution.groups = groups;
    }

    static void getGroups(LibraryCall call, ConvolutionDescriptor convolution, long groups) {
        Arguments.putInt(groups, convolution.groups);
    }

    static void setMath(LibraryCall call, ConvolutionDescriptor convolution, int math) {
        Checks.require(math >= 0 && math < MATH_TYPES, "the math type is unknown");
        convolution.math = math;
    }

    static void getMath(LibraryCall call, ConvolutionDescriptor convolution, long math) {
        Arguments.putInt(math, convolution.math);
    }

    static void getOutput2d(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            TensorDescriptor x,
            FilterDescriptor filter,
            long n,
            long c,
            long h,
            long w) {
        Arguments.putEach(
                CheckedConvolution.outputSizes(x.value(), filter.layout(), convolution.value().axes), n, c, h, w);
    }

    static void getOutputNd(
            LibraryCall call,
            ConvolutionDescriptor convolution,
            TensorDescriptor x,
            FilterDescriptor filter,
            int requested,
            long sizes) {
        Arguments.putInts(
                sizes, requested, CheckedConvolution.outputSizes(x.value(), filter.layout(), convolution.value().axes));
    }
}
