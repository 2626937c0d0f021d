/*
 * hipBLASLt, as far as Heddle calls it. Like the real one it lacks algorithms for some products (here those of bf16 with
 * a transposed B), and needs a workspace, on which it scribbles.
 */
#include "matrix.h"

#include "hipblaslt.binding.h"

enum { WORKSPACE_BYTES = 4096, ALGORITHM = 0x5a17 };

typedef struct {
    Matrix matrix;
    int32_t count;
    int64_t stride;
} Layout;

typedef struct {
    int32_t operation_a, operation_b, epilogue, bias_type;
    const void *bias;
} Product;

static Type type_of(hipDataType type) {
    stand_in_require(type == HIP_R_32F || type == HIP_R_16F || type == HIP_R_16BF, "a type must be valid");
    return type == HIP_R_32F ? F32 : type == HIP_R_16F ? F16 : BF16;
}

static hipblasStatus_t create(void **out, const void *initial, size_t bytes) {
    *out = memcpy(malloc(bytes), initial, bytes);
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t destroy(void *object) {
    free(object);
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t set(void *member, size_t member_bytes, const void *value, size_t bytes) {
    stand_in_require(bytes == member_bytes, "an attribute's size must be its type's");
    memcpy(member, value, bytes);
    return HIPBLAS_STATUS_SUCCESS;
}

#define SET(member) set(&(member), sizeof(member), value, bytes)

hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t *out) {
    return create(out, &(Handle){.device = current_device()}, sizeof(Handle));
}

hipblasStatus_t hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t *out, hipDataType type, uint64_t rows,
                                            uint64_t columns, int64_t step) {
    return create(out, &(Layout){general(type_of(type), NULL, step, rows, columns), 1}, sizeof(Layout));
}

hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *out, hipblasComputeType_t computed,
                                          hipDataType scale) {
    stand_in_require(computed == HIPBLAS_COMPUTE_32F && scale == HIP_R_32F, "only sums in floats are simulated");
    return create(out, &(Product){HIPBLAS_OP_N, HIPBLAS_OP_N, HIPBLASLT_EPILOGUE_DEFAULT, -1}, sizeof(Product));
}

hipblasStatus_t hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t *out) {
    return create(out, &(uint64_t){0}, sizeof(uint64_t));
}

hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t handle) { return destroy(handle); }
hipblasStatus_t hipblasLtMatrixLayoutDestroy(hipblasLtMatrixLayout_t layout) { return destroy(layout); }
hipblasStatus_t hipblasLtMatmulDescDestroy(hipblasLtMatmulDesc_t product) { return destroy(product); }
hipblasStatus_t hipblasLtMatmulPreferenceDestroy(hipblasLtMatmulPreference_t preference) { return destroy(preference); }

hipblasStatus_t hipblasLtMatrixLayoutSetAttribute(hipblasLtMatrixLayout_t object, int attribute, const void *value,
                                                  size_t bytes) {
    Layout *layout = object;
    if (attribute == HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT) return SET(layout->count);
    stand_in_require(attribute == HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, "an attribute must be valid");
    return SET(layout->stride);
}

hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t object, int attribute, const void *value,
                                                size_t bytes) {
    Product *product = object;
    switch (attribute) {
    case HIPBLASLT_MATMUL_DESC_TRANSA: return SET(product->operation_a);
    case HIPBLASLT_MATMUL_DESC_TRANSB: return SET(product->operation_b);
    case HIPBLASLT_MATMUL_DESC_EPILOGUE: return SET(product->epilogue);
    case HIPBLASLT_MATMUL_DESC_BIAS_POINTER: return SET(product->bias);
    default:
        stand_in_require(attribute == HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, "an attribute must be valid");
        return SET(product->bias_type);
    }
}

hipblasStatus_t hipblasLtMatmulPreferenceSetAttribute(hipblasLtMatmulPreference_t preference, int attribute,
                                                      const void *value, size_t bytes) {
    stand_in_require(attribute == HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, "an attribute must be valid");
    return SET(*(uint64_t *)preference);
}

hipblasStatus_t hipblasLtMatmulAlgoGetHeuristic(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t product,
                                                hipblasLtMatrixLayout_t a, hipblasLtMatrixLayout_t b,
                                                hipblasLtMatrixLayout_t c, hipblasLtMatrixLayout_t d,
                                                hipblasLtMatmulPreference_t preference, int wanted,
                                                hipblasLtMatmulHeuristicResult_t *results, int *count) {
    stream_of(handle);
    bool lacking = ((Layout *)a)->matrix.type == BF16 && ((Product *)product)->operation_b == HIPBLAS_OP_T;
    *count = wanted > 0 && !lacking && *(uint64_t *)preference >= WORKSPACE_BYTES;
    if (*count) *results = (hipblasLtMatmulHeuristicResult_t){{{ALGORITHM}}, WORKSPACE_BYTES};
    return HIPBLAS_STATUS_SUCCESS;
}

static Matrix member(const Layout *layout, const void *data, int index) {
    Matrix first = layout->matrix;
    first.data = data;
    return strided(first, layout->stride, index);
}

static double activate(int epilogue, double x) {
    if (epilogue & HIPBLASLT_EPILOGUE_GELU) return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    return epilogue & HIPBLASLT_EPILOGUE_RELU ? fmax(x, 0) : x;
}

static void finish_member(hipStream_t stream, const Product *product, Matrix sums, float beta, Matrix c, Matrix d) {
    bool biased = product->epilogue & HIPBLASLT_EPILOGUE_BIAS;
    Matrix bias = biased ? readable(stream, vector(type_of(product->bias_type), product->bias, 1, d.rows)) : d;
    c = readable(stream, c);
    d = writable(stream, d);
    for (int j = 0; j < d.columns; j++) {
        for (int i = 0; i < d.rows; i++) {
            Number sum = get(&sums, i, j) + (beta == 0 ? 0 : beta * get(&c, i, j)) + (biased ? get(&bias, i, 0) : 0);
            put(&d, i, j, activate(product->epilogue, creal(sum)));
        }
    }
}

hipblasStatus_t hipblasLtMatmul(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t description, const void *alpha,
                                const void *a, hipblasLtMatrixLayout_t a_layout, const void *b,
                                hipblasLtMatrixLayout_t b_layout, const void *beta, const void *c,
                                hipblasLtMatrixLayout_t c_layout, void *d, hipblasLtMatrixLayout_t d_layout,
                                const hipblasLtMatmulAlgo_t *algorithm, void *workspace, size_t workspace_bytes,
                                hipStream_t stream) {
    const Product *product = description;
    const Layout *output = d_layout;
    int64_t m = output->matrix.rows, n = output->matrix.columns;
    stream_of(handle);
    stand_in_require(algorithm->data[0] == ALGORITHM && workspace_bytes >= WORKSPACE_BYTES, "the algorithm must fit");
    memset(stand_in_write(stream, workspace, WORKSPACE_BYTES), 0xff, WORKSPACE_BYTES);
    Number *sums = malloc(m * n * sizeof(Number));
    for (int i = 0; i < output->count; i++) {
        Matrix left = applied(product->operation_a, readable(stream, member(a_layout, a, i)));
        Matrix right = applied(product->operation_b, readable(stream, member(b_layout, b, i)));
        stand_in_require(left.rows == m && right.columns == n && left.columns == right.rows, "the shapes must agree");
        multiply(load(F32, alpha), left, right, 0, general(C64, sums, m, m, n));
        finish_member(stream, product, general(C64, sums, m, m, n), *(const float *)beta, member(c_layout, c, i),
                      member(output, d, i));
    }
    free(sums);
    stand_in_finish(stream);
    return HIPBLAS_STATUS_SUCCESS;
}
