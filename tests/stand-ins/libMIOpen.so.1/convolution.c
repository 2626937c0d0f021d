/* A stand-in for the convolutions of MIOpen's immediate mode. It insists on the rules that MIOpen documents. */
#include "miopen.binding.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 3, MOST_RANK = MOST_AXES + 2, WORKSPACE_BYTES = 1000 };
enum pass { FORWARD = 1, DATA, WEIGHTS };

/* With three axes: one of two gets a last one of size 1. */
struct tensor {
    int type, rank, sizes[MOST_RANK], strides[MOST_RANK];
};

struct convolution {
    int axes, groups, paddings[MOST_AXES], strides[MOST_AXES], dilations[MOST_AXES];
};

static miopenStatus_t create(void **object, size_t bytes) {
    *object = calloc(1, bytes);
    return *object ? miopenStatusSuccess : miopenStatusAllocFailed;
}

static miopenStatus_t destroy(void *object) {
    free(object);
    return miopenStatusSuccess;
}

miopenStatus_t miopenCreateWithStream(miopenHandle_t *handle, miopenAcceleratorQueue_t stream) {
    miopenStatus_t status = create(handle, sizeof stream);
    if (status == miopenStatusSuccess) *(hipStream_t *)*handle = stream;
    return status;
}

miopenStatus_t miopenCreateTensorDescriptor(miopenTensorDescriptor_t *tensor) { return create(tensor, sizeof(struct tensor)); }
miopenStatus_t miopenCreateConvolutionDescriptor(miopenConvolutionDescriptor_t *convolution) { return create(convolution, sizeof(struct convolution)); }
miopenStatus_t miopenDestroy(miopenHandle_t handle) { return destroy(handle); }
miopenStatus_t miopenDestroyTensorDescriptor(miopenTensorDescriptor_t tensor) { return destroy(tensor); }
miopenStatus_t miopenDestroyConvolutionDescriptor(miopenConvolutionDescriptor_t convolution) { return destroy(convolution); }

miopenStatus_t miopenSetTensorDescriptor(miopenTensorDescriptor_t descriptor, miopenDataType_t type, int rank, const int *sizes, const int *strides) {
    stand_in_require(rank == 4 || rank == 5, "MIOpen convolves tensors of 4 or 5 dimensions");
    stand_in_require(type == miopenFloat || type == miopenHalf || type == miopenBFloat16, "MIOpen convolves f32, f16 and bf16");
    struct tensor *tensor = descriptor;
    *tensor = (struct tensor){type, rank, {[MOST_RANK - 1] = 1}, {0}};
    for (int d = 0; d < rank; d++) {
        stand_in_require(sizes[d] > 0 && strides[d] > 0, "MIOpen's sizes and strides are positive");
        tensor->sizes[d] = sizes[d];
        tensor->strides[d] = strides[d];
    }
    return miopenStatusSuccess;
}

miopenStatus_t miopenInitConvolutionNdDescriptor(miopenConvolutionDescriptor_t descriptor, int axes, const int *paddings, const int *strides, const int *dilations, miopenConvolutionMode_t mode) {
    stand_in_require(mode == miopenConvolution && (axes == 2 || axes == 3), "a plain convolution has 2 or 3 axes");
    struct convolution *convolution = descriptor;
    *convolution = (struct convolution){axes, 1, {0}, {1, 1, 1}, {1, 1, 1}};
    memcpy(convolution->paddings, paddings, axes * sizeof(int));
    memcpy(convolution->strides, strides, axes * sizeof(int));
    memcpy(convolution->dilations, dilations, axes * sizeof(int));
    return miopenStatusSuccess;
}

miopenStatus_t miopenSetConvolutionGroupCount(miopenConvolutionDescriptor_t convolution, int groups) {
    ((struct convolution *)convolution)->groups = groups;
    return miopenStatusSuccess;
}

miopenStatus_t miopenSetConvolutionAttribute(miopenConvolutionDescriptor_t convolution, miopenConvolutionAttrib_t attribute, int value) {
    stand_in_require(convolution && attribute == MIOPEN_CONVOLUTION_ATTRIB_DETERMINISTIC && (value == 0 || value == 1), "determinism is 0 or 1");
    return miopenStatusSuccess;
}

static size_t count(const struct tensor *tensor) {
    size_t product = 1;
    for (int d = 0; d < MOST_RANK; d++) product *= tensor->sizes[d];
    return product;
}

static size_t bytes(const struct tensor *tensor) { return count(tensor) * (tensor->type == miopenFloat ? 4 : 2); }

static size_t offset(const struct tensor *tensor, const int *at) {
    size_t sum = 0;
    for (int d = 0; d < MOST_RANK; d++) sum += (size_t)at[d] * tensor->strides[d];
    return sum;
}

static void indices(const struct tensor *tensor, size_t position, int *at) {
    for (int d = MOST_RANK - 1; d >= 0; position /= tensor->sizes[d--]) at[d] = position % tensor->sizes[d];
}

static bool is_packed(const struct tensor *tensor, bool channels_last) {
    int step = channels_last ? tensor->sizes[1] : 1;
    for (int d = tensor->rank - 1; d >= 0; d--) {
        bool innermost = channels_last && d == 1;
        if (tensor->strides[d] != (innermost ? 1 : step)) return false;
        if (!innermost) step *= tensor->sizes[d];
    }
    return true;
}

static void check(const struct tensor *x, const struct tensor *w, const struct tensor *y, const struct convolution *convolution) {
    stand_in_require(x->type == w->type && x->type == y->type, "a convolution's tensors have one type");
    bool packed = false;
    for (int last = 0; last < 2; last++) packed |= is_packed(x, last) && is_packed(w, last) && is_packed(y, last);
    stand_in_require(packed, "a convolution's tensors are packed, in one layout");
    bool fits = x->rank == convolution->axes + 2 && x->sizes[0] == y->sizes[0] && w->sizes[0] == y->sizes[1] &&
                x->sizes[1] == w->sizes[1] * convolution->groups;
    for (int a = 0; a < MOST_AXES; a++) {
        int room = x->sizes[a + 2] + 2 * convolution->paddings[a] - (w->sizes[a + 2] - 1) * convolution->dilations[a] - 1;
        fits &= y->sizes[a + 2] == room / convolution->strides[a] + 1;
    }
    stand_in_require(fits, "a convolution's sizes agree");
}

static float load(int type, const void *data, size_t index) {
    if (type != miopenBFloat16) return type == miopenHalf ? ((const _Float16 *)data)[index] : ((const float *)data)[index];
    union { uint32_t bits; float value; } wide = {(uint32_t)((const uint16_t *)data)[index] << 16};
    return wide.value;
}

static void store(int type, void *data, size_t index, float value) {
    union { float value; uint32_t bits; } wide = {value};
    if (type == miopenBFloat16) ((uint16_t *)data)[index] = (wide.bits + 0x8000) >> 16;
    else if (type == miopenHalf) ((_Float16 *)data)[index] = value;
    else ((float *)data)[index] = value;
}

/* The tensors come as the functions take them: two inputs, and the result. These are the places of x, w and y. */
static const int PLACES[][3] = {[FORWARD] = {1, 0, 2}, [DATA] = {2, 1, 0}, [WEIGHTS] = {1, 2, 0}};

static void convolve(enum pass pass, hipStream_t stream, struct tensor *tensors[3], const void *a, const void *b, void *result, const struct convolution *convolution) {
    const int *places = PLACES[pass];
    const struct tensor *x = tensors[places[0]], *w = tensors[places[1]], *y = tensors[places[2]];
    check(x, w, y, convolution);
    a = stand_in_read(stream, a, bytes(tensors[0]));
    b = stand_in_read(stream, b, bytes(tensors[1]));
    result = stand_in_write(stream, result, bytes(tensors[2]));
    float *sums = calloc(count(tensors[2]), sizeof *sums);
    for (size_t output = 0; output < count(y); output++) {
        for (size_t weight = 0; weight < count(w) / w->sizes[0]; weight++) {
            int out[MOST_RANK], tap[MOST_RANK];
            indices(y, output, out);
            indices(w, weight, tap);
            tap[0] = out[1];
            int in[MOST_RANK] = {out[0], out[1] / (w->sizes[0] / convolution->groups) * w->sizes[1] + tap[1]};
            bool inside = true;
            for (int d = 2; d < MOST_RANK; d++) {
                in[d] = out[d] * convolution->strides[d - 2] - convolution->paddings[d - 2] + tap[d] * convolution->dilations[d - 2];
                inside &= in[d] >= 0 && in[d] < x->sizes[d];
            }
            size_t offsets[3];
            offsets[places[0]] = offset(x, in);
            offsets[places[1]] = offset(w, tap);
            offsets[places[2]] = offset(y, out);
            if (inside) sums[offsets[2]] += load(x->type, a, offsets[0]) * load(x->type, b, offsets[1]);
        }
    }
    for (size_t i = 0; i < count(tensors[2]); i++) store(x->type, result, i, sums[i]);
    free(sums);
}

/* A pass's only solution has the pass's number, and spoils its workspace. */
#define PASS(name, pass)                                                                                               \
    miopenStatus_t miopenConvolution##name##GetSolution(miopenHandle_t handle, miopenTensorDescriptor_t a,             \
            miopenTensorDescriptor_t b, miopenConvolutionDescriptor_t convolution, miopenTensorDescriptor_t result,    \
            size_t most, size_t *found, miopenConvSolution_t *solutions) {                                             \
        stand_in_require(handle && a && b && convolution && result && most >= 1, "MIOpen needs room for a solution");  \
        *found = 1;                                                                                                    \
        *solutions = (miopenConvSolution_t){.workspace_size = WORKSPACE_BYTES, .solution_id = pass};                   \
        return miopenStatusSuccess;                                                                                    \
    }                                                                                                                  \
    miopenStatus_t miopenConvolution##name##GetSolutionWorkspaceSize(miopenHandle_t handle,                            \
            miopenTensorDescriptor_t a, miopenTensorDescriptor_t b, miopenConvolutionDescriptor_t convolution,         \
            miopenTensorDescriptor_t result, uint64_t solution, size_t *size) {                                        \
        stand_in_require(handle && a && b && convolution && result && solution == pass, "the solution was offered");   \
        *size = WORKSPACE_BYTES;                                                                                       \
        return miopenStatusSuccess;                                                                                    \
    }                                                                                                                  \
    miopenStatus_t miopenConvolution##name##Immediate(miopenHandle_t handle, miopenTensorDescriptor_t a,               \
            const void *a_data, miopenTensorDescriptor_t b, const void *b_data,                                        \
            miopenConvolutionDescriptor_t convolution, miopenTensorDescriptor_t result, void *result_data,             \
            void *workspace, size_t size, uint64_t solution) {                                                         \
        stand_in_require(solution == pass && size >= WORKSPACE_BYTES, "the solution was offered, and has its room");   \
        hipStream_t stream = *(hipStream_t *)handle;                                                                   \
        memset(stand_in_write(stream, workspace, WORKSPACE_BYTES), 0xff, WORKSPACE_BYTES);                             \
        convolve(pass, stream, (struct tensor *[]){a, b, result}, a_data, b_data, result_data, convolution);           \
        stand_in_finish(stream);                                                                                       \
        return miopenStatusSuccess;                                                                                    \
    }

PASS(Forward, FORWARD)
PASS(BackwardData, DATA)
PASS(BackwardWeights, WEIGHTS)
