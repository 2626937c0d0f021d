/* Routines on matrices of one type. */
#include <stdio.h>

#include "call.h"

static const Sizes SMALL = {9, 7, 5, 3};

static Matrix new_operand(cudaDataType type, cublasOperation_t op, int rows, int columns, int batch) {
    bool plain = op == CUBLAS_OP_N;
    return new_matrix(type, (Matrix){plain ? rows : columns, plain ? columns : rows, .batch = batch});
}

static void gemm(cudaDataType type, const char *routine, Batching batching, cublasOperation_t op_a,
                 cublasOperation_t op_b, Sizes s) {
    if (!exists(named(type, routine))) return;
    int batch = batching == SINGLE ? 1 : s.batch;
    Matrix a = new_operand(type, op_a, s.m, s.k, batch), b = new_operand(type, op_b, s.k, s.n, batch);
    Matrix c = new_operand(type, CUBLAS_OP_N, s.m, s.n, batch);
    Array *alpha = next_alpha(type), *beta = next_beta(type, c);
    bool reads_a_anyway = on_nvidia && (!host_scalars || batching == POINTERS);
    if (value_of(alpha) == 0 && !reads_a_anyway) set_all(a, CMPLX(NAN, NAN));
    if (batching == STRIDED && creal(NEXT(0, 0, 0, 1))) b.stride = 0;
    CALL_BATCH(batching, named(type, routine), operation(op_a), operation(op_b), size(s.m), size(s.n), size(s.k),
               scalar(alpha), operand(a), operand(b), scalar(beta), operand(c),
               batching == SINGLE ? (Argument){END} : members(batch));
    for (int i = 0; i < batch; i++) {
        multiply(value_of(alpha), applied(op_a, member(a, i)), applied(op_b, member(b, i)), value_of(beta),
                 member(c, i));
    }
    verify();
}

static void symm(cudaDataType type, Structure structure, cublasSideMode_t where, cublasFillMode_t half, Sizes s) {
    const char *name = named(type, structure == HERMITIAN ? "hemm" : "symm");
    if (!exists(name)) return;
    bool left = where == CUBLAS_SIDE_LEFT;
    int order = left ? s.m : s.n;
    Matrix a = new_matrix(type, (Matrix){order, order, FULL, structure, half});
    Matrix b = new_general(type, s.m, s.n), c = new_general(type, s.m, s.n);
    Array *alpha = next_alpha(type), *beta = next_beta(type, c);
    CALL(name, side(where), fill(half), size(s.m), size(s.n), scalar(alpha), operand(a), operand(b), scalar(beta),
         operand(c));
    multiply(value_of(alpha), left ? a : b, left ? b : a, value_of(beta), c);
    verify();
}

/* syrk, syr2k and syrkx, and their Hermitian kin. */
static void rank_update(cudaDataType type, Structure structure, const char *suffix, cublasFillMode_t half,
                        bool transposed, Sizes s) {
    bool hermitian = structure == HERMITIAN, one_operand = suffix[1] == '\0', twice = suffix[0] == '2';
    char routine[16];
    snprintf(routine, sizeof routine, "%s%s", hermitian ? "her" : "syr", suffix);
    if (!exists(named(type, routine))) return;
    cublasOperation_t flip = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T, op = transposed ? flip : CUBLAS_OP_N;
    cublasOperation_t other = transposed ? CUBLAS_OP_N : flip;
    Matrix a = new_operand(type, op, s.n, s.k, 1), b = one_operand ? a : new_operand(type, op, s.n, s.k, 1);
    Matrix c = new_matrix(type, (Matrix){s.n, s.n, FULL, structure, half});
    Array *alpha = next_alpha(hermitian && one_operand ? real_of(type) : type);
    Array *beta = next_beta(hermitian ? real_of(type) : type, c);
    if (one_operand) {
        CALL(named(type, routine), fill(half), operation(op), size(s.n), size(s.k), scalar(alpha), operand(a),
             scalar(beta), operand(c));
    } else {
        CALL(named(type, routine), fill(half), operation(op), size(s.n), size(s.k), scalar(alpha), operand(a),
             operand(b), scalar(beta), operand(c));
    }
    multiply(value_of(alpha), applied(op, a), applied(other, b), value_of(beta), c);
    if (twice) multiply(hermitian ? conj(value_of(alpha)) : value_of(alpha), applied(op, b), applied(other, a), 1, c);
    verify();
}

static Matrix new_triangle(cudaDataType type, cublasSideMode_t where, Matrix shape, Sizes s) {
    shape.rows = shape.columns = where == CUBLAS_SIDE_LEFT ? s.m : s.n;
    return new_matrix(type, shape);
}

static void trsm(cudaDataType type, Batching batching, cublasSideMode_t where, Matrix shape, cublasOperation_t op,
                 Sizes s) {
    const char *name = named(type, batching == SINGLE ? "trsm" : "trsmBatched");
    if (!exists(name)) return;
    shape.batch = batching == SINGLE ? 1 : s.batch;
    Matrix a = new_triangle(type, where, shape, s), b = new_matrix(type, (Matrix){s.m, s.n, .batch = shape.batch});
    Array *alpha = next_alpha(type);
    CALL_BATCH(batching, name, side(where), fill(a.fill), operation(op), diagonal(a.diagonal), size(s.m), size(s.n),
               scalar(alpha), operand(a), operand(b), batching == SINGLE ? (Argument){END} : members(s.batch));
    cublasOperation_t flip = where == CUBLAS_SIDE_LEFT ? CUBLAS_OP_N : CUBLAS_OP_T;
    for (int i = 0; i < shape.batch; i++) {
        assign(member(b, i), value_of(alpha), member(b, i));
        solve(applied(flip, applied(op, member(a, i))), applied(flip, member(b, i)));
    }
    verify();
}

static void trmm(cudaDataType type, cublasSideMode_t where, Matrix shape, cublasOperation_t op, Sizes s) {
    Matrix a = new_triangle(type, where, shape, s), b = new_general(type, s.m, s.n), c = b;
    if (form == XT || (form != LEGACY && creal(NEXT(1, 1, 0, 1, 0)))) {
        c = new_matrix(type, (Matrix){s.m, s.n, .ld = s.m + 1});
        set_all(c, CMPLX(NAN, NAN));
    }
    Array *alpha = next_alpha(type);
    CALL(named(type, "trmm"), side(where), fill(a.fill), operation(op), diagonal(a.diagonal), size(s.m), size(s.n),
         scalar(alpha), operand(a), operand(b), form == LEGACY ? (Argument){END} : operand(c));
    bool left = where == CUBLAS_SIDE_LEFT;
    multiply(value_of(alpha), left ? applied(op, a) : b, left ? b : applied(op, a), 0, c);
    verify();
}

static void geam(cudaDataType type, cublasOperation_t op_a, cublasOperation_t op_b, Sizes s) {
    if (!exists(named(type, "geam"))) return;
    Matrix a = new_operand(type, op_a, s.m, s.n, 1), b = new_operand(type, op_b, s.m, s.n, 1);
    Matrix c = op_a == CUBLAS_OP_N && op_b == CUBLAS_OP_T   ? a
               : op_a == CUBLAS_OP_C && op_b == CUBLAS_OP_N ? b
                                                            : new_general(type, s.m, s.n);
    Array *alpha = next_alpha(type), *beta = next_beta(type, b);
    if (value_of(alpha) == 0) set_all(a, CMPLX(NAN, NAN));
    CALL(named(type, "geam"), operation(op_a), operation(op_b), size(s.m), size(s.n), scalar(alpha), operand(a),
         scalar(beta), operand(b), operand(c));
    for (int j = 0; j < s.n; j++) {
        for (int i = 0; i < s.m; i++) {
            Number first = value_of(alpha) == 0 ? 0 : value_of(alpha) * at(applied(op_a, a), i, j);
            *slot(c, i, j) = first + (value_of(beta) == 0 ? 0 : value_of(beta) * at(applied(op_b, b), i, j));
        }
    }
    verify();
}

/* As cuSOLVER does it, without a second factor. */
static void transpose(cudaDataType type, Sizes s) {
    if (!exists(named(type, "geam")) || (on_nvidia && !host_scalars)) return;
    Matrix a = new_general(type, s.n, s.m), c = new_general(type, s.m, s.n);
    CALL(named(type, "geam"), operation(CUBLAS_OP_C), operation(CUBLAS_OP_C), size(s.m), size(s.n),
         scalar(new_factor(type, 1)), operand(a), word(0), operand(a), operand(c));
    assign(c, 1, applied(CUBLAS_OP_C, a));
    verify();
}

static void dgmm(cudaDataType type, cublasSideMode_t where, int increment, Sizes s) {
    if (!exists(named(type, "dgmm"))) return;
    bool left = where == CUBLAS_SIDE_LEFT;
    Matrix a = new_general(type, s.m, s.n), x = new_vector(type, left ? s.m : s.n, increment);
    Matrix c = increment == 1 ? a : new_general(type, s.m, s.n);
    CALL(named(type, "dgmm"), side(where), size(s.m), size(s.n), operand(a), word(address_of(x.array)), word(increment),
         operand(c));
    for (int j = 0; j < s.n; j++) {
        for (int i = 0; i < s.m; i++) *slot(c, i, j) = at(a, i, j) * at(x, left ? i : j, 0);
    }
    verify();
}

static void general_routines(cudaDataType type, cublasOperation_t op_a, cublasOperation_t op_b) {
    gemm(type, "gemm", SINGLE, op_a, op_b, SMALL);
    gemm(type, "gemmBatched", POINTERS, op_a, op_b, SMALL);
    gemm(type, "gemmStridedBatched", STRIDED, op_a, op_b, SMALL);
    gemm(type, "gemm3m", SINGLE, op_a, op_b, SMALL);
    gemm(type, "gemm3mBatched", POINTERS, op_a, op_b, SMALL);
    gemm(type, "gemm3mStridedBatched", STRIDED, op_a, op_b, SMALL);
    gemm(type, "gemm", SINGLE, op_a, op_b, (Sizes){1, 6, 3});
    gemm(type, "gemmBatched", POINTERS, op_a, op_b, (Sizes){4, 1, 3, 2});
    geam(type, op_a, op_b, SMALL);
}

static void half_routines(cudaDataType type, cublasSideMode_t where, cublasFillMode_t half, Sizes s) {
    for (Structure structure = SYMMETRIC; structure <= HERMITIAN; structure++) {
        symm(type, structure, where, half, s);
        rank_update(type, structure, "k", half, where, s);
        rank_update(type, structure, "2k", half, where, s);
        rank_update(type, structure, "kx", half, where, s);
    }
}

void test_level3(void) {
    for (int p = 0; p < COUNT(PRECISIONS); p++) {
        cudaDataType type = PRECISIONS[p];
        for (int i = 0; i < 9; i++) general_routines(type, OPERATIONS[i / 3], OPERATIONS[i % 3]);
        for (int turn = 0; turn < 3 && form != XT; turn++) {
            gemm(type, "gemm", SINGLE, CUBLAS_OP_N, CUBLAS_OP_N, (Sizes){9, 7, 0});
        }
        gemm(type, "gemm", SINGLE, CUBLAS_OP_N, CUBLAS_OP_N, (Sizes){9, 0, 5});
        transpose(type, SMALL);
        for (cublasSideMode_t where = 0; where < 2; where++) {
            for (int increment = -2; increment < 3; increment++) dgmm(type, where, increment, SMALL);
            for (cublasFillMode_t half = 0; half < 2; half++) {
                half_routines(type, where, half, SMALL);
                for (int i = 0; i < 6; i++) {
                    Matrix shape = {.structure = TRIANGULAR, .fill = half, .diagonal = i % 2};
                    trsm(type, SINGLE, where, shape, OPERATIONS[i / 2], SMALL);
                    trsm(type, POINTERS, where, shape, OPERATIONS[i / 2], SMALL);
                    trmm(type, where, shape, OPERATIONS[i / 2], SMALL);
                }
            }
        }
    }
}

static void large_gemv(cudaDataType type, cublasOperation_t op) {
    Matrix a = new_general(type, 701, 643), left = applied(op, a);
    Matrix x = new_vector(type, left.columns, next_increment());
    Matrix y = new_vector(type, left.rows, op == CUBLAS_OP_N ? -2 : 1);
    Array *alpha = new_factor(type, 0.5), *beta = next_beta(type, y);
    CALL(named(type, "gemv"), operation(op), size(a.rows), size(a.columns), scalar(alpha), operand(a), operand(x),
         scalar(beta), operand(y));
    multiply(value_of(alpha), left, x, value_of(beta), y);
    verify();
}

static void large_vectors(cudaDataType type, int increment) {
    enum { N = 300007 };
    Matrix x = new_vector(type, N, increment), y = new_vector(type, N, 1);
    Array *alpha = new_factor(type, 2), *sum = new_factor(type, NAN);
    CALL1(named(type, "axpy"), size(N), scalar(alpha), operand(x), operand(y));
    for (int i = 0; i < N; i++) *slot(y, i, 0) += 2 * at(x, i, 0);
    CALL1(named(type, "dot"), size(N), operand(x), operand(y), result(sum));
    sum->model[0] = 0;
    for (int i = 0; i < N; i++) sum->model[0] += at(x, i, 0) * at(y, i, 0);
    verify();
}

/* More members than a grid is deep, with nothing between them. */
static void long_batch(void) {
    enum { BATCH = 66000 };
    Matrix a = new_vector(CUDA_R_32F, 2 * BATCH, 1), b = new_vector(CUDA_R_32F, 2 * BATCH, 1);
    Matrix c = new_vector(CUDA_R_32F, BATCH, 1);
    Array *one = new_factor(CUDA_R_32F, 1);
    describe("a long batch");
    upload();
    OK(API(cublasSgemmStridedBatched, P(handle), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, address_of(one),
           address_of(a.array), 1, 2, address_of(b.array), 2, 2, address_of(one), address_of(c.array), 1, 1, BATCH));
    for (int i = 0; i < 2 * BATCH; i++) *slot(c, i / 2, 0) += at(a, i, 0) * at(b, i, 0);
    verify();
}

/* Sizes at which the work is shared among processors. */
void test_large(void) {
    const Sizes wide = {131, 270, 150, 2}, tall = {270, 131, 150, 2}, many = {17, 9, 33, 101};
    for (int i = 0; i < 4; i++) {
        cudaDataType type = i % 3 ? CUDA_R_32F : CUDA_C_64F;
        Sizes s = i % 2 ? tall : wide;
        Matrix shape = {.structure = TRIANGULAR, .fill = i / 2};
        gemm(type, "gemm", SINGLE, OPERATIONS[i / 2], OPERATIONS[i % 3], s);
        gemm(type, "gemmStridedBatched", STRIDED, OPERATIONS[i % 2], OPERATIONS[i / 2], many);
        half_routines(type, i % 2, i / 2, s);
        trsm(type, SINGLE, i % 2, shape, OPERATIONS[i % 3], s);
        trmm(type, i % 2, shape, OPERATIONS[i % 3], s);
        geam(type, OPERATIONS[i % 3], OPERATIONS[i / 2], s);
    }
    large_gemv(CUDA_R_32F, CUBLAS_OP_N);
    large_gemv(CUDA_R_64F, CUBLAS_OP_T);
    large_vectors(CUDA_R_64F, 1);
    large_vectors(CUDA_R_64F, -2);
    long_batch();
    large_mixed_products();
}
