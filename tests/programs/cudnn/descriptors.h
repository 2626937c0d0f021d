// Versions, handles, and what descriptors store and refuse.
#include "tensor.h"

namespace descriptors {

void library() {
    int major = 0;
    OK(cudnnGetProperty(MAJOR_VERSION, &major));
    EQUAL(major, CUDNN_MAJOR);
    EQUAL(cudnnGetVersion() / (CUDNN_MAJOR >= 9 ? 10000 : 1000), CUDNN_MAJOR);
    TRUE(cudnnGetCudartVersion() >= 11000);
    TRUE(cudnnGetMaxDeviceVersion() >= 860);
    OK(strcmp(cudnnGetErrorString(CUDNN_STATUS_SUCCESS), "CUDNN_STATUS_SUCCESS"));
    OK(strcmp(cudnnGetErrorString(CUDNN_STATUS_NOT_SUPPORTED), "CUDNN_STATUS_NOT_SUPPORTED"));
    CUstream current;
    OK(cudnnGetStream(cudnn, &current));
    TRUE(current == stream);
    BAD_PARAM(cudnnSetStream(nullptr, stream));
#if CUDNN_MAJOR >= 9
    OK(cudnnGraphVersionCheck() | cudnnOpsVersionCheck() | cudnnCnnVersionCheck() | cudnnAdvVersionCheck());
    char message[8] = "";
    BAD_PARAM(cudnnSetTensor4dDescriptor(FLOAT_NCHW.input({1, 1, 1}).descriptor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, -1, 4, 5));
    cudnnGetLastErrorString(message, sizeof message);
    EQUAL(strlen(message), 7);
#endif
}

void tensor_descriptors() {
    cudnnTensorDescriptor_t tensor;
    cudnnDataType_t type;
    Ints d(4), s(4);
    int rank;
    size_t bytes;
    OK(cudnnCreateTensorDescriptor(&tensor));
    OK(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5));
    OK(cudnnGetTensor4dDescriptor(tensor, &type, &d[0], &d[1], &d[2], &d[3], &s[0], &s[1], &s[2], &s[3]));
    TRUE((type == CUDNN_DATA_HALF && d == Ints{2, 3, 4, 5} && s == Ints{60, 1, 15, 3}));
    OK(cudnnGetTensorSizeInBytes(tensor, &bytes));
    EQUAL(bytes, 240);
    OK(cudnnSetTensorNdDescriptorEx(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 4, d.data()));
    OK(cudnnGetTensorNdDescriptor(tensor, 4, &type, &rank, d.data(), s.data()));
    TRUE((rank == 4 && s == Ints{60, 20, 5, 1}));
    OK(cudnnSetTensor4dDescriptorEx(tensor, CUDNN_DATA_FLOAT, 2, 3, 4, 5, 100, 30, 6, 1));
    OK(cudnnGetTensorSizeInBytes(tensor, &bytes));
    EQUAL(bytes, 4 * (100 + 60 + 18 + 4 + 1));
    BAD_PARAM(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, -1, 4, 5));
    BAD_PARAM(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, (cudnnDataType_t)99, 2, 3, 4, 5));
    BAD_PARAM(cudnnSetTensor4dDescriptor(nullptr, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5));
    NOT_SUPPORTED(cudnnSetTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, 9, Ints(9, 1).data(), Ints(9, 1).data()));
    OK(cudnnDestroyTensorDescriptor(tensor));
    OK(cudnnDestroyTensorDescriptor(nullptr));
}

void convolution_descriptors() {
    cudnnFilterDescriptor_t filter;
    cudnnDataType_t type;
    cudnnTensorFormat_t format;
    Ints d(4), p(2), s(2), dilation(2);
    int rank, groups;
    size_t bytes;
    OK(cudnnCreateFilterDescriptor(&filter));
    OK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC, 6, 3, 2, 5));
    OK(cudnnGetFilter4dDescriptor(filter, &type, &format, &d[0], &d[1], &d[2], &d[3]));
    TRUE((format == CUDNN_TENSOR_NHWC && d == Ints{6, 3, 2, 5}));
    OK(cudnnGetFilterNdDescriptor(filter, 4, &type, &format, &rank, d.data()));
    TRUE((rank == 4 && type == CUDNN_DATA_FLOAT && d == Ints{6, 3, 2, 5}));
    OK(cudnnGetFilterSizeInBytes(filter, &bytes));
    EQUAL(bytes, 720);

    cudnnConvolutionDescriptor_t convolution;
    cudnnConvolutionMode_t mode;
    cudnnMathType_t math;
    OK(cudnnCreateConvolutionDescriptor(&convolution));
    OK(cudnnSetConvolutionMathType(convolution, CUDNN_TENSOR_OP_MATH));
    OK(cudnnSetConvolution2dDescriptor(convolution, 1, 2, 3, 4, 2, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    OK(cudnnGetConvolution2dDescriptor(convolution, &p[0], &p[1], &s[0], &s[1], &dilation[0], &dilation[1], &mode, &type));
    TRUE((p == Ints{1, 2} && s == Ints{3, 4} && dilation == Ints{2, 1} && mode == CUDNN_CROSS_CORRELATION));
    OK(cudnnGetConvolutionNdDescriptor(convolution, 2, &rank, s.data(), p.data(), dilation.data(), &mode, &type));
    TRUE((rank == 2 && s == Ints{1, 2} && p == Ints{3, 4}));
    OK(cudnnGetConvolutionMathType(convolution, &math) | cudnnGetConvolutionGroupCount(convolution, &groups));
    TRUE(math == CUDNN_TENSOR_OP_MATH && groups == 1);
    Tensor x = FLOAT_NCHW.input({2, 3, 10, 11});
    OK(cudnnGetConvolution2dForwardOutputDim(convolution, x.descriptor, filter, &d[0], &d[1], &d[2], &d[3]));
    TRUE((d == Ints{2, 6, 4, 3}));
    BAD_PARAM(cudnnSetConvolution2dDescriptor(convolution, -1, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    BAD_PARAM(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 0, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    OK(cudnnDestroyConvolutionDescriptor(convolution) | cudnnDestroyFilterDescriptor(filter));
}

void layer_descriptors() {
    cudnnPoolingDescriptor_t pooling;
    cudnnPoolingMode_t mode;
    cudnnNanPropagation_t nan;
    Ints w(2), p(2), s(2), d(4);
    int rank;
    OK(cudnnCreatePoolingDescriptor(&pooling));
    OK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 3, 4, 1, 0, 2, 5));
    OK(cudnnGetPooling2dDescriptor(pooling, &mode, &nan, &w[0], &w[1], &p[0], &p[1], &s[0], &s[1]));
    TRUE((nan == CUDNN_PROPAGATE_NAN && w == Ints{3, 4} && p == Ints{1, 0} && s == Ints{2, 5}));
    OK(cudnnGetPoolingNdDescriptor(pooling, 2, &mode, &nan, &rank, s.data(), w.data(), p.data()));
    TRUE((rank == 2 && s == Ints{3, 4} && w == Ints{1, 0} && p == Ints{2, 5}));
    OK(cudnnGetPooling2dForwardOutputDim(pooling, FLOAT_NCHW.input({2, 3, 10, 11}).descriptor, &d[0], &d[1], &d[2], &d[3]));
    TRUE((d == Ints{2, 3, 5, 2}));
    BAD_PARAM(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 3, 4, 1, 0, -2, 5));
    OK(cudnnDestroyPoolingDescriptor(pooling));

    cudnnActivationDescriptor_t activation;
    cudnnActivationMode_t function;
    double coefficient, beta;
    OK(cudnnCreateActivationDescriptor(&activation));
    OK(cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_SWISH, CUDNN_NOT_PROPAGATE_NAN, 6));
    OK(cudnnSetActivationDescriptorSwishBeta(activation, 2));
    OK(cudnnGetActivationDescriptor(activation, &function, &nan, &coefficient) | cudnnGetActivationDescriptorSwishBeta(activation, &beta));
    TRUE(function == CUDNN_ACTIVATION_SWISH && nan == CUDNN_NOT_PROPAGATE_NAN && coefficient == 6 && beta == 2);
    BAD_PARAM(cudnnSetActivationDescriptor(activation, (cudnnActivationMode_t)99, CUDNN_NOT_PROPAGATE_NAN, 6));
    OK(cudnnDestroyActivationDescriptor(activation));
}

void run() {
    library();
    tensor_descriptors();
    convolution_descriptors();
    layer_descriptors();
}

}
