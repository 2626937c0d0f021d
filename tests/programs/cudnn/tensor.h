// Tensors for the cuDNN tests: each is on the device and, as doubles in row-major order, on the host.
#pragma once

#include "../library/harness.h"

#include <cudnn.h>
#include <functional>
#include <vector>

using Ints = std::vector<int>;
using Values = std::vector<double>;

inline cudnnHandle_t cudnn;
inline CUstream stream;

// cuDNN 9 refines some statuses, and promises only their thousands.
inline int category(int status) { return CUDNN_MAJOR >= 9 ? status / 1000 * 1000 : status; }

#define BAD_PARAM(call) EQUAL(category(call), CUDNN_STATUS_BAD_PARAM)
#define NOT_SUPPORTED(call) EQUAL(category(call), CUDNN_STATUS_NOT_SUPPORTED)

// PADDED is NCHW with gaps after every row, which no call may write to.
enum Layout { NCHW, NHWC, PADDED };

// Memory that lives until the end of the test.
void *device_memory(size_t bytes, const void *contents = nullptr) { return contents ? to_device(contents, bytes) : device_bytes(bytes); }

int count(const Ints &dims) {
    int product = 1;
    for (int size : dims) product *= size;
    return product;
}

int flat(const Ints &dims, const Ints &at) {
    int index = 0;
    for (size_t d = 0; d < dims.size(); d++) index = index * dims[d] + (dims[d] == 1 ? 0 : at[d]);
    return index;
}

void each(const Ints &dims, const std::function<void(const Ints &)> &visit) {
    Ints at(dims.size());
    for (int left = count(dims); left > 0; left--) {
        visit(at);
        for (int d = dims.size() - 1; d >= 0 && ++at[d] == dims[d]; d--) at[d] = 0;
    }
}

struct Tensor {
    cudnnDataType_t type;
    Ints dims, strides;
    Values values;
    void *data;
    cudnnTensorDescriptor_t descriptor;

    // Holds random numbers between -2 and 2 that every type represents, none of them whole.
    Tensor(cudnnDataType_t type, Layout layout, Ints dims);

    // An index beyond a dimension of size 1 is broadcast.
    double operator()(const Ints &at) const;
    void set(const std::function<double(int)> &value);
    void poison() { set([](int) { return NAN; }); }
    Values read() const;

    // Checks that the device holds alpha * result + beta * values, and takes that as the new values.
    void expect(const char *what, const Values &result, double alpha = 1, double beta = 0);

private:
    size_t span() const;
};

// A factor, as the float or double that cuDNN reads for a type.
struct Factor {
    float narrow;
    double wide;
    bool is_wide;
    Factor(cudnnDataType_t type, double value) : narrow(value), wide(value), is_wide(type == CUDNN_DATA_DOUBLE) {}
    operator const void *() const { return is_wide ? (const void *)&wide : &narrow; }
};

// One way to call an operation. With beta 0, results are written over NaN.
struct Variant {
    cudnnDataType_t type;
    Layout layout;
    double alpha, beta;

    Tensor input(const Ints &dims) const { return Tensor(type, layout, dims); }
    Tensor output(const Ints &dims) const;
    Factor a() const { return Factor(type, alpha); }
    Factor b() const { return Factor(type, beta); }
    void name(const char *operation, int number) const;
};

const Variant FLOAT_NCHW{CUDNN_DATA_FLOAT, NCHW, 1, 0}, FLOAT_NHWC{CUDNN_DATA_FLOAT, NHWC, 0.5, -1.5},
    FLOAT_PADDED{CUDNN_DATA_FLOAT, PADDED, -2, 0.25}, HALF_NHWC{CUDNN_DATA_HALF, NHWC, 1, 0},
    HALF_NCHW{CUDNN_DATA_HALF, NCHW, 0.5, 0.5}, BFLOAT_NCHW{CUDNN_DATA_BFLOAT16, NCHW, 1, 0},
    BFLOAT_NHWC{CUDNN_DATA_BFLOAT16, NHWC, 1, 0}, DOUBLE_NCHW{CUDNN_DATA_DOUBLE, NCHW, 0.5, 2};

static const unsigned char GAP = 0x3c;

static size_t element_bytes(cudnnDataType_t type) {
    return type == CUDNN_DATA_DOUBLE ? 8 : type == CUDNN_DATA_FLOAT ? 4 : 2;
}

static void encode(cudnnDataType_t type, double value, unsigned char *to) {
    float single = value;
    _Float16 half = single;
    const void *from = type == CUDNN_DATA_DOUBLE  ? (void *)&value
                       : type == CUDNN_DATA_FLOAT ? (void *)&single
                       : type == CUDNN_DATA_HALF  ? (void *)&half
                                                  : (char *)&single + 2;
    memcpy(to, from, element_bytes(type));
}

static double decode(cudnnDataType_t type, const unsigned char *from) {
    if (type == CUDNN_DATA_DOUBLE) return *(const double *)from;
    if (type == CUDNN_DATA_HALF) return *(const _Float16 *)from;
    float single = 0;
    memcpy((char *)&single + 4 - element_bytes(type), from, element_bytes(type));
    return single;
}

static size_t offset(const Ints &strides, const Ints &at) {
    size_t sum = 0;
    for (size_t d = 0; d < at.size(); d++) sum += at[d] * strides[d];
    return sum;
}

Tensor::Tensor(cudnnDataType_t type, Layout layout, Ints sizes) : type(type), dims(sizes), strides(sizes.size()) {
    int last = dims.size() - 1, step = layout == NHWC ? dims[1] : 1;
    strides[1] = 1;
    for (int d = last; d >= 0; d--) {
        if (layout == NHWC && d == 1) continue;
        strides[d] = step;
        step *= dims[d] + (layout == PADDED && d == last ? 3 : 0);
    }
    data = device_memory(span());
    set([](int) { return (rand() % 128 * 2 - 127) / 64.0; });
    OK(cudnnCreateTensorDescriptor(&descriptor));
    if (dims.size() >= 3) OK(cudnnSetTensorNdDescriptor(descriptor, type, dims.size(), dims.data(), strides.data()));
}

// One element more than the tensor takes, to catch a write past its end.
size_t Tensor::span() const { return (dims[0] * strides[0] + 1) * element_bytes(type); }

double Tensor::operator()(const Ints &at) const { return values[flat(dims, at)]; }

void Tensor::set(const std::function<double(int)> &value) {
    std::vector<unsigned char> bytes(span(), GAP);
    values.resize(count(dims));
    int i = 0;
    each(dims, [&](const Ints &at) {
        unsigned char *element = &bytes[offset(strides, at) * element_bytes(type)];
        encode(type, value(i), element);
        values[i++] = decode(type, element);
    });
    OK(cuMemcpyHtoDAsync((CUdeviceptr)data, bytes.data(), bytes.size(), stream) | cuStreamSynchronize(stream));
}

Values Tensor::read() const {
    std::vector<unsigned char> bytes(span());
    OK(cuMemcpyDtoHAsync(bytes.data(), (CUdeviceptr)data, bytes.size(), stream) | cuStreamSynchronize(stream));
    Values result;
    each(dims, [&](const Ints &at) {
        unsigned char *element = &bytes[offset(strides, at) * element_bytes(type)];
        result.push_back(decode(type, element));
        memset(element, GAP, element_bytes(type));
    });
    int gap_bytes_written = 0;
    for (unsigned char byte : bytes) gap_bytes_written += byte != GAP;
    EQUAL(gap_bytes_written, 0);
    return result;
}

void Tensor::expect(const char *what, const Values &result, double alpha, double beta) {
    Values got = read(), wanted(got.size());
    double largest = 1;
    for (size_t i = 0; i < got.size(); i++) {
        wanted[i] = alpha * result.at(i) + (beta == 0 ? 0 : beta * values[i]);
        if (isfinite(wanted[i])) largest = fmax(largest, fabs(wanted[i]));
    }
    double tolerance = largest * (type == CUDNN_DATA_DOUBLE  ? 1e-7
                                  : type == CUDNN_DATA_FLOAT ? 2e-5
                                  : type == CUDNN_DATA_HALF  ? 3e-3
                                                             : 2e-2);
    for (size_t i = 0; i < got.size(); i++) {
        if (!harness_near(got[i], wanted[i], tolerance, what, __FILE__, __LINE__)) break;
    }
    values = got;
}

Tensor Variant::output(const Ints &dims) const {
    Tensor tensor = input(dims);
    if (beta == 0) tensor.poison();
    return tensor;
}

void Variant::name(const char *operation, int number) const {
    SCENE("%s %d, type %d, layout %d, beta %g", operation, number, type, layout, beta);
}

// The gradient of the sum of weights * function() by the input, from central differences.
Values gradient(Values &input, const Values &weights, const std::function<Values()> &function) {
    const double step = 1e-5;
    Values result;
    for (double &element : input) {
        double original = element, sum = 0;
        element = original + step;
        Values above = function();
        element = original - step;
        Values below = function();
        element = original;
        for (size_t i = 0; i < weights.size(); i++) sum += weights[i] * (above[i] - below[i]);
        result.push_back(sum / (2 * step));
    }
    return result;
}
