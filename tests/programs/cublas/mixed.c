/* Products whose operands' types are arguments, or differ from the type that they are computed in. */
#include "call.h"

typedef struct {
    cublasComputeType_t compute;
    cudaDataType factors, in, out;
} Types;

static const Types COMBINATIONS[] = {
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
    {CUBLAS_COMPUTE_32F_PEDANTIC, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F_FAST_16F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_8I, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
    /* Programs built for CUDA 10 give the computation's type as a cudaDataType. */
    {(cublasComputeType_t)CUDA_R_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
};

typedef enum { UNTYPED, TYPED, WITH_COMPUTE_TYPE } Spelling;

/* NVIDIA's integer products want leading dimensions that are multiples of 4. */
static Matrix new_operand(cudaDataType type, cublasOperation_t op, int rows, int columns, int batch) {
    Matrix shape = op == CUBLAS_OP_N ? (Matrix){rows, columns} : (Matrix){columns, rows};
    shape.batch = batch;
    shape.ld = real_of(type) == CUDA_R_8I || type == CUDA_R_32I ? (shape.rows + 16) / 16 * 16 : 0;
    return new_matrix(type, shape);
}

static void gemm_of_size(const char *name, Spelling spelling, Batching batching, Types t, cublasOperation_t op_a,
                         cublasOperation_t op_b, Sizes sizes) {
    int m = sizes.m, n = sizes.n, k = sizes.k, batch = sizes.batch;
    Matrix a = new_operand(t.in, op_a, m, k, batch), b = new_operand(t.in, op_b, k, n, batch);
    Matrix c = new_operand(t.out, CUBLAS_OP_N, m, n, batch);
    Array *alpha = t.out == CUDA_R_32I ? new_factor(t.factors, NEXT(1, -3)) : next_alpha(t.factors);
    Array *beta = t.out == CUDA_R_32I ? new_factor(t.factors, NEXT(0, 1, 2)) : next_beta(t.factors, c);
    if (batching == STRIDED && creal(NEXT(0, 0, 1))) a.stride = 0;
    /* Sums of this many products of the greatest magnitude are not exact in single precision. */
    if (k > 1024 && t.out == CUDA_R_32I) set_all(a, 127), set_all(b, -127);

    Argument arguments[16] = {operation(op_a), operation(op_b), size(m),      size(n),      size(k),
                              scalar(alpha),   operand(a),      operand(b),   scalar(beta), operand(c)};
    int count = 10;
    for (int i = 0; i < count; i++) arguments[i].typed = spelling != UNTYPED && arguments[i].kind == OPERAND;
    if (batching != SINGLE) arguments[count++] = members(batch);
    if (spelling == WITH_COMPUTE_TYPE) {
        arguments[count++] = word(t.compute);
        arguments[count++] = word(creal(NEXT(CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DEFAULT_TENSOR_OP)));
    }
    call_routine(name, (Manner){batching}, arguments);
    for (int i = 0; i < batch; i++) {
        multiply(value_of(alpha), applied(op_a, member(a, i)), applied(op_b, member(b, i)), value_of(beta),
                 member(c, i));
    }
    verify();
}

static void gemm(const char *name, Spelling spelling, Batching batching, Types t, cublasOperation_t op_a,
                 cublasOperation_t op_b, int k) {
    Sizes sizes = {real_of(t.in) == CUDA_R_8I ? 12 : 13, 7, k, batching == SINGLE ? 1 : 3};
    gemm_of_size(name, spelling, batching, t, op_a, op_b, sizes);
}

/* Sizes at which operands are converted a part at a time. */
void large_mixed_products(void) {
    Types halves = {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F};
    Types integers = {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I};
    gemm_of_size("GemmEx", WITH_COMPUTE_TYPE, SINGLE, integers, CUBLAS_OP_T, CUBLAS_OP_N, (Sizes){1100, 3, 512, 1});
    for (int i = 0; i < 2; i++) {
        Sizes narrow = {2, 2101, 512, 2}, many = {40, 3, 512, 50};
        gemm_of_size("GemmBatchedEx", WITH_COMPUTE_TYPE, POINTERS, halves, CUBLAS_OP_N, CUBLAS_OP_T, i ? many : narrow);
    }
}

static void gemm_in_every_form(Types t, cublasOperation_t op_a, cublasOperation_t op_b) {
    int k = real_of(t.in) == CUDA_R_8I ? 20 : 9;
    gemm("GemmEx", WITH_COMPUTE_TYPE, SINGLE, t, op_a, op_b, k);
    if (t.in != CUDA_C_8I) {
        gemm("GemmBatchedEx", WITH_COMPUTE_TYPE, POINTERS, t, op_a, op_b, k);
        gemm("GemmStridedBatchedEx", WITH_COMPUTE_TYPE, STRIDED, t, op_a, op_b, k);
    }
    if (t.factors == CUDA_R_32F) gemm("SgemmEx", TYPED, SINGLE, t, op_a, op_b, k);
    if (t.factors == CUDA_C_32F) {
        gemm("CgemmEx", TYPED, SINGLE, t, op_a, op_b, k);
        gemm("Cgemm3mEx", TYPED, SINGLE, t, op_a, op_b, k);
    }
    if (t.factors == CUDA_R_16F) {
        gemm("Hgemm", UNTYPED, SINGLE, t, op_a, op_b, k);
        gemm("HgemmBatched", UNTYPED, POINTERS, t, op_a, op_b, k);
        gemm("HgemmStridedBatched", UNTYPED, STRIDED, t, op_a, op_b, k);
    }
}

static void rank_update(const char *name, Structure structure, cublasFillMode_t half) {
    enum { N = 7, K = 5 };
    cudaDataType factors = structure == HERMITIAN ? CUDA_R_32F : CUDA_C_32F;
    Matrix a = new_general(CUDA_C_32F, N, K), c = new_matrix(CUDA_C_32F, (Matrix){N, N, FULL, structure, half});
    Array *alpha = next_alpha(factors), *beta = next_beta(factors, c);
    CALL(name, fill(half), operation(CUBLAS_OP_N), size(N), size(K), scalar(alpha), typed(operand(a)), scalar(beta),
         typed(operand(c)));
    multiply(value_of(alpha), a, applied(structure == HERMITIAN ? CUBLAS_OP_C : CUBLAS_OP_T, a), value_of(beta), c);
    verify();
}

static Array *host_list(cudaDataType type, Number first, Number second) {
    Array *list = new_array(type, 2);
    list->on_host = true;
    list->model[0] = first;
    list->model[1] = second;
    return list;
}

static Argument size_list(int first, int second) { return word(address_of(host_list(form == WIDE ? CUDA_R_64I
    : CUDA_R_32I, first, second))); }

/* The first group has two products and the second has one. */
static Argument grouped_pointers(const Matrix groups[2]) {
    Array *pointers = new_array(CUDA_R_64I, 3);
    pointers->model[0] = address_of(groups[0].array);
    pointers->model[1] = address_of(groups[0].array) + groups[0].stride * bytes_of(groups[0].array->type);
    pointers->model[2] = address_of(groups[1].array);
    return word(address_of(pointers));
}

static void grouped(const char *name, Types t, bool ex) {
    Matrix a[2] = {new_matrix(t.in, (Matrix){5, 3, .ld = 8, .batch = 2}), new_matrix(t.in, (Matrix){7, 2, .ld = 8})};
    Matrix b[2] = {new_matrix(t.in, (Matrix){3, 4, .ld = 8, .batch = 2}), new_matrix(t.in, (Matrix){7, 6, .ld = 16})};
    Matrix c[2] = {new_matrix(t.out, (Matrix){5, 4, .ld = 8, .batch = 2}), new_matrix(t.out, (Matrix){2, 6, .ld = 8})};
    Argument arguments[20] = {word(address_of(host_list(CUDA_R_32I, CUBLAS_OP_N, CUBLAS_OP_T))),
                              word(address_of(host_list(CUDA_R_32I, CUBLAS_OP_N, CUBLAS_OP_N))),
                              size_list(5, 2), size_list(4, 6), size_list(3, 7),
                                  word(address_of(host_list(t.factors, 2, -1)))};
    int count = 6;
    const Matrix *operands[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        if (i == 2) arguments[count++] = word(address_of(host_list(t.factors, 0, 0.5)));
        arguments[count++] = grouped_pointers(operands[i]);
        if (ex) arguments[count++] = word(operands[i]->array->type);
        arguments[count++] = size_list(operands[i][0].ld, operands[i][1].ld);
    }
    arguments[count++] = members(2);
    arguments[count++] = size_list(2, 1);
    if (ex) arguments[count++] = word(t.compute);
    call_routine(name, (Manner){SINGLE}, arguments);
    for (int i = 0; i < 2; i++) multiply(2, member(a[0], i), member(b[0], i), 0, member(c[0], i));
    multiply(-1, applied(CUBLAS_OP_T, a[1]), b[1], 0.5, c[1]);
    verify();
}

static void refuse(cudaDataType a, cudaDataType b, cudaDataType c, int compute, cublasStatus_t wanted) {
    int64_t factor = address_of(new_factor(CUDA_C_64F, 0)), memory = address_of(new_array(CUDA_C_64F, 16));
    upload();
    describe("cublasGemmEx of types %d, %d and %d in %d", a, b, c, compute);
    EXPECT(API(cublasGemmEx, P(handle), 0, 0, 4, 4, 4, factor, memory, a, 4, memory, b, 4, factor, memory, c, 4,
               compute, CUBLAS_GEMM_DEFAULT), wanted);
    verify();
}

void test_mixed(void) {
    for (int i = 0; i < COUNT(COMBINATIONS); i++) {
        Types t = COMBINATIONS[i];
        gemm_in_every_form(t, CUBLAS_OP_T, CUBLAS_OP_N);
        gemm_in_every_form(t, CUBLAS_OP_N, CUBLAS_OP_N);
        gemm_in_every_form(t, CUBLAS_OP_N, CUBLAS_OP_C);
        if (t.out == CUDA_R_32I) gemm("GemmEx", WITH_COMPUTE_TYPE, SINGLE, t, CUBLAS_OP_T, CUBLAS_OP_N, 1204);
        if (t.factors == CUDA_R_32F && t.in == CUDA_R_16F) gemm("GemmEx", WITH_COMPUTE_TYPE, SINGLE, t, CUBLAS_OP_N,
                                                                CUBLAS_OP_N, 0);
    }
    for (cublasFillMode_t half = 0; half < 2; half++) {
        rank_update("CsyrkEx", SYMMETRIC, half);
        rank_update("Csyrk3mEx", SYMMETRIC, half);
        rank_update("CherkEx", HERMITIAN, half);
        rank_update("Cherk3mEx", HERMITIAN, half);
    }
    refuse(CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_STATUS_NOT_SUPPORTED);
    refuse(CUDA_R_32F, CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F, CUBLAS_STATUS_NOT_SUPPORTED);
    refuse(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_64F, CUBLAS_STATUS_NOT_SUPPORTED);
    refuse(CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_16F, CUBLAS_STATUS_NOT_SUPPORTED);

    use(form, true);
    grouped("SgemmGroupedBatched", (Types){0, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F}, false);
    grouped("DgemmGroupedBatched", (Types){0, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F}, false);
    grouped("GemmGroupedBatchedEx", (Types){CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F}, true);
}
