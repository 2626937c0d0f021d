#include "handle.h"

/* y = alpha a x + beta y */
static rocblas_status apply(Handle *handle, Type factors, const void *alpha, Matrix a, const void *x, int incx,
                            const void *beta, Type out, void *y, int incy, Batch batch) {
    return product(handle, factors, alpha, a, vector(a.type, x, incx, a.columns), beta, vector(out, y, incy, a.rows),
                   batch);
}

static rocblas_status triangular(Handle *handle, Matrix a, void *data, int incx, bool solving) {
    a = readable(stream_of(handle), a);
    Matrix x = writable(stream_of(handle), vector(a.type, data, incx, a.rows));
    solving ? substitute(a, 1, x) : multiply(1, a, x, 0, x);
    return done(handle);
}

/* a += alpha x y', where the second factor is an adjoint if the result is to be Hermitian. */
static void update(Handle *handle, Number alpha, const void *x, int incx, const void *y, int incy, bool conjugate,
                   Matrix a) {
    Matrix row = (conjugate ? adjoint : transposed)(vector(a.type, y, incy, a.columns));
    multiply_there(stream_of(handle), alpha, vector(a.type, x, incx, a.rows), row, 1, a);
}

static rocblas_status update_twice(Handle *handle, Number alpha, const void *x, int incx, const void *y, int incy,
                                   Matrix a) {
    bool hermitian = a.structure == HERMITIAN;
    update(handle, alpha, x, incx, y, incy, hermitian, a);
    update(handle, hermitian ? conj(alpha) : alpha, y, incy, x, incx, hermitian, a);
    return done(handle);
}

/* The storages of a square matrix differ in their parameters. */
#define WIDTH_FULL
#define WIDTH_PACKED
#define WIDTH_BAND int k,
#define STEP_FULL , int lda
#define STEP_BAND , int lda
#define STEP_PACKED
#define SQUARE_FULL(type) general(type, a, lda, n, n)
#define SQUARE_BAND(type) ((Matrix){type, a, n, n, lda, BAND, .below = k, .above = k})
#define SQUARE_PACKED(type) ((Matrix){type, a, n, n, 0, PACKED})

#define BATCHED_GEMV(p, In, in, Out, out, Factor, factors)                                                             \
    int rocblas_##p##gemv_batched(void *handle, int operation, int m, int n, const Factor *alpha, const In *const *a,  \
                                  int lda, const In *const *x, int incx, const Factor *beta, Out *const *y, int incy,  \
                                  int count) {                                                                         \
        return apply(handle, factors, alpha, applied(operation, general(in, a, lda, m, n)), x, incx, beta, out,        \
                     (void *)y, incy, (Batch){count, true});                                                           \
    }                                                                                                                  \
    int rocblas_##p##gemv_strided_batched(void *handle, int operation, int m, int n, const Factor *alpha, const In *a, \
                                          int lda, int64_t stride_a, const In *x, int incx, int64_t stride_x,          \
                                          const Factor *beta, Out *y, int incy, int64_t stride_y, int count) {         \
        return apply(handle, factors, alpha, applied(operation, general(in, a, lda, m, n)), x, incx, beta, out, y,     \
                     incy, (Batch){count, false, stride_a, stride_x, stride_y});                                       \
    }
BATCHED_GEMV(hsh, rocblas_half, F16, rocblas_half, F16, float, F32)
BATCHED_GEMV(hss, rocblas_half, F16, float, F32, float, F32)
BATCHED_GEMV(tst, rocblas_bfloat16, BF16, rocblas_bfloat16, BF16, float, F32)
BATCHED_GEMV(tss, rocblas_bfloat16, BF16, float, F32, float, F32)

#define GENERAL_PRODUCTS(p, T, type, R, real)                                                                         \
    BATCHED_GEMV(p, T, type, T, type, T, type)                                                                        \
    int rocblas_##p##gemv(void *handle, int operation, int m, int n, const T *alpha, const T *a, int lda, const T *x, \
                          int incx, const T *beta, T *y, int incy) {                                                  \
        Matrix matrix = general(type, a, lda, m, n);                                                                  \
        return apply(handle, type, alpha, applied(operation, matrix), x, incx, beta, type, y, incy, SINGLE);          \
    }                                                                                                                 \
    int rocblas_##p##gbmv(void *handle, int operation, int m, int n, int below, int above, const T *alpha,            \
                          const T *a, int lda, const T *x, int incx, const T *beta, T *y, int incy) {                 \
        Matrix band = {type, a, m, n, lda, BAND, .below = below, .above = above};                                     \
        return apply(handle, type, alpha, applied(operation, band), x, incx, beta, type, y, incy, SINGLE);            \
    }
FOR_ALL(GENERAL_PRODUCTS)

#define SYMMETRIC_PRODUCT(p, T, type, R, real, name, storage, structure)                                            \
    int rocblas_##p##name(void *handle, int fill, int n, WIDTH_##storage const T *alpha, const T *a STEP_##storage, \
                          const T *x, int incx, const T *beta, T *y, int incy) {                                    \
        Matrix matrix = half(SQUARE_##storage(type), structure, fill);                                              \
        return apply(handle, type, alpha, matrix, x, incx, beta, type, y, incy, SINGLE);                            \
    }
FOR_ALL(SYMMETRIC_PRODUCT, symv, FULL, SYMMETRIC)
FOR_REAL(SYMMETRIC_PRODUCT, sbmv, BAND, SYMMETRIC)
FOR_REAL(SYMMETRIC_PRODUCT, spmv, PACKED, SYMMETRIC)
FOR_COMPLEX(SYMMETRIC_PRODUCT, hemv, FULL, HERMITIAN)
FOR_COMPLEX(SYMMETRIC_PRODUCT, hbmv, BAND, HERMITIAN)
FOR_COMPLEX(SYMMETRIC_PRODUCT, hpmv, PACKED, HERMITIAN)

#define TRIANGULAR_ROUTINE(p, T, type, R, real, name, storage, solving)                                           \
    int rocblas_##p##name(void *handle, int fill, int operation, int diagonal, int n,                             \
                          WIDTH_##storage const T *a STEP_##storage, T *x, int incx) {                            \
        return triangular(handle, triangle(SQUARE_##storage(type), fill, operation, diagonal), x, incx, solving); \
    }
FOR_ALL(TRIANGULAR_ROUTINE, trmv, FULL, false)
FOR_ALL(TRIANGULAR_ROUTINE, tbmv, BAND, false)
FOR_ALL(TRIANGULAR_ROUTINE, tpmv, PACKED, false)
FOR_ALL(TRIANGULAR_ROUTINE, trsv, FULL, true)
FOR_ALL(TRIANGULAR_ROUTINE, tbsv, BAND, true)
FOR_ALL(TRIANGULAR_ROUTINE, tpsv, PACKED, true)

#define GENERAL_UPDATE(p, T, type, R, real, name, conjugate)                                                      \
    int rocblas_##p##name(void *handle, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, \
                          T *a, int lda) {                                                                        \
        update(handle, factor(handle, type, alpha), x, incx, y, incy, conjugate, general(type, a, lda, m, n));    \
        return done(handle);                                                                                      \
    }
FOR_REAL(GENERAL_UPDATE, ger, false)
FOR_COMPLEX(GENERAL_UPDATE, geru, false)
FOR_COMPLEX(GENERAL_UPDATE, gerc, true)

#define SYMMETRIC_UPDATES(p, T, type, Factor, factors, name, storage, structure)                                        \
    int rocblas_##p##name(void *handle, int fill, int n, const Factor *alpha, const T *x, int incx,                     \
                          T *a STEP_##storage) {                                                                        \
        Matrix matrix = half(SQUARE_##storage(type), structure, fill);                                                  \
        update(handle, factor(handle, factors, alpha), x, incx, x, incx, structure == HERMITIAN, matrix);               \
        return done(handle);                                                                                            \
    }                                                                                                                   \
    int rocblas_##p##name##2(void *handle, int fill, int n, const T *alpha, const T *x, int incx, const T *y, int incy, \
                             T *a STEP_##storage) {                                                                     \
        Matrix matrix = half(SQUARE_##storage(type), structure, fill);                                                  \
        return update_twice(handle, factor(handle, type, alpha), x, incx, y, incy, matrix);                             \
    }
FOR_REAL(SYMMETRIC_UPDATES, syr, FULL, SYMMETRIC)
FOR_REAL(SYMMETRIC_UPDATES, spr, PACKED, SYMMETRIC)
SYMMETRIC_UPDATES(c, rocblas_float_complex, C32, rocblas_float_complex, C32, syr, FULL, SYMMETRIC)
SYMMETRIC_UPDATES(z, rocblas_double_complex, C64, rocblas_double_complex, C64, syr, FULL, SYMMETRIC)
FOR_COMPLEX(SYMMETRIC_UPDATES, her, FULL, HERMITIAN)
FOR_COMPLEX(SYMMETRIC_UPDATES, hpr, PACKED, HERMITIAN)
