#include "handle.h"

static rocblas_status symm(Handle *handle, int side, Structure structure, int fill, const void *alpha, const void *a,
                           int lda, Matrix b, const void *beta, Matrix c) {
    int64_t order = is_left(side) ? c.rows : c.columns;
    Matrix square = half(general(c.type, a, lda, order, order), structure, fill);
    return product(handle, c.type, alpha, is_left(side) ? square : b, is_left(side) ? b : square, beta, c, SINGLE);
}

/* c = alpha a b' + beta c, and in a rank-2k update the mirror image of that product too. */
static rocblas_status update(Handle *handle, Number alpha, Matrix a, Matrix b, Number beta, Matrix c, bool twice) {
    bool hermitian = c.structure == HERMITIAN;
    stand_in_require(a.conjugated == (hermitian && a.transposed), "the operation must suit the result's symmetry");
    Matrix (*flip)(Matrix) = hermitian ? adjoint : transposed;
    multiply_there(stream_of(handle), alpha, a, flip(b), beta, c);
    if (twice) multiply_there(stream_of(handle), hermitian ? conj(alpha) : alpha, b, flip(a), 1, c);
    return done(handle);
}

static rocblas_status trsm(Handle *handle, int side, const void *alpha, Matrix a, Matrix b, Batch batch) {
    hipStream_t stream = stream_of(handle);
    Number scale = factor(handle, b.type, alpha);
    check_batch(batch);
    for (int i = 0; i < batch.count; i++) {
        Matrix own = scale == 0 ? a : readable(stream, batch.by_pointers ? listed(stream, a, i) : a);
        Matrix x = writable(stream, batch.by_pointers ? listed(stream, b, i) : b);
        is_left(side) ? substitute(own, scale, x) : substitute(transposed(own), scale, transposed(x));
    }
    return done(handle);
}

static void check_in_place(Matrix in, Matrix out) {
    stand_in_require(in.data != out.data || (in.step == out.step && !in.transposed), "in place, layouts must match");
}

static rocblas_status trmm(Handle *handle, int side, const void *alpha, Matrix a, Matrix b, Matrix c) {
    check_in_place(b, c);
    multiply_there(stream_of(handle), factor(handle, c.type, alpha), is_left(side) ? a : b, is_left(side) ? b : a, 0,
                   c);
    return done(handle);
}

static rocblas_status geam(Handle *handle, Number alpha, Matrix a, Number beta, Matrix b, Matrix c) {
    check_in_place(a, c);
    check_in_place(b, c);
    if (alpha != 0) a = readable(stream_of(handle), a);
    if (beta != 0) b = readable(stream_of(handle), b);
    c = writable(stream_of(handle), c);
    for (int j = 0; j < c.columns; j++) {
        for (int i = 0; i < c.rows; i++) {
            put(&c, i, j, (alpha == 0 ? 0 : alpha * get(&a, i, j)) + (beta == 0 ? 0 : beta * get(&b, i, j)));
        }
    }
    return done(handle);
}

static rocblas_status dgmm(Handle *handle, int side, Matrix a, const void *data, int incx, Matrix c) {
    Matrix x = readable(stream_of(handle), vector(a.type, data, incx, is_left(side) ? a.rows : a.columns));
    a = readable(stream_of(handle), a);
    c = writable(stream_of(handle), c);
    for (int j = 0; j < c.columns; j++) {
        for (int i = 0; i < c.rows; i++) put(&c, i, j, get(&a, i, j) * get(&x, is_left(side) ? i : j, 0));
    }
    return done(handle);
}

#define LEFT(type) operand(type, a, lda, operation_a, m, k)
#define RIGHT(type) operand(type, b, ldb, operation_b, k, n)
#define B(type) general(type, b, ldb, m, n)
#define C(type) general(type, c, ldc, m, n)
#define TRIANGLE(type) \
    triangle(general(type, a, lda, is_left(side) ? m : n, is_left(side) ? m : n), fill, operation, diagonal)
#define GEMM_SIZES void *handle, int operation_a, int operation_b, int m, int n, int k
#define TRIANGLE_SIZES void *handle, int side, int fill, int operation, int diagonal, int m, int n

#define COMMON(p, T, type, R, real)                                                                                     \
    int rocblas_##p##gemm(GEMM_SIZES, const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c,    \
                          int ldc) {                                                                                    \
        return product(handle, type, alpha, LEFT(type), RIGHT(type), beta, C(type), SINGLE);                            \
    }                                                                                                                   \
    int rocblas_##p##gemm_batched(GEMM_SIZES, const T *alpha, const T *const *a, int lda, const T *const *b, int ldb,   \
                                  const T *beta, T *const *c, int ldc, int count) {                                     \
        return product(handle, type, alpha, LEFT(type), RIGHT(type), beta, C(type), (Batch){count, true});              \
    }                                                                                                                   \
    int rocblas_##p##gemm_strided_batched(GEMM_SIZES, const T *alpha, const T *a, int lda, int64_t stride_a,            \
                                          const T *b, int ldb, int64_t stride_b, const T *beta, T *c, int ldc,          \
                                          int64_t stride_c, int count) {                                                \
        Batch batch = {count, false, stride_a, stride_b, stride_c};                                                     \
        return product(handle, type, alpha, LEFT(type), RIGHT(type), beta, C(type), batch);                             \
    }                                                                                                                   \
    int rocblas_##p##trsm(TRIANGLE_SIZES, const T *alpha, const T *a, int lda, T *b, int ldb) {                         \
        return trsm(handle, side, alpha, TRIANGLE(type), B(type), SINGLE);                                              \
    }                                                                                                                   \
    int rocblas_##p##trsm_batched(TRIANGLE_SIZES, const T *alpha, const T *const *a, int lda, T *const *b, int ldb,     \
                                  int count) {                                                                          \
        return trsm(handle, side, alpha, TRIANGLE(type), B(type), (Batch){count, true});                                \
    }                                                                                                                   \
    int rocblas_##p##trmm(TRIANGLE_SIZES, const T *alpha, const T *a, int lda, const T *b, int ldb, T *c, int ldc) {    \
        return trmm(handle, side, alpha, TRIANGLE(type), B(type), C(type));                                             \
    }                                                                                                                   \
    int rocblas_##p##geam(void *handle, int operation_a, int operation_b, int m, int n, const T *alpha, const T *a,     \
                          int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {                                 \
        return geam(handle, factor(handle, type, alpha), operand(type, a, lda, operation_a, m, n),                      \
                    factor(handle, type, beta), operand(type, b, ldb, operation_b, m, n), C(type));                     \
    }                                                                                                                   \
    int rocblas_##p##dgmm(void *handle, int side, int m, int n, const T *a, int lda, const T *x, int incx, T *c,        \
                          int ldc) {                                                                                    \
        return dgmm(handle, side, general(type, a, lda, m, n), x, incx, C(type));                                       \
    }
FOR_ALL(COMMON)

#define SYMM(p, T, type, R, real, name, structure)                                                           \
    int rocblas_##p##name(void *handle, int side, int fill, int m, int n, const T *alpha, const T *a, int lda, \
                          const T *b, int ldb, const T *beta, T *c, int ldc) {                                 \
        return symm(handle, side, structure, fill, alpha, a, lda, B(type), beta, C(type));                     \
    }
FOR_ALL(SYMM, symm, SYMMETRIC)
FOR_COMPLEX(SYMM, hemm, HERMITIAN)

#define TALL(type, name) operand(type, name, ld##name, operation, n, k)
#define UPDATED(type, structure) half(general(type, c, ldc, n, n), structure, fill)

#define UPDATE_BY_TWO(p, T, type, Factor, factors, name, structure, twice)                                          \
    int rocblas_##p##name(void *handle, int fill, int operation, int n, int k, const T *alpha, const T *a, int lda, \
                          const T *b, int ldb, const Factor *beta, T *c, int ldc) {                                 \
        return update(handle, factor(handle, type, alpha), TALL(type, a), TALL(type, b),                            \
                      factor(handle, factors, beta), UPDATED(type, structure), twice);                              \
    }

#define RANK_UPDATES(p, T, type, Factor, factors, stem, structure)                                                  \
    UPDATE_BY_TWO(p, T, type, Factor, factors, stem##2k, structure, true)                                           \
    UPDATE_BY_TWO(p, T, type, Factor, factors, stem##kx, structure, false)                                          \
    int rocblas_##p##stem##k(void *handle, int fill, int operation, int n, int k, const Factor *alpha, const T *a,  \
                             int lda, const Factor *beta, T *c, int ldc) {                                          \
        return update(handle, factor(handle, factors, alpha), TALL(type, a), TALL(type, a),                         \
                      factor(handle, factors, beta), UPDATED(type, structure), false);                              \
    }
FOR_REAL(RANK_UPDATES, syr, SYMMETRIC)
RANK_UPDATES(c, rocblas_float_complex, C32, rocblas_float_complex, C32, syr, SYMMETRIC)
RANK_UPDATES(z, rocblas_double_complex, C64, rocblas_double_complex, C64, syr, SYMMETRIC)
FOR_COMPLEX(RANK_UPDATES, her, HERMITIAN)

static Type type_of(rocblas_datatype type) {
    switch (type) {
    case rocblas_datatype_f16_r: return F16;
    case rocblas_datatype_bf16_r: return BF16;
    case rocblas_datatype_i8_r: return I8;
    case rocblas_datatype_i32_r: return I32;
    default: stand_in_require(type == rocblas_datatype_f32_r, "a type must be valid"); return F32;
    }
}

static rocblas_status gemm_ex(Handle *handle, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c,
                              Matrix d,
                              Type computed, Batch batch) {
    bool halves = a.type == F16 || a.type == BF16;
    bool known = computed == F32 ? halves && (d.type == a.type || d.type == F32)
                                 : d.type == computed && a.type == (computed == I32 ? I8 : F16);
    stand_in_require(known && a.type == b.type && c.type == d.type, "rocBLAS must have the combination of types");
    stand_in_require(c.data == d.data && c.step == d.step, "only products in place are simulated");
    return product(handle, computed, alpha, a, b, beta, d, batch);
}

#define TYPED(name) const void *name, int type_##name, int ld##name
#define CHOICES int computed, int algorithm, int32_t solution, uint32_t flags
#define GEMM_EX(...)                                                                                              \
    stand_in_require(algorithm == rocblas_gemm_algo_standard && !solution && !flags, "no choices are simulated"); \
    return gemm_ex(handle, alpha, LEFT(type_of(type_a)), RIGHT(type_of(type_b)), beta, C(type_of(type_c)),        \
                   general(type_of(type_d), d, ldd, m, n), type_of(computed), (Batch){__VA_ARGS__})

int rocblas_gemm_ex(GEMM_SIZES, const void *alpha, TYPED(a), TYPED(b), const void *beta, TYPED(c), void *d, int type_d,
                    int ldd, CHOICES) {
    GEMM_EX(1);
}

int rocblas_gemm_batched_ex(GEMM_SIZES, const void *alpha, TYPED(a), TYPED(b), const void *beta, TYPED(c), void *d,
                            int type_d, int ldd, int count, CHOICES) {
    GEMM_EX(count, true);
}

int rocblas_gemm_strided_batched_ex(GEMM_SIZES, const void *alpha, TYPED(a), int64_t stride_a, TYPED(b),
                                    int64_t stride_b, const void *beta, TYPED(c), int64_t stride_c, void *d, int type_d,
                                    int ldd, int64_t stride_d, int count, CHOICES) {
    stand_in_require(stride_c == stride_d, "only products in place are simulated");
    GEMM_EX(count, false, stride_a, stride_b, stride_d);
}
