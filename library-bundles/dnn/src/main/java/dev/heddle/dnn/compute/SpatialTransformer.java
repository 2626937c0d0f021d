package dev.heddle.dnn.compute;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Affine grids, and bilinear sampling. A grid is indexed by image, row, column and coordinate (x, then y). Coordinates
 * run from -1 to 1 between the centres of the outermost pixels, and all beyond the image is 0.
 */
public final class SpatialTransformer {
    private SpatialTransformer() {}

    public static void generate(WorkQueue queue, Tensor theta, Tensor grid) {
        Sweep.indices(queue, "cudnn_affine_grid", grid.layout(), (kernel, at) -> {
            List<Register> point = homogeneous(grid, at.get(1), at.get(2));
            Register sum = kernel.literalReal(0);
            for (int i = 0; i < point.size(); i++) {
                sum = sum.plus(point.get(i)
                        .times(kernel.at(theta, at.get(0), at.get(3), kernel.literal(i))
                                .get()));
            }
            kernel.at(grid, at).set(sum);
        });
    }

    public static void generateBackward(WorkQueue queue, Tensor dGrid, Tensor dTheta) {
        Tensor points = Tensor.scratch(
                queue, Layout.rowMajor(dGrid.layout().precision(), 1, dGrid.size(1), dGrid.size(2), 1, 3));
        Sweep.indices(queue, "cudnn_grid_points", points.layout(), (kernel, at) -> {
            List<Register> point = homogeneous(dGrid, at.get(1), at.get(2));
            kernel.at(points, at)
                    .set(at.get(4)
                            .equalTo(0)
                            .choose(point.get(0), at.get(4).equalTo(1).choose(point.get(1), point.get(2))));
        });
        Layout column = dGrid.reshaped(dGrid.size(0), dGrid.size(1), dGrid.size(2), 2, 1)
                .layout();
        long[] strides = column.strides();
        strides[4] = 0;
        Tensor repeated =
                new Tensor(new Layout(dGrid.type(), column.resized(4, 3).sizes(), strides), dGrid.address());
        long[] kept = {dGrid.size(0), 1, 1, 2, 3};
        Sweep.copy(
                queue,
                dTheta.reshaped(kept),
                Reduction.SUM.total(
                        queue,
                        kept,
                        List.of(repeated, points),
                        at -> at.get(repeated).times(at.get(points))));
    }

    private static List<Register> homogeneous(Tensor grid, Register row, Register column) {
        return List.of(
                coordinate(column, grid.size(2)),
                coordinate(row, grid.size(1)),
                row.kernel().literalReal(1));
    }

    /** A lone pixel lies at 0. */
    private static Register coordinate(Register index, long size) {
        Register step = index.kernel().real(1.0 / Math.max(size - 1, 1));
        return index.times(2)
                .minus(index.kernel().integer(size - 1))
                .to(step.type())
                .times(step);
    }

    public static void sample(WorkQueue queue, Tensor x, Tensor grid, Tensor y, Blend blend) {
        Sweep.indices(queue, "cudnn_sample", y.layout(), (kernel, at) -> {
            Register sum = kernel.literalReal(0).variable();
            corners(
                    x,
                    grid,
                    at.get(0),
                    at.get(2),
                    at.get(3),
                    (row, column) -> sum.set(sum.plus(kernel.at(x, at.get(0), at.get(1), row.index, column.index)
                            .get()
                            .times(row.weight.times(column.weight)))));
            blend.store(kernel.at(y, at), sum);
        });
    }

    public static void sampleBackward(
            WorkQueue queue,
            Tensor x,
            Tensor grid,
            Tensor dy,
            Tensor dx,
            Blend dataBlend,
            Tensor dGrid,
            Blend gridBlend) {
        Tensor sums = Tensor.scratch(
                queue, dx.layout().packedAs(dx.layout().precision(), dx.layout().sizes()));
        Sweep.fill(queue, sums, 0);
        Sweep.indices(queue, "cudnn_sample_backward", dy.layout().resized(1, 1), (kernel, at) -> {
            Register image = at.get(0);
            Register alongX = kernel.literalReal(0).variable();
            Register alongY = kernel.literalReal(0).variable();
            corners(
                    x,
                    grid,
                    image,
                    at.get(2),
                    at.get(3),
                    (row, column) -> kernel.loop(kernel.integer(x.size(1)), channel -> {
                        Register gradient = kernel.at(dy, image, channel, at.get(2), at.get(3))
                                .get();
                        kernel.at(sums, image, channel, row.index, column.index)
                                .addAtomically(gradient.times(row.weight.times(column.weight)));
                        Register product = gradient.times(kernel.at(x, image, channel, row.index, column.index)
                                .get());
                        alongX.set(alongX.plus(product.times(row.weight.times(column.slope))));
                        alongY.set(alongY.plus(product.times(row.slope.times(column.weight))));
                    }));
            gridBlend.store(kernel.at(dGrid, image, at.get(2), at.get(3), kernel.literal(0)), alongX);
            gridBlend.store(kernel.at(dGrid, image, at.get(2), at.get(3), kernel.literal(1)), alongY);
        });
        dataBlend.copy(queue, dx, sums);
    }

    /** A row or column next to a point, its weight, and the weight's derivative by the point's coordinate. */
    private record Neighbour(Register index, Register weight, Register slope) {}

    /** Visits those of the four pixels around a grid's point that are in the image. */
    private static void corners(
            Tensor x,
            Tensor grid,
            Register image,
            Register row,
            Register column,
            BiConsumer<Neighbour, Neighbour> code) {
        KernelWriter kernel = image.kernel();
        Register pointX = kernel.at(grid, image, row, column, kernel.literal(0)).get();
        Register pointY = kernel.at(grid, image, row, column, kernel.literal(1)).get();
        neighbours(pointY, x.size(2), near -> neighbours(pointX, x.size(3), beside -> code.accept(near, beside)));
    }

    private static void neighbours(Register coordinate, long size, Consumer<Neighbour> code) {
        KernelWriter kernel = coordinate.kernel();
        Register scale = kernel.real((size - 1) / 2.0);
        Register position = coordinate.plus(1).times(scale);
        Register before = position.floor();
        Register fraction = position.minus(before);
        kernel.loop(kernel.literal(2), side -> {
            Register place = before.plus(side.to(before.type()));
            Register after = side.equalTo(1);
            // As a real number, so that NaN and huge coordinates fall outside.
            kernel.when(
                    place.within(kernel.real((double) size)),
                    () -> code.accept(new Neighbour(
                            place.to(RegisterType.S32),
                            after.choose(fraction, fraction.complement()),
                            after.choose(scale, scale.negated()))));
        });
    }
}
