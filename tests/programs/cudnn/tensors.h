// Arithmetic on whole tensors.
#include "tensor.h"

namespace tensors {

const Ints DIMS{3, 5, 4, 37};

void basics(const Variant &v) {
    v.name("set, scale, add and transform", 0);
    Tensor y = v.output(DIMS), bias = v.input({1, 5, 1, 1});
    OK(cudnnAddTensor(cudnn, v.a(), bias.descriptor, bias.data, v.b(), y.descriptor, y.data));
    Values wanted;
    each(DIMS, [&](const Ints &at) { wanted.push_back(bias(at)); });
    y.expect("sum", wanted, v.alpha, v.beta);
    OK(cudnnScaleTensor(cudnn, y.descriptor, y.data, Factor(v.type, -0.5)));
    y.expect("scaled", y.values, -0.5);
    Tensor x(v.type, v.layout == NHWC ? NCHW : NHWC, DIMS);
    OK(cudnnTransformTensor(cudnn, v.a(), x.descriptor, x.data, v.b(), y.descriptor, y.data));
    y.expect("transformed", x.values, v.alpha, v.beta);
    OK(cudnnSetTensor(cudnn, y.descriptor, y.data, Factor(v.type, 1.25)));
    y.expect("set", Values(count(DIMS), 1.25));

    Tensor misfit = v.input({1, 4, 1, 1});
    BAD_PARAM(cudnnTransformTensor(cudnn, v.a(), misfit.descriptor, misfit.data, v.b(), y.descriptor, y.data));
    TRUE(cudnnAddTensor(cudnn, v.a(), misfit.descriptor, misfit.data, v.b(), y.descriptor, y.data) != CUDNN_STATUS_SUCCESS);
}

void operations(const Variant &v) {
    double (*functions[])(double, double) = {[](double a, double b) { return a + b; }, [](double a, double b) { return a * b; }, fmin, fmax,
                                             [](double a, double) { return sqrt(a); }, [](double a, double) { return 1 - a; }};
    cudnnOpTensorDescriptor_t descriptor;
    OK(cudnnCreateOpTensorDescriptor(&descriptor));
    for (int op = 0; op < 6; op++) {
        v.name("tensor operation", op);
        Tensor a = v.input(DIMS), b = v.input({3, 1, 4, 1}), c = v.output(DIMS);
        a.set([](int i) { return i % 23 / 8.0; });
        OK(cudnnSetOpTensorDescriptor(descriptor, (cudnnOpTensorOp_t)op, CUDNN_DATA_FLOAT, CUDNN_PROPAGATE_NAN));
        OK(cudnnOpTensor(cudnn, descriptor, v.a(), a.descriptor, a.data, Factor(v.type, 3), b.descriptor, b.data, v.b(), c.descriptor, c.data));
        Values wanted;
        each(DIMS, [&](const Ints &at) { wanted.push_back(functions[op](v.alpha * a(at), 3 * b(at))); });
        c.expect("c", wanted, 1, v.beta);
    }
    cudnnOpTensorOp_t op;
    cudnnDataType_t type;
    cudnnNanPropagation_t nan;
    OK(cudnnGetOpTensorDescriptor(descriptor, &op, &type, &nan));
    TRUE(op == CUDNN_OP_TENSOR_NOT && type == CUDNN_DATA_FLOAT && nan == CUDNN_PROPAGATE_NAN);
    OK(cudnnDestroyOpTensorDescriptor(descriptor));
}

double reduced(int op, const Values &elements) {
    double result = op == CUDNN_REDUCE_TENSOR_MUL || op == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS ? 1
                    : op == CUDNN_REDUCE_TENSOR_MIN || op == CUDNN_REDUCE_TENSOR_MAX        ? elements[0]
                                                                                            : 0;
    for (double x : elements) {
        switch (op) {
        case CUDNN_REDUCE_TENSOR_ADD: result += x; break;
        case CUDNN_REDUCE_TENSOR_MUL: result *= x; break;
        case CUDNN_REDUCE_TENSOR_MIN: result = fmin(result, x); break;
        case CUDNN_REDUCE_TENSOR_MAX: result = fmax(result, x); break;
        case CUDNN_REDUCE_TENSOR_AMAX: result = fmax(result, fabs(x)); break;
        case CUDNN_REDUCE_TENSOR_AVG: result += x / elements.size(); break;
        case CUDNN_REDUCE_TENSOR_NORM1: result += fabs(x); break;
        case CUDNN_REDUCE_TENSOR_NORM2: result = hypot(result, x); break;
        default: result *= x == 0 ? 1 : x;
        }
    }
    return result;
}

void reduction(int op, const Variant &v, const Ints &from, const Ints &to) {
    v.name("reduction", op);
    Tensor a = v.input(from), c = v.output(to);
    Values random = a.values;
    a.set([&](int i) { return i == 7 ? 0 : random[i]; });
    cudnnReduceTensorDescriptor_t descriptor;
    OK(cudnnCreateReduceTensorDescriptor(&descriptor));
    OK(cudnnSetReduceTensorDescriptor(descriptor, (cudnnReduceTensorOp_t)op, CUDNN_DATA_FLOAT, CUDNN_PROPAGATE_NAN, CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_32BIT_INDICES));
    size_t bytes = 1;
    OK(cudnnGetReductionIndicesSize(cudnn, descriptor, a.descriptor, c.descriptor, &bytes));
    EQUAL(bytes, 0);
    OK(cudnnGetReductionWorkspaceSize(cudnn, descriptor, a.descriptor, c.descriptor, &bytes));
    OK(cudnnReduceTensor(cudnn, descriptor, nullptr, 0, device_memory(bytes), bytes, v.a(), a.descriptor, a.data, v.b(), c.descriptor, c.data));
    std::vector<Values> groups(count(to));
    each(from, [&](const Ints &at) { groups[flat(to, at)].push_back(a(at)); });
    Values wanted;
    for (const Values &group : groups) wanted.push_back(reduced(op, group));
    c.expect("c", wanted, v.alpha, v.beta);

    cudnnReduceTensorOp_t stored;
    cudnnDataType_t type;
    cudnnNanPropagation_t nan;
    cudnnReduceTensorIndices_t indices;
    cudnnIndicesType_t index_type;
    OK(cudnnGetReduceTensorDescriptor(descriptor, &stored, &type, &nan, &indices, &index_type));
    TRUE(stored == op && type == CUDNN_DATA_FLOAT && nan == CUDNN_PROPAGATE_NAN && indices == CUDNN_REDUCE_TENSOR_NO_INDICES);
    OK(cudnnDestroyReduceTensorDescriptor(descriptor));
}

void run() {
    for (const Variant &v : {FLOAT_PADDED, HALF_NHWC, DOUBLE_NCHW}) basics(v);
    operations(FLOAT_NHWC);
    for (int op = 0; op < 9; op++) reduction(op, FLOAT_NCHW, DIMS, {3, 1, 4, 37});
    reduction(CUDNN_REDUCE_TENSOR_ADD, FLOAT_PADDED, DIMS, {1, 5, 1, 1});
    reduction(CUDNN_REDUCE_TENSOR_AVG, HALF_NHWC, DIMS, {3, 5, 1, 1});
    reduction(CUDNN_REDUCE_TENSOR_NORM1, FLOAT_NCHW, {1, 3, 41, 83}, {1, 1, 1, 1});
}

}
