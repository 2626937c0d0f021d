// Convolution and pointwise operations through the backend graph API.
#include "convolutions.h"

namespace graph {

using Descriptor = cudnnBackendDescriptor_t;
using Longs = std::vector<int64_t>;

struct Builder {
    Descriptor descriptor;

    explicit Builder(cudnnBackendDescriptorType_t type) { OK(cudnnBackendCreateDescriptor(type, &descriptor)); }

    template <typename T> Builder &set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, const std::vector<T> &values) {
        OK(cudnnBackendSetAttribute(descriptor, name, type, values.size(), values.data()));
        return *this;
    }

    template <typename T> Builder &set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, T value) {
        OK(cudnnBackendSetAttribute(descriptor, name, type, 1, &value));
        return *this;
    }

    Builder &set(cudnnBackendAttributeName_t name, const Ints &values) { return set(name, CUDNN_TYPE_INT64, Longs(values.begin(), values.end())); }
    Builder &set(cudnnBackendAttributeName_t name, Descriptor value) { return set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, value); }

    Descriptor finish() {
        OK(cudnnBackendFinalize(descriptor));
        return descriptor;
    }
};

Descriptor tensor(const Tensor &t, int uid, bool is_virtual = false) {
    return Builder(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
        .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, is_virtual ? CUDNN_DATA_FLOAT : t.type)
        .set(CUDNN_ATTR_TENSOR_DIMENSIONS, t.dims)
        .set(CUDNN_ATTR_TENSOR_STRIDES, t.strides)
        .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, Ints{uid})
        .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, Ints{16})
        .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, is_virtual)
        .finish();
}

Descriptor parameters(const Convolution &c, cudnnDataType_t type) {
    return Builder(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
        .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, compute_type(type))
        .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, c.mode)
        .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, Ints{(int)c.padding.size()})
        .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, c.padding)
        .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, c.padding)
        .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, c.dilation)
        .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, c.stride)
        .finish();
}

struct Pass {
    cudnnBackendDescriptorType_t type;
    cudnnBackendAttributeName_t alpha, beta, parameters, x, w, y;
};

#define ATTRIBUTE(name) CUDNN_ATTR_OPERATION_CONVOLUTION_##name
const Pass FORWARD{CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, ATTRIBUTE(FORWARD_ALPHA), ATTRIBUTE(FORWARD_BETA),
                   ATTRIBUTE(FORWARD_CONV_DESC), ATTRIBUTE(FORWARD_X), ATTRIBUTE(FORWARD_W), ATTRIBUTE(FORWARD_Y)},
    DATA{CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR, ATTRIBUTE(BWD_DATA_ALPHA), ATTRIBUTE(BWD_DATA_BETA),
         ATTRIBUTE(BWD_DATA_CONV_DESC), ATTRIBUTE(BWD_DATA_DX), ATTRIBUTE(BWD_DATA_W), ATTRIBUTE(BWD_DATA_DY)},
    FILTER{CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR, ATTRIBUTE(BWD_FILTER_ALPHA), ATTRIBUTE(BWD_FILTER_BETA),
           ATTRIBUTE(BWD_FILTER_CONV_DESC), ATTRIBUTE(BWD_FILTER_X), ATTRIBUTE(BWD_FILTER_DW), ATTRIBUTE(BWD_FILTER_DY)};

Builder convolve(const Pass &pass, const Convolution &c, const Variant &v, Descriptor x, Descriptor w, Descriptor y) {
    Builder builder(pass.type);
    builder.set(pass.x, x).set(pass.w, w).set(pass.y, y).set(pass.parameters, parameters(c, v.type));
    if (v.type == CUDNN_DATA_DOUBLE) return builder.set(pass.alpha, CUDNN_TYPE_DOUBLE, v.alpha).set(pass.beta, CUDNN_TYPE_DOUBLE, v.beta);
    return builder.set(pass.alpha, CUDNN_TYPE_FLOAT, (float)v.alpha).set(pass.beta, CUDNN_TYPE_FLOAT, (float)v.beta);
}

Descriptor pointwise(cudnnPointwiseMode_t mode, Descriptor x, Descriptor b, Descriptor y, float b_factor = 1) {
    Descriptor function = Builder(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
                              .set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
                              .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
                              .finish();
    Builder builder(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    builder.set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, function).set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, x).set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, y);
    if (b) builder.set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, b).set(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, CUDNN_TYPE_FLOAT, b_factor);
    return builder.finish();
}

// The plan of the first configuration that the heuristics offer and that can be built.
Descriptor plan(const std::vector<Descriptor> &operations) {
    Descriptor graph = Builder(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
                           .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, cudnn)
                           .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, operations)
                           .finish();
    for (auto mode : {CUDNN_HEUR_MODE_INSTANT, CUDNN_HEUR_MODE_FALLBACK}) {
        Descriptor heuristics = Builder(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                                    .set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
                                    .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode)
                                    .finish();
        int64_t found = 0;
        OK(cudnnBackendGetAttribute(heuristics, CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, &found, nullptr));
        std::vector<Descriptor> configurations;
        for (int i = 0; i < found; i++) configurations.push_back(Builder(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).descriptor);
        OK(cudnnBackendGetAttribute(heuristics, CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, found, &found, configurations.data()));
        OK(cudnnBackendDestroyDescriptor(heuristics));
        for (int i = 0; i < found; i++) {
            Descriptor engine = Builder(CUDNN_BACKEND_ENGINE_DESCRIPTOR).descriptor;
            int64_t elements = 0, index = -1;
            OK(cudnnBackendGetAttribute(configurations[i], CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &elements, &engine));
            OK(cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64, 1, &elements, &index));
            TRUE(elements == 1 && index >= 0);
            cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
            OK(cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT, &elements, notes));
            Builder builder(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
            builder.set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, cudnn).set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configurations[i]);
            if (cudnnBackendFinalize(builder.descriptor) == CUDNN_STATUS_SUCCESS) return builder.descriptor;
        }
    }
    return nullptr;
}

// The tensors have the identifiers 1, 2 and so on.
cudnnStatus_t execute(Descriptor plan, const std::vector<void *> &pointers) {
    int64_t bytes = 0, elements;
    OK(cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &elements, &bytes));
    Ints uids;
    for (size_t i = 0; i < pointers.size(); i++) uids.push_back(i + 1);
    Descriptor pack = Builder(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                          .set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, uids)
                          .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, pointers)
                          .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, device_memory(bytes))
                          .finish();
    cudnnStatus_t status = cudnnBackendExecute(cudnn, plan, pack);
    OK(cudnnBackendDestroyDescriptor(pack));
    return status;
}

void three_passes(const Convolution &c, const Variant &v) {
    Tensor x = v.input(c.x), w = v.input(c.w), dy = v.input(c.y()), dx = v.output(c.x), dw = v.output(c.w), y = v.output(c.y());
    Convolution::Results wanted = c.results(x, w, dy);
    auto planned = [&](const Pass &pass) { return plan({convolve(pass, c, v, tensor(x, 1), tensor(w, 2), tensor(y, 3)).finish()}); };
    OK(execute(planned(FORWARD), {x.data, w.data, y.data}));
    y.expect("y", wanted.y, v.alpha, v.beta);
    OK(execute(planned(DATA), {dx.data, w.data, dy.data}));
    dx.expect("dx", wanted.dx, v.alpha, v.beta);
    OK(execute(planned(FILTER), {x.data, dw.data, dy.data}));
    dw.expect("dw", wanted.dw, v.alpha, v.beta);
}

void fused(const Variant &v) {
    v.name("convolution, addition, bias and ReLU", 0);
    Ints dims = ALIGNED.y();
    Tensor x = v.input(ALIGNED.x), w = v.input(ALIGNED.w), y = v.output(dims), z = v.input(dims), bias = v.input({1, dims[1], 1, 1});
    Descriptor convolved = tensor(y, 11, true), added = tensor(y, 12, true), biased = tensor(y, 13, true);
    Descriptor planned = plan({convolve(FORWARD, ALIGNED, v, tensor(x, 1), tensor(w, 2), convolved).finish(),
                               pointwise(CUDNN_POINTWISE_ADD, convolved, tensor(z, 4), added, 0.5),
                               pointwise(CUDNN_POINTWISE_ADD, added, tensor(bias, 5), biased),
                               pointwise(CUDNN_POINTWISE_RELU_FWD, biased, nullptr, tensor(y, 3))});
    OK(execute(planned, {x.data, w.data, y.data, z.data, bias.data}));
    Values wanted = ALIGNED.results(x, w, z).y;
    each(dims, [&](const Ints &at) { wanted[flat(dims, at)] = fmax(wanted[flat(dims, at)] + 0.5 * z(at) + bias(at), 0); });
    y.expect("y", wanted);
    BAD_PARAM(execute(planned, {x.data, w.data, y.data}));
}

void functions() {
    const struct {
        cudnnPointwiseMode_t mode;
        double (*function)(double, double);
    } cases[] = {
        {CUDNN_POINTWISE_MUL, [](double x, double b) { return x * b; }},
        {CUDNN_POINTWISE_SUB, [](double x, double b) { return x - b; }},
        {CUDNN_POINTWISE_DIV, [](double x, double b) { return x / b; }},
        {CUDNN_POINTWISE_MIN, fmin},
        {CUDNN_POINTWISE_MAX, fmax},
        {CUDNN_POINTWISE_TANH_FWD, [](double x, double) { return tanh(x); }},
        {CUDNN_POINTWISE_SIGMOID_FWD, [](double x, double) { return 1 / (1 + exp(-x)); }},
        {CUDNN_POINTWISE_SWISH_FWD, [](double x, double) { return x / (1 + exp(-x)); }},
        {CUDNN_POINTWISE_ELU_FWD, [](double x, double) { return x > 0 ? x : expm1(x); }},
        {CUDNN_POINTWISE_IDENTITY, [](double x, double) { return x; }}};
    const Variant &v = HALF_NHWC;
    for (auto c : cases) {
        v.name("pointwise mode", c.mode);
        Tensor x = v.input({2, 8, 3, 5}), b = v.input({1, 8, 1, 1}), y = v.output(x.dims);
        bool binary = c.mode < CUDNN_POINTWISE_ABS;
        Descriptor planned = plan({pointwise(c.mode, tensor(x, 1), binary ? tensor(b, 3) : nullptr, tensor(y, 2))});
        OK(binary ? execute(planned, {x.data, y.data, b.data}) : execute(planned, {x.data, y.data}));
        Values wanted;
        each(x.dims, [&](const Ints &at) { wanted.push_back(c.function(x(at), b(at))); });
        y.expect("y", wanted);
    }
}

void rules() {
    SCENE("the rules of backend descriptors");
    Tensor x = FLOAT_NCHW.input(PLAIN.x), w = FLOAT_NCHW.input(PLAIN.w);
    Descriptor empty = Builder(CUDNN_BACKEND_TENSOR_DESCRIPTOR).descriptor, finished = tensor(x, 1);
    int64_t dims[8] = {}, elements = 0;
    BAD_PARAM(cudnnBackendFinalize(empty));
    BAD_PARAM(cudnnBackendSetAttribute(empty, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_FLOAT, 4, dims));
    BAD_PARAM(cudnnBackendSetAttribute(empty, CUDNN_ATTR_CONVOLUTION_DILATIONS, CUDNN_TYPE_INT64, 2, dims));
    TRUE(cudnnBackendSetAttribute(finished, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1, dims) != CUDNN_STATUS_SUCCESS);
    OK(cudnnBackendGetAttribute(finished, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 8, &elements, dims));
    TRUE(elements == 4 && Ints(dims, dims + 4) == x.dims);
    BAD_PARAM(cudnnBackendFinalize(convolve(FORWARD, PLAIN, FLOAT_NCHW, finished, tensor(w, 2), tensor(x, 3)).descriptor));
    BAD_PARAM(cudnnBackendFinalize(nullptr));
    OK(cudnnBackendDestroyDescriptor(empty));
}

void run() {
    const struct {
        Convolution convolution;
        Variant variant;
    } cases[] = {{PLAIN, FLOAT_NCHW}, {STRIDED, FLOAT_NHWC}, {STRIDED, DOUBLE_NCHW}, {DEPTHWISE, HALF_NHWC}, {ALIGNED, BFLOAT_NHWC}, {VOLUME, FLOAT_NCHW}};
    int number = 0;
    for (const auto &c : cases) {
        c.variant.name("graph", number++);
        three_passes(c.convolution, c.variant);
    }
    fused(FLOAT_NCHW);
    fused(HALF_NHWC);
    functions();
    rules();
}

}
