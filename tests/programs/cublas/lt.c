/* cuBLASLt's products, epilogues and descriptors. */
#include <cublasLt.h>

#include "call.h"

enum { WORKSPACE_BYTES = 4 << 20 };

typedef struct {
    cublasComputeType_t compute;
    cudaDataType factors, in, out;
} Types;

typedef struct {
    Types types;
    cublasOperation_t op_a, op_b;
    cublasLtEpilogue_t epilogue;
    int batch;
    bool in_place, row_major_a, row_major_rest, without_algorithm;
} Case;

static const Types F32 = {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F};

static cublasLtHandle_t lt;
static CUdeviceptr workspace;

#define SET(kind, descriptor, attribute, Type, value) \
    API(cublasLt##kind##SetAttribute, P(descriptor), attribute, P(&(Type){value}), sizeof(Type))

static Matrix new_operand(cudaDataType type, cublasOperation_t op, int rows, int columns, int batch, bool row_major) {
    Matrix shape = op == CUBLAS_OP_N ? (Matrix){rows, columns} : (Matrix){columns, rows};
    shape.batch = batch;
    shape.row_major = row_major;
    shape.ld = type == CUDA_R_8I || type == CUDA_R_32I ? 32 : 0;
    return new_matrix(type, shape);
}

static cublasLtMatrixLayout_t layout_of(Matrix m) {
    cublasLtMatrixLayout_t layout;
    OK(API(cublasLtMatrixLayoutCreate, P(&layout), m.array->type, m.rows, m.columns, m.ld));
    OK(SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_ORDER, int32_t,
           m.row_major ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL));
    OK(SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int32_t, m.batch));
    OK(SET(MatrixLayout, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t, m.stride));
    return layout;
}

static Number activate(cublasLtEpilogue_t epilogue, Number value) {
    double x = creal(value);
    if (epilogue & CUBLASLT_EPILOGUE_RELU) return fmax(x, 0);
    if (epilogue & CUBLASLT_EPILOGUE_GELU) return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    return value;
}

static void choose_algorithm(cublasLtMatmulDesc_t product, const cublasLtMatrixLayout_t layouts[4],
                             cublasLtMatmulHeuristicResult_t *best) {
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t checked;
    int count = 0;
    OK(API(cublasLtMatmulPreferenceCreate, P(&preference)));
    OK(SET(MatmulPreference, preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t, WORKSPACE_BYTES));
    OK(API(cublasLtMatmulAlgoGetHeuristic, P(lt), P(product), P(layouts[0]), P(layouts[1]), P(layouts[2]),
           P(layouts[3]), P(preference), 1, P(best), P(&count)));
    EXPECT(count, 1);
    OK(best->state);
    EXPECT(best->workspaceSize <= WORKSPACE_BYTES, true);
    OK(API(cublasLtMatmulAlgoCheck, P(lt), P(product), P(layouts[0]), P(layouts[1]), P(layouts[2]), P(layouts[3]),
           P(&best->algo), P(&checked)));
    OK(API(cublasLtMatmulPreferenceDestroy, P(preference)));
}

static void matmul(Case test) {
    Types t = test.types;
    bool integers = t.in == CUDA_R_8I;
    int m = integers ? 12 : 13, n = 7, k = integers ? 16 : 9;
    Matrix a = new_operand(t.in, test.op_a, m, k, test.batch, test.row_major_a);
    Matrix b = new_operand(t.in, test.op_b, k, n, test.batch, test.row_major_rest);
    Matrix c = new_operand(t.out, CUBLAS_OP_N, m, n, test.batch, test.row_major_rest);
    Matrix d = test.in_place ? c : new_operand(t.out, CUBLAS_OP_N, m, n, test.batch, test.row_major_rest);
    Matrix bias = new_vector(t.out, m, 1);
    d.array->single_precision = on_nvidia && t.out == CUDA_R_64F && (test.epilogue & CUBLASLT_EPILOGUE_GELU);
    Array *alpha = integers ? new_factor(t.factors, 1) : new_factor(t.factors, NEXT(1, -0.5 + I));
    Array *beta = integers ? new_factor(t.factors, NEXT(0, 1)) : next_beta(t.factors, c);
    describe("cublasLtMatmul of type %d to %d, operations %d and %d, epilogue %d, batch %d, in place %d, "
             "rows %d %d, beta %g on the %s",
             t.in, t.out, test.op_a, test.op_b, test.epilogue, test.batch, test.in_place, test.row_major_a,
             test.row_major_rest, creal(value_of(beta)), host_scalars ? "host" : "device");
    upload();

    cublasLtMatmulDesc_t product;
    OK(API(cublasLtMatmulDescCreate, P(&product), t.compute, t.factors));
    OK(SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_TRANSA, int32_t, test.op_a));
    OK(SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_TRANSB, int32_t, test.op_b));
    OK(SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_POINTER_MODE, int32_t, !host_scalars));
    if (test.epilogue) OK(SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_EPILOGUE, uint32_t, test.epilogue));
    if (test.epilogue & CUBLASLT_EPILOGUE_BIAS) {
        OK(SET(MatmulDesc, product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, uint64_t, address_of(bias.array)));
    }
    cublasLtMatrixLayout_t layouts[4] = {layout_of(a), layout_of(b), layout_of(c)};
    layouts[3] = test.in_place ? layouts[2] : layout_of(d);
    cublasLtMatmulHeuristicResult_t best;
    if (!test.without_algorithm) choose_algorithm(product, layouts, &best);
    OK(API(cublasLtMatmul, P(lt), P(product), address_of(alpha), address_of(a.array), P(layouts[0]),
           address_of(b.array), P(layouts[1]), address_of(beta), address_of(c.array), P(layouts[2]),
           address_of(d.array), P(layouts[3]), test.without_algorithm ? 0 : P(&best.algo), workspace, WORKSPACE_BYTES,
           P(stream)));
    for (int i = 0; i < (test.in_place ? 3 : 4); i++) OK(API(cublasLtMatrixLayoutDestroy, P(layouts[i])));
    OK(API(cublasLtMatmulDescDestroy, P(product)));

    for (int index = 0; index < d.batch; index++) {
        Matrix out = member(d, index);
        assign(out, 1, member(c, index));
        multiply(value_of(alpha), applied(test.op_a, member(a, index)), applied(test.op_b, member(b, index)),
                 value_of(beta), out);
        for (int j = 0; j < n; j++) {
            for (int i = 0; i < m; i++) {
                Number offset = test.epilogue & CUBLASLT_EPILOGUE_BIAS ? at(bias, i, 0) : 0;
                *slot(out, i, j) = activate(test.epilogue, at(out, i, j) + offset);
            }
        }
    }
    verify();
}

static void products(void) {
    const Types real[] = {
        F32,
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
        {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
        {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    };
    const cublasLtEpilogue_t epilogues[] = {CUBLASLT_EPILOGUE_DEFAULT,   CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU,
                                            CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU,
                                                CUBLASLT_EPILOGUE_GELU_BIAS};
    for (int i = 0; i < COUNT(real); i++) {
        for (int e = 0; e < COUNT(epilogues); e++) {
            matmul((Case){real[i], OPERATIONS[e % 2], OPERATIONS[(e / 2 + i) % 2], epilogues[e],
                          1 + (e + i) % 3 / 2 * 2, .in_place = (e + i) % 2});
        }
        matmul((Case){real[i], CUBLAS_OP_N, CUBLAS_OP_T, .batch = 2, .row_major_a = true, .row_major_rest = true});
        matmul((Case){real[i], CUBLAS_OP_T, CUBLAS_OP_N, .row_major_rest = true, .without_algorithm = true});
        matmul((Case){real[i], CUBLAS_OP_N, CUBLAS_OP_N, .row_major_a = true, .without_algorithm = true});
    }
    for (int i = 0; i < 3; i++) {
        matmul((Case){{CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F}, OPERATIONS[i], OPERATIONS[2 - i],
                      .batch = 1 + i});
        matmul((Case){{CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}, OPERATIONS[i], CUBLAS_OP_N,
                      .in_place = true});
        matmul((Case){{CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I}, CUBLAS_OP_T, CUBLAS_OP_N,
                      .batch = 1 + i});
    }
}

static void transform(cudaDataType in, cudaDataType out, cublasOperation_t op_a, bool row_major) {
    enum { M = 13, N = 7, BATCH = 2 };
    Matrix a = new_operand(in, op_a, M, N, BATCH, false), b = new_operand(in, CUBLAS_OP_N, M, N, BATCH, row_major);
    Matrix c = new_operand(out, CUBLAS_OP_N, M, N, BATCH, row_major);
    Array *alpha = new_factor(CUDA_R_32F, 2), *beta = new_factor(CUDA_R_32F, NEXT(0, -1));
    describe("cublasLtMatrixTransform of type %d to %d, operation %d, by rows %d", in, out, op_a, row_major);
    upload();
    cublasLtMatrixTransformDesc_t how;
    int32_t stored = -1;
    OK(API(cublasLtMatrixTransformDescCreate, P(&how), CUDA_R_32F));
    OK(SET(MatrixTransformDesc, how, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, int32_t, op_a));
    OK(SET(MatrixTransformDesc, how, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, int32_t, !host_scalars));
    OK(API(cublasLtMatrixTransformDescGetAttribute, P(how), CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, P(&stored), 4,
           P(&(size_t){0})));
    EXPECT(stored, op_a);
    cublasLtMatrixLayout_t layouts[3] = {layout_of(a), layout_of(b), layout_of(c)};
    bool with_b = value_of(beta) != 0 || !host_scalars;
    OK(API(cublasLtMatrixTransform, P(lt), P(how), address_of(alpha), address_of(a.array), P(layouts[0]),
           address_of(beta), with_b ? address_of(b.array) : 0, with_b ? P(layouts[1]) : 0, address_of(c.array),
           P(layouts[2]), P(stream)));
    for (int i = 0; i < 3; i++) OK(API(cublasLtMatrixLayoutDestroy, P(layouts[i])));
    OK(API(cublasLtMatrixTransformDescDestroy, P(how)));
    for (int index = 0; index < BATCH; index++) {
        for (int j = 0; j < N; j++) {
            for (int i = 0; i < M; i++) {
                Number first = 2 * at(applied(op_a, member(a, index)), i, j);
                *slot(member(c, index), i, j) = first + value_of(beta) * at(member(b, index), i, j);
            }
        }
    }
    verify();
}

static void expect_attribute(const char *getter, void *descriptor, int attribute, size_t bytes, int64_t wanted) {
    int64_t value = 0;
    size_t written = 0;
    describe("%s of attribute %d", getter, attribute);
    OK((int)call_words(getter, (int64_t[24]){P(descriptor), attribute, 0, 0, P(&written)}));
    EXPECT(written, bytes);
    OK((int)call_words(getter, (int64_t[24]){P(descriptor), attribute, P(&value), bytes, P(&written)}));
    EXPECT(value, wanted);
    EXPECT((int)call_words(getter, (int64_t[24]){P(descriptor), attribute, P(&value), 3, P(&written)}),
           CUBLAS_STATUS_INVALID_VALUE);
    EXPECT((int)call_words(getter, (int64_t[24]){P(descriptor), 99, P(&value), bytes, P(&written)}),
           CUBLAS_STATUS_INVALID_VALUE);
}

/* Descriptors may live in the program's own memory, and be copied there. */
static void descriptors(void) {
    cublasLtMatrixLayoutOpaque_t first, square, wrong;
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatrixTransformDescOpaque_t how;
    describe("descriptors");
    OK(API(cublasLtMatrixLayoutInit_internal, P(&first), sizeof first, CUDA_R_32F, 8, 8, 12));
    OK(API(cublasLtMatrixLayoutInit_internal, P(&wrong), sizeof wrong, CUDA_R_32F, 7, 8, 12));
    OK(API(cublasLtMatmulDescInit_internal, P(&product), sizeof product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    OK(API(cublasLtMatmulPreferenceInit_internal, P(&preference), sizeof preference));
    OK(API(cublasLtMatrixTransformDescInit_internal, P(&how), sizeof how, CUDA_R_64F));
    EXPECT(SET(MatmulDesc, &product, CUBLASLT_MATMUL_DESC_TRANSA, int64_t, 0), CUBLAS_STATUS_INVALID_VALUE);
    square = first;
    expect_attribute("cublasLtMatrixLayoutGetAttribute", &square, CUBLASLT_MATRIX_LAYOUT_LD, 8, 12);
    expect_attribute("cublasLtMatrixLayoutGetAttribute", &square, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 4, 1);
    expect_attribute("cublasLtMatmulDescGetAttribute", &product, CUBLASLT_MATMUL_DESC_EPILOGUE, 4,
                     CUBLASLT_EPILOGUE_DEFAULT);
    expect_attribute("cublasLtMatmulDescGetAttribute", &product, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, 4, UINT32_MAX);
    expect_attribute("cublasLtMatmulPreferenceGetAttribute", &preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 4,
                     256);
    expect_attribute("cublasLtMatrixTransformDescGetAttribute", &how, CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, 4,
                     CUDA_R_64F);

    describe("refused products");
    cublasLtMatmulHeuristicResult_t best;
    int count = 0;
    float one = 1;
    EXPECT(API(cublasLtMatmul, P(lt), P(&product), P(&one), workspace, P(&square), workspace, P(&wrong), P(&one),
               workspace, P(&square), workspace, P(&square), 0, 0, 0, P(stream)), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(API(cublasLtMatmul, 0, P(&product), P(&one), workspace, P(&square), workspace, P(&square), P(&one),
               workspace, P(&square), workspace, P(&square), 0, 0, 0, P(stream)), CUBLAS_STATUS_NOT_INITIALIZED);
    OK(SET(MatrixLayout, &first, CUBLASLT_MATRIX_LAYOUT_TYPE, uint32_t, CUDA_R_16F));
    EXPECT(API(cublasLtMatmulAlgoGetHeuristic, P(lt), P(&product), P(&first), P(&square), P(&square), P(&square),
               P(&preference), 1, P(&best), P(&count)), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(API(cublasLtMatmulAlgoGetHeuristic, P(lt), P(&product), P(&square), P(&square), P(&square), P(&square),
               P(&preference), 0, P(&best), P(&count)), CUBLAS_STATUS_INVALID_VALUE);
}

/* What a program that searches for the best algorithm does. */
static void algorithms(void) {
    cublasLtMatmulAlgo_t algorithm;
    int id = -1, count = 0;
    size_t written = 0, capacity = 0;
    int32_t supported = -1;
    describe("algorithms");
    OK(API(cublasLtMatmulAlgoGetIds, P(lt), F32.compute, F32.factors, F32.in, F32.in, F32.out, F32.out, 1, P(&id),
           P(&count)));
    EXPECT(count, 1);
    OK(API(cublasLtMatmulAlgoInit, P(lt), F32.compute, F32.factors, F32.in, F32.in, F32.out, F32.out, id,
           P(&algorithm)));
    OK(API(cublasLtMatmulAlgoCapGetAttribute, P(&algorithm), CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT, P(&supported), 4,
           P(&written)));
    EXPECT(supported, 1);
    OK(SET(MatmulAlgoConfig, &algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, int32_t, 2));
    expect_attribute("cublasLtMatmulAlgoConfigGetAttribute", &algorithm, CUBLASLT_ALGO_CONFIG_ID, 4, id);
    expect_attribute("cublasLtMatmulAlgoConfigGetAttribute", &algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, 4, 2);
    OK(API(cublasLtHeuristicsCacheSetCapacity, 128));
    OK(API(cublasLtHeuristicsCacheGetCapacity, P(&capacity)));
    EXPECT(capacity, 128);
}

void test_lt(void) {
    OK(cuMemAlloc(&workspace, WORKSPACE_BYTES));
    for (int own_handle = 1; own_handle >= 0; own_handle--) {
        use(NARROW, own_handle);
        lt = (cublasLtHandle_t)handle;
        if (own_handle) OK(API(cublasLtCreate, P(&lt)));
        products();
        transform(CUDA_R_32F, CUDA_R_32F, CUBLAS_OP_T, false);
        transform(CUDA_R_32F, CUDA_R_16F, CUBLAS_OP_N, true);
        transform(CUDA_R_16BF, CUDA_R_32F, CUBLAS_OP_T, true);
        descriptors();
        algorithms();
        if (own_handle) OK(API(cublasLtDestroy, P(lt)));
    }
    OK(cuMemFree(workspace));
}
