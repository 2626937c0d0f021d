// Convolution through the classic API.
#include "convolutions.h"

namespace convolution {

const size_t WORKSPACE_BYTES = 64 << 20;
void *workspace;

struct Problem {
    Tensor x, w, dy;
    cudnnFilterDescriptor_t filter;
    cudnnConvolutionDescriptor_t descriptor;
    Convolution::Results wanted;

    Problem(const Convolution &c, const Variant &v)
        : x(v.input(c.x)), w(v.type, v.layout == NHWC ? NHWC : NCHW, c.w), dy(v.input(c.y())), wanted(c.results(x, w, dy)) {
        OK(cudnnCreateFilterDescriptor(&filter));
        OK(cudnnSetFilterNdDescriptor(filter, v.type, v.layout == NHWC ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW, c.w.size(), c.w.data()));
        OK(cudnnCreateConvolutionDescriptor(&descriptor));
        OK(cudnnSetConvolutionNdDescriptor(descriptor, c.padding.size(), c.padding.data(), c.stride.data(), c.dilation.data(), c.mode, compute_type(v.type)));
        OK(cudnnSetConvolutionGroupCount(descriptor, c.groups()));
    }

    ~Problem() {
        OK(cudnnDestroyFilterDescriptor(filter));
        OK(cudnnDestroyConvolutionDescriptor(descriptor));
    }

    cudnnStatus_t forward(const Variant &v, const Tensor &y, int algorithm = 0) {
        return cudnnConvolutionForward(cudnn, v.a(), x.descriptor, x.data, filter, w.data, descriptor, (cudnnConvolutionFwdAlgo_t)algorithm, workspace, WORKSPACE_BYTES, v.b(), y.descriptor, y.data);
    }
};

void three_passes(const Convolution &c, const Variant &v) {
    Problem p(c, v);
    Ints dims(c.x.size());
    OK(cudnnGetConvolutionNdForwardOutputDim(p.descriptor, p.x.descriptor, p.filter, dims.size(), dims.data()));
    TRUE(dims == c.y());
    int found = 0;
    size_t bytes = -1;

    Tensor y = v.output(c.y());
    cudnnConvolutionFwdAlgoPerf_t forward;
    OK(cudnnGetConvolutionForwardAlgorithm_v7(cudnn, p.x.descriptor, p.filter, p.descriptor, y.descriptor, 1, &found, &forward));
    TRUE(found == 1 && forward.status == CUDNN_STATUS_SUCCESS);
    OK(cudnnGetConvolutionForwardWorkspaceSize(cudnn, p.x.descriptor, p.filter, p.descriptor, y.descriptor, forward.algo, &bytes));
    TRUE(bytes <= WORKSPACE_BYTES);
    OK(p.forward(v, y, forward.algo));
    y.expect("y", p.wanted.y, v.alpha, v.beta);

    Tensor dx = v.output(c.x);
    cudnnConvolutionBwdDataAlgoPerf_t data;
    OK(cudnnGetConvolutionBackwardDataAlgorithm_v7(cudnn, p.filter, p.dy.descriptor, p.descriptor, dx.descriptor, 1, &found, &data));
    OK(cudnnGetConvolutionBackwardDataWorkspaceSize(cudnn, p.filter, p.dy.descriptor, p.descriptor, dx.descriptor, data.algo, &bytes));
    OK(cudnnConvolutionBackwardData(cudnn, v.a(), p.filter, p.w.data, p.dy.descriptor, p.dy.data, p.descriptor, data.algo, workspace, bytes, v.b(), dx.descriptor, dx.data));
    dx.expect("dx", p.wanted.dx, v.alpha, v.beta);

    Tensor dw = Variant{v.type, v.layout == NHWC ? NHWC : NCHW, v.alpha, v.beta}.output(c.w);
    cudnnConvolutionBwdFilterAlgoPerf_t filter;
    OK(cudnnGetConvolutionBackwardFilterAlgorithm_v7(cudnn, p.x.descriptor, p.dy.descriptor, p.descriptor, p.filter, 1, &found, &filter));
    OK(cudnnGetConvolutionBackwardFilterWorkspaceSize(cudnn, p.x.descriptor, p.dy.descriptor, p.descriptor, p.filter, filter.algo, &bytes));
    OK(cudnnConvolutionBackwardFilter(cudnn, v.a(), p.x.descriptor, p.x.data, p.dy.descriptor, p.dy.data, p.descriptor, filter.algo, workspace, bytes, v.b(), p.filter, dw.data));
    dw.expect("dw", p.wanted.dw, v.alpha, v.beta);
}

template <typename Result> void expect_found(int found, const Result *results) {
    TRUE(found >= 1 && found <= 2 && results[0].status == CUDNN_STATUS_SUCCESS && results[0].time >= 0);
}

void finding() {
    SCENE("finding algorithms");
    Problem p(PLAIN, FLOAT_NCHW);
    auto x = p.x.descriptor, y = p.dy.descriptor;
    int found = 0;
    OK(cudnnGetConvolutionForwardAlgorithmMaxCount(cudnn, &found));
    TRUE(found >= CUDNN_CONVOLUTION_FWD_ALGO_COUNT);
    OK(cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnn, &found));
    TRUE(found >= CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT);
    OK(cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnn, &found));
    TRUE(found >= CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT);

    cudnnConvolutionFwdAlgoPerf_t forward[2];
    OK(cudnnFindConvolutionForwardAlgorithm(cudnn, x, p.filter, p.descriptor, y, 2, &found, forward));
    expect_found(found, forward);
    OK(cudnnFindConvolutionForwardAlgorithmEx(cudnn, x, p.x.data, p.filter, p.w.data, p.descriptor, y, p.dy.data, 2, &found, forward, workspace, WORKSPACE_BYTES));
    expect_found(found, forward);
    BAD_PARAM(cudnnFindConvolutionForwardAlgorithm(cudnn, x, p.filter, p.descriptor, y, 0, &found, forward));
    cudnnConvolutionBwdDataAlgoPerf_t data[2];
    OK(cudnnFindConvolutionBackwardDataAlgorithm(cudnn, p.filter, y, p.descriptor, x, 2, &found, data));
    expect_found(found, data);
    OK(cudnnFindConvolutionBackwardDataAlgorithmEx(cudnn, p.filter, p.w.data, y, p.dy.data, p.descriptor, x, p.x.data, 2, &found, data, workspace, WORKSPACE_BYTES));
    expect_found(found, data);
    cudnnConvolutionBwdFilterAlgoPerf_t filter[2];
    OK(cudnnFindConvolutionBackwardFilterAlgorithm(cudnn, x, y, p.descriptor, p.filter, 2, &found, filter));
    expect_found(found, filter);
    OK(cudnnFindConvolutionBackwardFilterAlgorithmEx(cudnn, x, p.x.data, y, p.dy.data, p.descriptor, p.filter, p.w.data, 2, &found, filter, workspace, WORKSPACE_BYTES));
    expect_found(found, filter);
}

void with_bias(const Variant &v, cudnnActivationMode_t mode) {
    v.name("bias and activation", mode);
    Problem p(ALIGNED, v);
    Ints dims = ALIGNED.y();
    Tensor z = v.input(dims), bias = v.input({1, dims[1], 1, 1}), y = v.input(dims), db = v.output(bias.dims);
    y.poison();
    cudnnActivationDescriptor_t activation;
    OK(cudnnCreateActivationDescriptor(&activation));
    OK(cudnnSetActivationDescriptor(activation, mode, CUDNN_NOT_PROPAGATE_NAN, 0));
    OK(cudnnConvolutionBiasActivationForward(cudnn, v.a(), p.x.descriptor, p.x.data, p.filter, p.w.data, p.descriptor, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, workspace, WORKSPACE_BYTES, v.b(), z.descriptor, z.data, bias.descriptor, bias.data, activation, y.descriptor, y.data));
    Values wanted, sums(dims[1]);
    each(dims, [&](const Ints &at) {
        double sum = v.alpha * p.wanted.y[flat(dims, at)] + v.beta * z(at) + bias(at);
        wanted.push_back(mode == CUDNN_ACTIVATION_RELU ? fmax(sum, 0) : sum);
        sums[at[1]] += p.dy(at);
    });
    y.expect("y", wanted);
    OK(cudnnConvolutionBackwardBias(cudnn, v.a(), p.dy.descriptor, p.dy.data, v.b(), db.descriptor, db.data));
    db.expect("db", sums, v.alpha, v.beta);
}

void captured() {
    SCENE("a captured convolution");
    const Variant &v = FLOAT_NHWC;
    Problem p(PLAIN, v);
    Tensor y = v.output(PLAIN.y());
    begin_capture(stream);
    OK(p.forward(v, y));
    CUgraphExec executable = end_capture(stream);
    y.expect("y before a launch", y.values);
    for (int launch = 0; launch < 2; launch++) {
        p.x.set([&](int i) { return (i + launch) % 5; });
        OK(cuGraphLaunch(executable, stream));
        y.expect("y", PLAIN.results(p.x, p.w, p.dy).y, v.alpha, v.beta);
    }
    OK(cuGraphExecDestroy(executable));
}

void with_gaps() {
    SCENE("a convolution of tensors with gaps");
    Problem p(PLAIN, FLOAT_PADDED);
    Tensor y = FLOAT_PADDED.output(PLAIN.y());
    OK(p.forward(FLOAT_PADDED, y));
    y.expect("y", p.wanted.y, FLOAT_PADDED.alpha, FLOAT_PADDED.beta);
}

void bad_arguments() {
    SCENE("bad convolutions");
    const Variant &v = FLOAT_NCHW;
    Problem p(PLAIN, v);
    Tensor y = v.input(PLAIN.y());
    BAD_PARAM(p.forward(v, v.input({3, 5, 7, 9})));
    BAD_PARAM(p.forward(v, v.input({2, 4, 7, 9})));
    BAD_PARAM(p.forward(v, v.input({2, 5, 7, 9, 1})));
    NOT_SUPPORTED(p.forward(v, y, 99));
    BAD_PARAM(cudnnConvolutionForward(cudnn, v.a(), p.x.descriptor, nullptr, p.filter, p.w.data, p.descriptor, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, v.b(), y.descriptor, y.data));
    BAD_PARAM(cudnnConvolutionForward(cudnn, nullptr, p.x.descriptor, p.x.data, p.filter, p.w.data, p.descriptor, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, v.b(), y.descriptor, y.data));
    p.x = v.input({2, 4, 7, 9});
    BAD_PARAM(p.forward(v, y));
    y.expect("y after refused calls", y.values);
}

void run() {
    workspace = device_memory(WORKSPACE_BYTES);
    const struct {
        Convolution convolution;
        Variant variant;
    } cases[] = {{PLAIN, FLOAT_NCHW},     {PLAIN, FLOAT_NHWC},     {WIDE, FLOAT_NCHW},     {PLAIN, HALF_NHWC},
                 {PLAIN, DOUBLE_NCHW},    {ALIGNED, BFLOAT_NHWC},  {ALIGNED, BFLOAT_NCHW},   {STRIDED, FLOAT_NCHW},
                 {STRIDED, HALF_NCHW},    {STRIDED, DOUBLE_NCHW},  {DEPTHWISE, FLOAT_NHWC},  {POINTWISE, FLOAT_NCHW},
                 {FLIPPED, FLOAT_NCHW},   {VOLUME, FLOAT_NCHW},     {BATCHED, FLOAT_NHWC}};
    int number = 0;
    for (const auto &c : cases) {
        c.variant.name("convolution", number++);
        three_passes(c.convolution, c.variant);
    }
    finding();
    with_bias(FLOAT_NHWC, CUDNN_ACTIVATION_RELU);
    with_bias(FLOAT_NCHW, CUDNN_ACTIVATION_IDENTITY);
    captured();
    with_gaps();
    bad_arguments();
}

}
