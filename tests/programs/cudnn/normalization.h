// Batch normalisation.
#include "convolutions.h"

namespace normalization {

const double EPSILON = 1e-3, MOMENTUM = 0.25;

struct Layer {
    cudnnBatchNormMode_t mode;
    Ints kept;
    Tensor x, scale, bias;
    Values mean, variance;

    Layer(cudnnBatchNormMode_t mode, const Variant &v, const Ints &dims)
        : mode(mode), kept(parameter_dims(mode, dims)), x(v.input(dims)), scale(parameter()), bias(parameter()) {}

    static Ints parameter_dims(cudnnBatchNormMode_t mode, Ints dims) {
        for (size_t d = 0; d < dims.size(); d++)
            if (d == 0 || (d > 1 && mode != CUDNN_BATCHNORM_PER_ACTIVATION)) dims[d] = 1;
        return dims;
    }

    Tensor parameter() const { return Tensor(compute_type(x.type), NCHW, kept); }
    double samples() const { return count(x.dims) / count(kept); }

    Values infer() const {
        Values y;
        each(x.dims, [&](const Ints &at) {
            int i = flat(kept, at);
            y.push_back((x(at) - mean[i]) / sqrt(variance[i] + EPSILON) * scale(at) + bias(at));
        });
        return y;
    }

    Values train() {
        mean = variance = Values(count(kept));
        each(x.dims, [&](const Ints &at) { mean[flat(kept, at)] += x(at) / samples(); });
        each(x.dims, [&](const Ints &at) { variance[flat(kept, at)] += pow(x(at) - mean[flat(kept, at)], 2) / samples(); });
        return infer();
    }
};

void batch_norm(cudnnBatchNormMode_t mode, const Variant &v, const Ints &dims, bool extended, double offset = 0) {
    v.name("batch normalisation", mode);
    Layer layer(mode, v, dims);
    Tensor &x = layer.x, &scale = layer.scale, &bias = layer.bias;
    Values random = x.values;
    x.set([&](int i) { return random[i] + offset; });
    Tensor y = v.output(dims), running_mean = layer.parameter(), running_variance = layer.parameter(), mean = layer.parameter(), inverse = layer.parameter();
    running_variance.set([](int i) { return 0.5 + i % 3; });
    cudnnTensorDescriptor_t parameters;
    OK(cudnnCreateTensorDescriptor(&parameters));
    OK(cudnnDeriveBNTensorDescriptor(parameters, x.descriptor, mode));

    const auto plain = CUDNN_BATCHNORM_OPS_BN;
    size_t bytes = 0, reserve_bytes = 0;
    OK(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(cudnn, mode, plain, x.descriptor, nullptr, y.descriptor, parameters, nullptr, &bytes));
    OK(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(cudnn, mode, plain, nullptr, x.descriptor, &reserve_bytes));
    void *reserve = device_memory(reserve_bytes);
    OK(extended ? cudnnBatchNormalizationForwardTrainingEx(cudnn, mode, plain, v.a(), v.b(), x.descriptor, x.data, nullptr, nullptr, y.descriptor, y.data, parameters, scale.data, bias.data, MOMENTUM, running_mean.data, running_variance.data, EPSILON, mean.data, inverse.data, nullptr, device_memory(bytes), bytes, reserve, reserve_bytes)
                : cudnnBatchNormalizationForwardTraining(cudnn, mode, v.a(), v.b(), x.descriptor, x.data, y.descriptor, y.data, parameters, scale.data, bias.data, MOMENTUM, running_mean.data, running_variance.data, EPSILON, mean.data, inverse.data));
    y.expect("y", layer.train(), v.alpha, v.beta);
    mean.expect("saved mean", layer.mean);
    Values inverses;
    for (double variance : layer.variance) inverses.push_back(1 / sqrt(variance + EPSILON));
    inverse.expect("saved inverse deviation", inverses);
    running_mean.expect("running mean", layer.mean, MOMENTUM, 1 - MOMENTUM);
    running_variance.expect("running variance", layer.variance, MOMENTUM * layer.samples() / (layer.samples() - 1), 1 - MOMENTUM);

    Tensor dy = v.input(dims), dx = v.output(dims), dscale = layer.parameter(), dbias = layer.parameter();
    OK(cudnnGetBatchNormalizationBackwardExWorkspaceSize(cudnn, mode, plain, x.descriptor, nullptr, dy.descriptor, nullptr, dx.descriptor, parameters, nullptr, &bytes));
    // Without the saved statistics, the call computes them again.
    OK(extended ? cudnnBatchNormalizationBackwardEx(cudnn, mode, plain, v.a(), v.b(), v.a(), v.b(), x.descriptor, x.data, nullptr, nullptr, dy.descriptor, dy.data, nullptr, nullptr, dx.descriptor, dx.data, parameters, scale.data, nullptr, dscale.data, dbias.data, EPSILON, mean.data, inverse.data, nullptr, device_memory(bytes), bytes, reserve, reserve_bytes)
                : cudnnBatchNormalizationBackward(cudnn, mode, v.a(), v.b(), v.a(), v.b(), x.descriptor, x.data, dy.descriptor, dy.data, dx.descriptor, dx.data, parameters, scale.data, dscale.data, dbias.data, EPSILON, nullptr, nullptr));
    auto reference = [&] { return layer.train(); };
    dx.expect("dx", gradient(x.values, dy.values, reference), v.alpha, v.beta);
    dscale.expect("dscale", gradient(scale.values, dy.values, reference), v.alpha, v.beta);
    dbias.expect("dbias", gradient(bias.values, dy.values, reference), v.alpha, v.beta);

    auto infer = [&](cudnnTensorDescriptor_t described, double epsilon) {
        return cudnnBatchNormalizationForwardInference(cudnn, mode, v.a(), v.b(), x.descriptor, x.data, y.descriptor, y.data, described, scale.data, bias.data, running_mean.data, running_variance.data, epsilon);
    };
    OK(infer(parameters, EPSILON));
    layer.mean = running_mean.values;
    layer.variance = running_variance.values;
    y.expect("inferred y", layer.infer(), v.alpha, v.beta);
    if (v.type == CUDNN_DATA_FLOAT) BAD_PARAM(infer(x.descriptor, EPSILON));
    BAD_PARAM(infer(parameters, -1));
    OK(cudnnDestroyTensorDescriptor(parameters));
}

void run() {
    batch_norm(CUDNN_BATCHNORM_SPATIAL, FLOAT_NCHW, {3, 2, 5, 7}, true, 30);
    batch_norm(CUDNN_BATCHNORM_SPATIAL, FLOAT_NHWC, {3, 5, 2, 3}, false);
    batch_norm(CUDNN_BATCHNORM_SPATIAL_PERSISTENT, HALF_NHWC, {2, 8, 3, 3}, true);
    batch_norm(CUDNN_BATCHNORM_SPATIAL, BFLOAT_NCHW, {2, 3, 2, 3, 3}, true);
    batch_norm(CUDNN_BATCHNORM_PER_ACTIVATION, DOUBLE_NCHW, {5, 3, 2, 3}, false);
}

}
