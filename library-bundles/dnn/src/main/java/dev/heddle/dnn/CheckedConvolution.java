package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.dnn.compute.Convolver;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * A convolution of either API whose tensors fit together.
 *
 * @param flipsFilter whether it is a true convolution, and not a cross-correlation
 */
public record CheckedConvolution(Pass pass, Layout x, Layout w, Layout y, List<Axis> axes, boolean flipsFilter) {
    private static final int MOST_AXES = 3;

    public CheckedConvolution {
        Checks.require(
                Arrays.equals(y.sizes(), outputSizes(x, w, axes)),
                "the output's sizes are not those that the convolution gives");
        Checks.supported(axes.size() <= MOST_AXES, "a convolution has more than three dimensions");
        for (Layout layout : List.of(x, w, y)) {
            Checks.supported(
                    Arguments.floating(layout.type()) == DataType.F64 == (x.type() == DataType.F64),
                    "doubles are mixed with other types");
        }
    }

    static long[] outputSizes(Layout x, Layout w, List<Axis> axes) {
        Checks.require(
                x.rank() == axes.size() + 2 && w.rank() == x.rank(),
                "the tensors and the convolution have different numbers of dimensions");
        Checks.require(
                x.size(1) % w.size(1) == 0 && w.size(0) % (x.size(1) / w.size(1)) == 0,
                "the channels do not divide into groups");
        long[] sizes = x.sizes();
        sizes[1] = w.size(0);
        for (int d = 2; d < sizes.length; d++) {
            sizes[d] = axes.get(d - 2).places(x.size(d), w.size(d));
            Checks.require(sizes[d] > 0, "the filter is larger than the padded input");
        }
        return sizes;
    }

    public void run(WorkQueue queue, long xAddress, long wAddress, long yAddress, Blend blend, boolean repeatable) {
        Tensor filter = planar(w, wAddress);
        for (int d = 2; flipsFilter && d < w.rank(); d++) {
            filter = filter.reversed(d);
        }
        List<Axis> planarAxes = axes.size() == 1 ? List.of(axes.getFirst(), new Axis(0, 1, 1)) : axes;
        Convolver.run(
                queue,
                new Convolution(pass, x, w, y, planarAxes, repeatable),
                planar(x, xAddress),
                filter,
                planar(y, yAddress),
                blend);
    }

    /** Providers have no convolutions of one dimension, so those get a second of size 1. */
    private Tensor planar(Layout layout, long address) {
        if (axes.size() > 1) {
            return new Tensor(layout, address);
        }
        return new Tensor(
                new Layout(layout.type(), Arrays.copyOf(layout.sizes(), 4), Arrays.copyOf(layout.strides(), 4))
                        .resized(3, 1),
                address);
    }
}
