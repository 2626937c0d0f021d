// Activation, softmax, pooling and dropout.
#include "tensor.h"

namespace layers {

void activation(cudnnActivationMode_t mode, const Variant &v) {
    v.name("activation", mode);
    const double coefficient = 0.75, swish_beta = 1.5;
    const Ints dims{2, 3, 3, 7};
    Tensor x = v.input(dims), y = v.output(dims), dy = v.input(dims), dx = v.output(dims);
    auto reference = [&] {
        Values result;
        for (double e : x.values) {
            result.push_back(mode == CUDNN_ACTIVATION_SIGMOID        ? 1 / (1 + exp(-e))
                             : mode == CUDNN_ACTIVATION_RELU         ? fmax(e, 0)
                             : mode == CUDNN_ACTIVATION_TANH         ? tanh(e)
                             : mode == CUDNN_ACTIVATION_CLIPPED_RELU ? fmin(fmax(e, 0), coefficient)
                             : mode == CUDNN_ACTIVATION_ELU          ? (e > 0 ? e : coefficient * expm1(e))
                                                                     : e / (1 + exp(-swish_beta * e)));
        }
        return result;
    };
    cudnnActivationDescriptor_t descriptor;
    OK(cudnnCreateActivationDescriptor(&descriptor));
    OK(cudnnSetActivationDescriptor(descriptor, mode, CUDNN_PROPAGATE_NAN, coefficient));
    if (mode == CUDNN_ACTIVATION_SWISH) OK(cudnnSetActivationDescriptorSwishBeta(descriptor, swish_beta));
    OK(cudnnActivationForward(cudnn, descriptor, v.a(), x.descriptor, x.data, v.b(), y.descriptor, y.data));
    Values wanted = reference();
    y.expect("y", wanted, v.alpha, v.beta);
    y.set([&](int i) { return wanted[i]; });
    OK(cudnnActivationBackward(cudnn, descriptor, v.a(), y.descriptor, y.data, dy.descriptor, dy.data, x.descriptor, x.data, v.b(), dx.descriptor, dx.data));
    dx.expect("dx", gradient(x.values, dy.values, reference), v.alpha, v.beta);
    OK(cudnnDestroyActivationDescriptor(descriptor));
}

void special_activations() {
    SCENE("activations of special values, in place");
    const Variant &v = FLOAT_NCHW;
    const Values special{NAN, INFINITY, -INFINITY, 100, -100, 1e-6};
    Tensor x = v.input({1, 1, 1, 6}), misfit = v.input({1, 1, 2, 3});
    cudnnActivationDescriptor_t descriptor;
    OK(cudnnCreateActivationDescriptor(&descriptor));
    auto activate = [&](cudnnActivationMode_t mode, cudnnNanPropagation_t nan, const Tensor &y) {
        x.set([&](int i) { return special[i]; });
        OK(cudnnSetActivationDescriptor(descriptor, mode, nan, 0));
        return cudnnActivationForward(cudnn, descriptor, v.a(), x.descriptor, x.data, v.b(), y.descriptor, y.data);
    };
    OK(activate(CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, x));
    x.expect("ReLU that passes NaN on", {NAN, INFINITY, 0, 100, 0, 1e-6});
    OK(activate(CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, x));
    x.expect("ReLU that drops NaN", {0, INFINITY, 0, 100, 0, 1e-6});
    OK(activate(CUDNN_ACTIVATION_SIGMOID, CUDNN_PROPAGATE_NAN, x));
    x.expect("sigmoid", {NAN, 1, 0, 1, 0, 0.5});
    OK(activate(CUDNN_ACTIVATION_TANH, CUDNN_PROPAGATE_NAN, x));
    x.expect("tanh", {NAN, 1, -1, 1, -1, 1e-6});
    TRUE(fabs(x.values[5] / 1e-6 - 1) < 1e-5);
    BAD_PARAM(activate(CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, misfit));
    BAD_PARAM(activate(CUDNN_ACTIVATION_IDENTITY, CUDNN_PROPAGATE_NAN, x));
}

void softmax(cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode, const Variant &v, double offset = 0) {
    v.name("softmax", algorithm * 10 + mode);
    const Ints dims{2, 7, 3, 3}, kept = mode == CUDNN_SOFTMAX_MODE_INSTANCE ? Ints{2, 1, 1, 1} : Ints{2, 1, 3, 3};
    Tensor x = v.input(dims), y = v.output(dims), dy = v.input(dims), dx = v.output(dims);
    Values random = x.values;
    x.set([&](int i) { return random[i] + offset; });
    auto reference = [&] {
        Values sums(count(kept)), result;
        each(dims, [&](const Ints &at) { sums[flat(kept, at)] += exp(x(at) - offset); });
        each(dims, [&](const Ints &at) {
            double share = exp(x(at) - offset) / sums[flat(kept, at)];
            result.push_back(algorithm == CUDNN_SOFTMAX_LOG ? log(share) : share);
        });
        return result;
    };
    OK(cudnnSoftmaxForward(cudnn, algorithm, mode, v.a(), x.descriptor, x.data, v.b(), y.descriptor, y.data));
    Values wanted = reference();
    y.expect("y", wanted, v.alpha, v.beta);
    y.set([&](int i) { return wanted[i]; });
    OK(cudnnSoftmaxBackward(cudnn, algorithm, mode, v.a(), y.descriptor, y.data, dy.descriptor, dy.data, v.b(), dx.descriptor, dx.data));
    dx.expect("dx", gradient(x.values, dy.values, reference), v.alpha, v.beta);
    Tensor misfit = v.input(kept);
    BAD_PARAM(cudnnSoftmaxForward(cudnn, algorithm, mode, v.a(), x.descriptor, x.data, v.b(), misfit.descriptor, misfit.data));
}

void pooling(cudnnPoolingMode_t mode, const Variant &v, const Ints &dims, const Ints &window, const Ints &padding, const Ints &stride) {
    v.name("pooling", mode);
    cudnnPoolingDescriptor_t descriptor;
    OK(cudnnCreatePoolingDescriptor(&descriptor));
    OK(cudnnSetPoolingNdDescriptor(descriptor, mode, CUDNN_PROPAGATE_NAN, window.size(), window.data(), padding.data(), stride.data()));
    Tensor x = v.input(dims);
    // No two are equal, so every window has one maximum.
    x.set([](int i) { return (i * 100 % 251 - 125) / 64.0; });
    Ints out = dims, reported(dims.size());
    for (size_t d = 0; d < window.size(); d++) out[d + 2] = (dims[d + 2] + 2 * padding[d] - window[d]) / stride[d] + 1;
    OK(cudnnGetPoolingNdForwardOutputDim(descriptor, x.descriptor, dims.size(), reported.data()));
    TRUE(reported == out);

    Tensor y = v.output(out), dy = v.input(out), dx = v.output(dims);
    Values wanted, wanted_dx(count(dims));
    each(out, [&](const Ints &at) {
        Ints members;
        each(window, [&](const Ints &tap) {
            Ints in = at;
            for (size_t d = 0; d < window.size(); d++) {
                in[d + 2] = at[d + 2] * stride[d] - padding[d] + tap[d];
                if (in[d + 2] < 0 || in[d + 2] >= dims[d + 2]) return;
            }
            members.push_back(flat(dims, in));
        });
        if (mode == CUDNN_POOLING_MAX || mode == CUDNN_POOLING_MAX_DETERMINISTIC) {
            int best = members[0];
            for (int member : members) best = x.values[member] > x.values[best] ? member : best;
            members = {best};
        }
        double divisor = mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? count(window) : members.size();
        wanted.push_back(0);
        for (int member : members) {
            wanted.back() += x.values[member] / divisor;
            wanted_dx[member] += dy(at) / divisor;
        }
    });
    OK(cudnnPoolingForward(cudnn, descriptor, v.a(), x.descriptor, x.data, v.b(), y.descriptor, y.data));
    y.expect("y", wanted, v.alpha, v.beta);
    y.set([&](int i) { return wanted[i]; });
    OK(cudnnPoolingBackward(cudnn, descriptor, v.a(), y.descriptor, y.data, dy.descriptor, dy.data, x.descriptor, x.data, v.b(), dx.descriptor, dx.data));
    dx.expect("dx", wanted_dx, v.alpha, v.beta);
    out[1]++;
    Tensor misfit = v.input(out);
    BAD_PARAM(cudnnPoolingForward(cudnn, descriptor, v.a(), x.descriptor, x.data, v.b(), misfit.descriptor, misfit.data));
    OK(cudnnDestroyPoolingDescriptor(descriptor));
}

void tied_maxima() {
    SCENE("pooling of equal values");
    const Variant &v = FLOAT_NCHW;
    Tensor x = v.input({1, 1, 2, 2}), y = v.input({1, 1, 1, 1}), dx = v.output(x.dims);
    x.set([](int i) { return i > 0; });
    y.set([](int) { return 1; });
    cudnnPoolingDescriptor_t descriptor;
    OK(cudnnCreatePoolingDescriptor(&descriptor));
    OK(cudnnSetPooling2dDescriptor(descriptor, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 2, 2, 0, 0, 2, 2));
    OK(cudnnPoolingBackward(cudnn, descriptor, v.a(), y.descriptor, y.data, y.descriptor, y.data, x.descriptor, x.data, v.b(), dx.descriptor, dx.data));
    dx.expect("dx", {0, 1, 0, 0});
}

void dropout() {
    SCENE("dropout");
    const Ints dims{2, 5, 20, 21};
    Tensor x = FLOAT_NCHW.input(dims), y = FLOAT_NCHW.output(dims), dx = FLOAT_NCHW.output(dims);
    size_t state_bytes, reserve_bytes;
    OK(cudnnDropoutGetStatesSize(cudnn, &state_bytes));
    OK(cudnnDropoutGetReserveSpaceSize(x.descriptor, &reserve_bytes));
    void *states = device_memory(state_bytes), *reserve = device_memory(reserve_bytes);
    cudnnDropoutDescriptor_t descriptor, restored;
    OK(cudnnCreateDropoutDescriptor(&descriptor) | cudnnCreateDropoutDescriptor(&restored));
    auto draw = [&](cudnnDropoutDescriptor_t from) {
        OK(cudnnDropoutForward(cudnn, from, x.descriptor, x.data, y.descriptor, y.data, reserve, reserve_bytes));
        return y.read();
    };
    OK(cudnnSetDropoutDescriptor(descriptor, cudnn, 0.25, states, state_bytes, 42));
    Values first = draw(descriptor), wanted;
    double dropped = 0;
    for (size_t i = 0; i < first.size(); i++) {
        dropped += first[i] == 0;
        wanted.push_back(first[i] == 0 ? 0 : x.values[i] / 0.75);
    }
    TRUE(fabs(dropped / first.size() - 0.25) < 0.03);
    y.expect("y", wanted);
    OK(cudnnDropoutBackward(cudnn, descriptor, x.descriptor, x.data, dx.descriptor, dx.data, reserve, reserve_bytes));
    dx.expect("dx", wanted);

    OK(cudnnRestoreDropoutDescriptor(restored, cudnn, 0.25, states, state_bytes, 42));
    TRUE(draw(restored) != first);
    OK(cudnnSetDropoutDescriptor(descriptor, cudnn, 0.25, states, state_bytes, 42));
    TRUE(draw(descriptor) == first);
    float probability;
    void *stored;
    unsigned long long seed;
    OK(cudnnGetDropoutDescriptor(descriptor, cudnn, &probability, &stored, &seed));
    TRUE(probability == 0.25 && stored == states && seed == 42);
    TRUE(cudnnDropoutForward(cudnn, descriptor, x.descriptor, x.data, y.descriptor, y.data, reserve, 1) != CUDNN_STATUS_SUCCESS);
    OK(cudnnDestroyDropoutDescriptor(descriptor) | cudnnDestroyDropoutDescriptor(restored));
}

void run() {
    activation(CUDNN_ACTIVATION_SIGMOID, DOUBLE_NCHW);
    activation(CUDNN_ACTIVATION_RELU, BFLOAT_NHWC);
    activation(CUDNN_ACTIVATION_TANH, FLOAT_PADDED);
    activation(CUDNN_ACTIVATION_CLIPPED_RELU, HALF_NCHW);
    activation(CUDNN_ACTIVATION_ELU, FLOAT_NHWC);
    activation(CUDNN_ACTIVATION_SWISH, FLOAT_NCHW);
    special_activations();

    softmax(CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, FLOAT_NCHW, 200);
    softmax(CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_MODE_INSTANCE, HALF_NCHW);
    softmax(CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL, FLOAT_NHWC, -200);
    softmax(CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_INSTANCE, DOUBLE_NCHW);
    softmax(CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, BFLOAT_NHWC);

    pooling(CUDNN_POOLING_MAX, FLOAT_NCHW, {2, 3, 6, 7}, {3, 3}, {1, 1}, {2, 2});
    pooling(CUDNN_POOLING_MAX_DETERMINISTIC, HALF_NHWC, {2, 3, 6, 7}, {2, 3}, {0, 1}, {1, 4});
    pooling(CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, FLOAT_PADDED, {2, 3, 6, 7}, {3, 2}, {1, 1}, {2, 1});
    pooling(CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING, BFLOAT_NHWC, {2, 3, 6, 7}, {3, 2}, {1, 1}, {2, 1});
    pooling(CUDNN_POOLING_MAX, DOUBLE_NCHW, {1, 2, 4, 5, 5}, {2, 3, 2}, {1, 1, 0}, {2, 1, 2});
    tied_maxima();
    dropout();
}

}
