/* rocSOLVER's batched factorisations, which take a handle of rocBLAS. */
#include "matrix.h"
#include "rocsolver.binding.h"

static void swap_rows(Matrix m, int64_t first, int64_t second) {
    for (int j = 0; j < m.columns; j++) {
        Number kept = get(&m, first, j);
        put(&m, first, j, get(&m, second, j));
        put(&m, second, j, kept);
    }
}

/* The number of the first zero on the diagonal, or 0. */
static int singularity_of(Matrix a) {
    for (int i = 0; i < a.columns; i++) {
        if (get(&a, i, i) == 0) return i + 1;
    }
    return 0;
}

static Matrix factor_of(Matrix a, bool upper) {
    a.rows = a.columns;
    a.structure = TRIANGULAR;
    a.upper = upper;
    a.unit = !upper;
    return a;
}

static void factorise(Matrix a, int *pivots) {
    stand_in_require(a.rows == a.columns, "only square matrices are simulated");
    for (int k = 0; k < a.rows; k++) {
        int pivot = k;
        for (int i = k; i < a.rows && pivots; i++) pivot = cabs(get(&a, i, k)) > cabs(get(&a, pivot, k)) ? i : pivot;
        if (pivots) pivots[k] = pivot + 1;
        swap_rows(a, k, pivot);
        for (int i = k + 1; i < a.rows && get(&a, k, k) != 0; i++) {
            put(&a, i, k, get(&a, i, k) / get(&a, k, k));
            for (int j = k + 1; j < a.rows; j++) put(&a, i, j, get(&a, i, j) - get(&a, i, k) * get(&a, k, j));
        }
    }
}

static void solve(int operation, Matrix factors, const int *pivots, Matrix b) {
    bool plain = !applied(operation, factors).transposed;
    for (int i = 0; i < b.rows && plain; i++) swap_rows(b, i, pivots[i] - 1);
    substitute(applied(operation, factor_of(factors, !plain)), 1, b);
    substitute(applied(operation, factor_of(factors, plain)), 1, b);
    for (int i = b.rows - 1; i >= 0 && !plain; i--) swap_rows(b, i, pivots[i] - 1);
}

/* Applies the adjoint of the reflector in column k of a to the columns of b from the first on. */
static void reflect(Matrix a, int k, Number tau, Matrix b, int first) {
    for (int j = first; j < b.columns; j++) {
        Number sum = get(&b, k, j);
        for (int i = k + 1; i < a.rows; i++) sum += conj(get(&a, i, k)) * get(&b, i, j);
        for (int i = k; i < a.rows; i++) put(&b, i, j, get(&b, i, j) - conj(tau) * (i == k ? 1 : get(&a, i, k)) * sum);
    }
}

/* Makes column k the vector of a reflector, applies that to the later columns, and returns its factor. */
static Number eliminate(Matrix a, int k) {
    double tail = 0;
    for (int i = k + 1; i < a.rows; i++) tail = hypot(tail, cabs(get(&a, i, k)));
    Number head = get(&a, k, k);
    if (tail == 0 && cimag(head) == 0) return 0;
    double length = -copysign(hypot(tail, cabs(head)), creal(head));
    for (int i = k + 1; i < a.rows; i++) put(&a, i, k, get(&a, i, k) / (head - length));
    put(&a, k, k, length);
    reflect(a, k, 1 - head / length, a, k + 1);
    return 1 - head / length;
}

static Matrix member(Handle *handle, Matrix batch, int index) {
    return writable(stream_of(handle), listed(stream_of(handle), batch, index));
}

static int *integers(Handle *handle, const int *device, int64_t count) {
    return stand_in_write(stream_of(handle), (int *)device, count * sizeof(int));
}

static rocblas_status done(Handle *handle) {
    stand_in_finish(stream_of(handle));
    return 0;
}

static rocblas_status getrf(Handle *handle, Matrix batch, int *pivots, int64_t stride, int *info, int count) {
    for (int i = 0; i < count; i++) {
        Matrix a = member(handle, batch, i);
        factorise(a, pivots ? integers(handle, pivots + i * stride, a.rows) : NULL);
        *integers(handle, info + i, 1) = singularity_of(a);
    }
    return done(handle);
}

static rocblas_status getrs(Handle *handle, int operation, Matrix a, const int *pivots, int64_t stride, Matrix b,
                            int count) {
    for (int i = 0; i < count; i++) {
        solve(operation, member(handle, a, i), integers(handle, pivots + i * stride, a.rows), member(handle, b, i));
    }
    return done(handle);
}

static rocblas_status getri(Handle *handle, Matrix batch, const int *pivots, int64_t stride, int *info, int count) {
    enum { NO_OPERATION = 111 };
    int64_t n = batch.rows;
    for (int index = 0; index < count; index++) {
        Matrix a = member(handle, batch, index);
        *integers(handle, info + index, 1) = singularity_of(a);
        Number *factors = elements_of(a);
        for (int64_t i = 0; i < n * n; i++) put(&a, i % n, i / n, i % n == i / n);
        solve(NO_OPERATION, general(C64, factors, n, n, n), integers(handle, pivots + index * stride, n), a);
        free(factors);
    }
    return done(handle);
}

static rocblas_status geqrf(Handle *handle, Matrix batch, void *taus, int64_t stride, int count) {
    Matrix all_taus = vector(batch.type, taus, 1, batch.rows < batch.columns ? batch.rows : batch.columns);
    for (int i = 0; i < count; i++) {
        Matrix a = member(handle, batch, i), tau = writable(stream_of(handle), strided(all_taus, stride, i));
        for (int k = 0; k < tau.rows; k++) put(&tau, k, 0, eliminate(a, k));
    }
    return done(handle);
}

static rocblas_status gels(Handle *handle, Matrix matrices, Matrix sides, int *info, int count) {
    stand_in_require(!matrices.transposed && matrices.rows >= matrices.columns, "only tall systems are simulated");
    for (int i = 0; i < count; i++) {
        Matrix a = member(handle, matrices, i), b = member(handle, sides, i);
        for (int k = 0; k < a.columns; k++) reflect(a, k, eliminate(a, k), b, 0);
        *integers(handle, info + i, 1) = singularity_of(a);
        b.rows = a.columns;
        substitute(factor_of(a, true), 1, b);
    }
    return done(handle);
}

#define ROUTINES(p, T, type, R, real)                                                                                  \
    int rocsolver_##p##getrf_batched(void *handle, int m, int n, T *const *a, int lda, int *pivots, int64_t stride,    \
                                     int *info, int count) {                                                           \
        stand_in_require(pivots != NULL, "there must be room for pivots");                                             \
        return getrf(handle, general(type, a, lda, m, n), pivots, stride, info, count);                                \
    }                                                                                                                  \
    int rocsolver_##p##getrf_npvt_batched(void *handle, int m, int n, T *const *a, int lda, int *info, int count) {    \
        return getrf(handle, general(type, a, lda, m, n), NULL, 0, info, count);                                       \
    }                                                                                                                  \
    int rocsolver_##p##getrs_batched(void *handle, int operation, int n, int sides, T *const *a, int lda,              \
                                     const int *pivots, int64_t stride, T *const *b, int ldb, int count) {             \
        return getrs(handle, operation, general(type, a, lda, n, n), pivots, stride, general(type, b, ldb, n, sides),  \
                     count);                                                                                           \
    }                                                                                                                  \
    int rocsolver_##p##getri_batched(void *handle, int n, T *const *a, int lda, int *pivots, int64_t stride,           \
                                     int *info, int count) {                                                           \
        return getri(handle, general(type, a, lda, n, n), pivots, stride, info, count);                                \
    }                                                                                                                  \
    int rocsolver_##p##geqrf_batched(void *handle, int m, int n, T *const *a, int lda, T *taus, int64_t stride,        \
                                     int count) {                                                                      \
        return geqrf(handle, general(type, a, lda, m, n), taus, stride, count);                                        \
    }                                                                                                                  \
    int rocsolver_##p##gels_batched(void *handle, int operation, int m, int n, int sides, T *const *a, int lda,        \
                                    T *const *b, int ldb, int *info, int count) {                                      \
        return gels(handle, applied(operation, general(type, a, lda, m, n)), general(type, b, ldb, m, sides), info,    \
                    count);                                                                                            \
    }
FOR_ALL(ROUTINES)
