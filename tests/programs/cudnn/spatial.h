// The spatial transformer: affine grids, and bilinear sampling at a grid's points.
#include "tensor.h"

namespace spatial {

void transformer(const Variant &v) {
    v.name("spatial transformer", 0);
    const Ints in{2, 3, 4, 5}, out{2, 3, 3, 6}, points{2, 3, 6, 2};
    cudnnSpatialTransformerDescriptor_t descriptor;
    OK(cudnnCreateSpatialTransformerDescriptor(&descriptor));
    OK(cudnnSetSpatialTransformerNdDescriptor(descriptor, CUDNN_SAMPLER_BILINEAR, v.type, 4, out.data()));

    Tensor theta = v.input({2, 2, 3}), grid = v.input(points), dgrid = v.output(points), dtheta = v.input(theta.dims);
    Tensor generated = v.input(points);
    auto generate = [&] {
        Values result;
        each(points, [&](const Ints &at) {
            double row = 2.0 * at[1] / (points[1] - 1) - 1, column = 2.0 * at[2] / (points[2] - 1) - 1;
            result.push_back(theta({at[0], at[3], 0}) * column + theta({at[0], at[3], 1}) * row + theta({at[0], at[3], 2}));
        });
        return result;
    };
    OK(cudnnSpatialTfGridGeneratorForward(cudnn, descriptor, theta.data, generated.data));
    generated.expect("grid", generate());
    OK(cudnnSpatialTfGridGeneratorBackward(cudnn, descriptor, grid.data, dtheta.data));
    dtheta.expect("dtheta", gradient(theta.values, grid.values, generate));

    Tensor x = v.input(in), y = v.output(out), dy = v.input(out), dx = v.output(in);
    auto sample = [&] {
        Values result;
        each(out, [&](const Ints &at) {
            double column = (grid({at[0], at[2], at[3], 0}) + 1) * (in[3] - 1) / 2, row = (grid({at[0], at[2], at[3], 1}) + 1) * (in[2] - 1) / 2, sum = 0;
            for (int h = 0; h < in[2]; h++)
                for (int w = 0; w < in[3]; w++) sum += x({at[0], at[1], h, w}) * fmax(0, 1 - fabs(row - h)) * fmax(0, 1 - fabs(column - w));
            result.push_back(sum);
        });
        return result;
    };
    OK(cudnnSpatialTfSamplerForward(cudnn, descriptor, v.a(), x.descriptor, x.data, grid.data, v.b(), y.descriptor, y.data));
    y.expect("y", sample(), v.alpha, v.beta);
    OK(cudnnSpatialTfSamplerBackward(cudnn, descriptor, v.a(), x.descriptor, x.data, v.b(), dx.descriptor, dx.data, v.a(), dy.descriptor, dy.data, grid.data, v.b(), dgrid.data));
    dx.expect("dx", gradient(x.values, dy.values, sample), v.alpha, v.beta);
    dgrid.expect("dgrid", gradient(grid.values, dy.values, sample), v.alpha, v.beta);
    BAD_PARAM(cudnnSpatialTfGridGeneratorForward(cudnn, descriptor, nullptr, generated.data));
    OK(cudnnDestroySpatialTransformerDescriptor(descriptor));
}

void run() {
    transformer(FLOAT_NCHW);
    transformer(HALF_NCHW);
}

}
