/* Routines on a matrix and vectors, for full, banded and packed storage. */
#include <stdio.h>

#include "call.h"

enum { M = 11, N = 7, BANDS = 2 };

/* "Chbmv" for CUDA_C_32F, HERMITIAN, BAND and "mv". */
static const char *name_for(cudaDataType type, Matrix shape, const char *action) {
    static const char *const prefixes[4][3] = {{"ge", "gb"}, {"sy", "sb", "sp"}, {"he", "hb", "hp"},
                                               {"tr", "tb", "tp"}};
    char routine[16];
    snprintf(routine, sizeof routine, "%s%s", prefixes[shape.structure][shape.storage], action);
    return named(type, routine);
}

static Matrix square(Storage storage, Structure structure, cublasFillMode_t half) {
    int upper = half == CUBLAS_FILL_MODE_UPPER;
    return (Matrix){N, N, storage, structure, half, .below = upper ? 0 : BANDS, .above = upper ? BANDS : 0};
}

static void general_product(cudaDataType type, Storage storage, cublasOperation_t op) {
    Matrix a = new_matrix(type, (Matrix){M, N, storage, .below = 3, .above = 1}), left = applied(op, a);
    Matrix x = new_vector(type, left.columns, next_increment()), y = new_vector(type, left.rows, next_increment());
    Array *alpha = next_alpha(type), *beta = next_beta(type, y);
    if (storage == BAND) {
        CALL(named(type, "gbmv"), operation(op), size(M), size(N), size(a.below), size(a.above), scalar(alpha),
             operand(a), operand(x), scalar(beta), operand(y));
    } else {
        CALL(named(type, "gemv"), operation(op), size(M), size(N), scalar(alpha), operand(a), operand(x), scalar(beta),
             operand(y));
    }
    multiply(value_of(alpha), left, x, value_of(beta), y);
    verify();
}

static void batched_product(const char *prefix, cudaDataType in, cudaDataType out, Batching batching,
                            cublasOperation_t op) {
    enum { BATCH = 3 };
    char name[32];
    snprintf(name, sizeof name, "%sgemv%sBatched", prefix, batching == STRIDED ? "Strided" : "");
    Matrix a = new_matrix(in, (Matrix){M, N, .batch = BATCH}), left = applied(op, a);
    Matrix x = new_matrix(in, (Matrix){left.columns, 1, VECTOR, .ld = next_increment(), .batch = BATCH});
    Matrix y = new_matrix(out, (Matrix){left.rows, 1, VECTOR, .ld = next_increment(), .batch = BATCH});
    cudaDataType factors = bytes_of(in) == 2 ? CUDA_R_32F : in;
    Array *alpha = next_alpha(factors), *beta = next_beta(factors, y);
    CALL_BATCH(batching, name, operation(op), size(M), size(N), scalar(alpha), operand(a), operand(x), scalar(beta),
               operand(y), members(BATCH));
    for (int i = 0; i < BATCH; i++) multiply(value_of(alpha), member(left, i), member(x, i), value_of(beta),
                                             member(y, i));
    verify();
}

static void symmetric_product(cudaDataType type, Matrix shape) {
    const char *name = name_for(type, shape, "mv");
    if (!exists(name)) return;
    Matrix a = new_matrix(type, shape), x = new_vector(type, N, next_increment());
    Matrix y = new_vector(type, N, next_increment());
    Array *alpha = next_alpha(type), *beta = next_beta(type, y);
    if (shape.storage == BAND) {
        CALL(name, fill(a.fill), size(N), size(BANDS), scalar(alpha), operand(a), operand(x), scalar(beta), operand(y));
    } else {
        CALL(name, fill(a.fill), size(N), scalar(alpha), operand(a), operand(x), scalar(beta), operand(y));
    }
    multiply(value_of(alpha), a, x, value_of(beta), y);
    verify();
}

static void triangular(cudaDataType type, Matrix shape, cublasOperation_t op, bool solving) {
    const char *name = name_for(type, shape, solving ? "sv" : "mv");
    Matrix a = new_matrix(type, shape), x = new_vector(type, N, next_increment());
    if (shape.storage == BAND) {
        CALL(name, fill(a.fill), operation(op), diagonal(a.diagonal), size(N), size(BANDS), operand(a), operand(x));
    } else {
        CALL(name, fill(a.fill), operation(op), diagonal(a.diagonal), size(N), operand(a), operand(x));
    }
    if (solving) {
        solve(applied(op, a), x);
    } else {
        multiply(1, applied(op, a), x, 0, x);
    }
    verify();
}

static void general_update(cudaDataType type, const char *routine, cublasOperation_t op) {
    Matrix a = new_general(type, M, N), x = new_vector(type, M, next_increment());
    Matrix y = new_vector(type, N, next_increment());
    Array *alpha = next_alpha(type);
    CALL(named(type, routine), size(M), size(N), scalar(alpha), operand(x), operand(y), operand(a));
    multiply(value_of(alpha), x, applied(op, y), 1, a);
    verify();
}

static void symmetric_update(cudaDataType type, Matrix shape, int rank) {
    const char *name = name_for(type, shape, rank == 1 ? "r" : "r2");
    if (!exists(name)) return;
    bool hermitian = shape.structure == HERMITIAN;
    cublasOperation_t op = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
    Matrix a = new_matrix(type, shape), x = new_vector(type, N, next_increment());
    Matrix y = new_vector(type, N, next_increment());
    Array *alpha = next_alpha(hermitian && rank == 1 ? real_of(type) : type);
    if (rank == 1) {
        CALL(name, fill(a.fill), size(N), scalar(alpha), operand(x), operand(a));
        multiply(value_of(alpha), x, applied(op, x), 1, a);
    } else {
        CALL(name, fill(a.fill), size(N), scalar(alpha), operand(x), operand(y), operand(a));
        multiply(value_of(alpha), x, applied(op, y), 1, a);
        multiply(hermitian ? conj(value_of(alpha)) : value_of(alpha), y, applied(op, x), 1, a);
    }
    verify();
}

static void pack_and_unpack(cudaDataType type, cublasFillMode_t half) {
    Matrix full = new_matrix(type, square(FULL, SYMMETRIC, half));
    Matrix packed = new_matrix(type, square(PACKED, SYMMETRIC, half));
    CALL(named(type, "trttp"), fill(half), size(N), operand(full), operand(packed));
    assign(packed, 1, full);
    verify();

    full = new_matrix(type, square(FULL, SYMMETRIC, half));
    packed = new_matrix(type, square(PACKED, SYMMETRIC, half));
    CALL(named(type, "tpttr"), fill(half), size(N), operand(packed), operand(full));
    assign(full, 1, packed);
    verify();
}

/* Without columns there is nothing to do: y is not even scaled. */
static void empty_product(cudaDataType type) {
    Matrix a = new_general(type, M, 0), x = new_vector(type, 0, 1), y = new_vector(type, M, 1);
    CALL(named(type, "gemv"), operation(CUBLAS_OP_N), size(M), size(0), scalar(new_factor(type, 1)), operand(a),
         operand(x), scalar(new_factor(type, 2)), operand(y));
    verify();
}

static void square_routines(cudaDataType type, Storage storage, cublasFillMode_t half) {
    for (Structure structure = SYMMETRIC; structure <= HERMITIAN; structure++) {
        for (int turn = 0; turn < 3; turn++) {
            symmetric_product(type, square(storage, structure, half));
            symmetric_update(type, square(storage, structure, half), 1);
            symmetric_update(type, square(storage, structure, half), 2);
        }
    }
    Matrix shape = square(storage, TRIANGULAR, half);
    for (shape.diagonal = 0; shape.diagonal < 2; shape.diagonal++) {
        for (int i = 0; i < COUNT(OPERATIONS); i++) {
            triangular(type, shape, OPERATIONS[i], false);
            triangular(type, shape, OPERATIONS[i], true);
        }
    }
}

static void batched_products(Batching batching, cublasOperation_t op) {
    for (int i = 0; i < COUNT(PRECISIONS); i++) {
        batched_product(named(PRECISIONS[i], ""), PRECISIONS[i], PRECISIONS[i], batching, op);
    }
    batched_product("HSH", CUDA_R_16F, CUDA_R_16F, batching, op);
    batched_product("HSS", CUDA_R_16F, CUDA_R_32F, batching, op);
    batched_product("TST", CUDA_R_16BF, CUDA_R_16BF, batching, op);
    batched_product("TSS", CUDA_R_16BF, CUDA_R_32F, batching, op);
}

void test_level2(void) {
    for (int p = 0; p < COUNT(PRECISIONS); p++) {
        cudaDataType type = PRECISIONS[p];
        for (int turn = 0; turn < 6; turn++) {
            general_product(type, FULL, OPERATIONS[turn / 2]);
            general_product(type, BAND, OPERATIONS[turn / 2]);
            general_update(type, is_complex(type) ? "geru" : "ger", CUBLAS_OP_T);
            if (is_complex(type)) general_update(type, "gerc", CUBLAS_OP_C);
        }
        empty_product(type);
        for (cublasFillMode_t half = 0; half < 2; half++) {
            for (Storage storage = FULL; storage <= PACKED; storage++) square_routines(type, storage, half);
            if (form == NARROW) pack_and_unpack(type, half);
        }
    }
    for (int i = 0; i < COUNT(OPERATIONS) && form != LEGACY; i++) {
        batched_products(POINTERS, OPERATIONS[i]);
        batched_products(STRIDED, OPERATIONS[i]);
    }
}
