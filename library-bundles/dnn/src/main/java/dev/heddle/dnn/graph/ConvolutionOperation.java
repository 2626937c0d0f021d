package dev.heddle.dnn.graph;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.dnn.Arguments;
import dev.heddle.dnn.CheckedConvolution;
import dev.heddle.dnn.Checks;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One pass of a convolution. */
record ConvolutionOperation(CheckedConvolution convolution, GraphTensor x, GraphTensor w, GraphTensor y, Blend blend)
        implements Operation {
    record Geometry(List<Axis> axes, boolean correlates) {
        static Geometry of(Description description) {
            long[] paddings = description.array(Attribute.PRE_PADDINGS);
            long[] strides = description.array(Attribute.FILTER_STRIDES);
            long[] dilations = description.array(Attribute.DILATIONS);
            long count = description.number(Attribute.SPATIAL_DIMENSIONS);
            Checks.require(
                    count > 0 && paddings.length == count && strides.length == count && dilations.length == count,
                    "a convolution needs a padding, a stride and a dilation for each dimension");
            if (!Arrays.equals(paddings, description.array(Attribute.POST_PADDINGS))) {
                throw Checks.lacking("convolutions whose paddings differ between the ends");
            }
            return new Geometry(Arguments.axes(paddings, strides, dilations), Arguments.flag((int)
                    description.number(Attribute.CONVOLUTION_MODE)));
        }
    }

    private record Names(Attribute geometry, Attribute x, Attribute w, Attribute y, Attribute alpha, Attribute beta) {}

    static ConvolutionOperation of(Pass pass, Description description) {
        Names names = switch (pass) {
            case FORWARD ->
                new Names(
                        Attribute.FORWARD_CONVOLUTION,
                        Attribute.FORWARD_X,
                        Attribute.FORWARD_W,
                        Attribute.FORWARD_Y,
                        Attribute.FORWARD_ALPHA,
                        Attribute.FORWARD_BETA);
            case DATA ->
                new Names(
                        Attribute.DATA_CONVOLUTION,
                        Attribute.DATA_X,
                        Attribute.DATA_W,
                        Attribute.DATA_Y,
                        Attribute.DATA_ALPHA,
                        Attribute.DATA_BETA);
            case FILTER ->
                new Names(
                        Attribute.FILTER_CONVOLUTION,
                        Attribute.FILTER_X,
                        Attribute.FILTER_W,
                        Attribute.FILTER_Y,
                        Attribute.FILTER_ALPHA,
                        Attribute.FILTER_BETA);
        };
        Geometry geometry = description.part(names.geometry, Kind.CONVOLUTION).as(Geometry.class);
        GraphTensor x = description.tensor(names.x);
        GraphTensor w = description.tensor(names.w);
        GraphTensor y = description.tensor(names.y);
        // A virtual result has no prior value.
        double beta = pass.result(x, w, y).virtual() ? 0 : description.real(names.beta, 0);
        return new ConvolutionOperation(
                new CheckedConvolution(pass, x.layout(), w.layout(), y.layout(), geometry.axes, !geometry.correlates),
                x,
                w,
                y,
                new Blend(description.real(names.alpha, 1), beta));
    }

    @Override
    public List<GraphTensor> inputs() {
        return convolution.pass().result(List.of(w, y), List.of(x, y), List.of(x, w));
    }

    @Override
    public GraphTensor output() {
        return convolution.pass().result(x, w, y);
    }

    @Override
    public void run(WorkQueue queue, Function<GraphTensor, Tensor> memory, boolean repeatable) {
        convolution.run(
                queue,
                memory.apply(x).address(),
                memory.apply(w).address(),
                memory.apply(y).address(),
                blend,
                repeatable);
    }
}
