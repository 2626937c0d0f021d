#include "handle.h"

static rocblas_status axpy(Handle *handle, Number alpha, Matrix x, Matrix y) {
    if (alpha != 0) {
        x = readable(stream_of(handle), x);
        y = writable(stream_of(handle), y);
        for (int i = 0; i < x.rows; i++) put(&y, i, 0, alpha * get(&x, i, 0) + get(&y, i, 0));
    }
    return done(handle);
}

static rocblas_status scal(Handle *handle, Number alpha, Matrix x) {
    x = writable(stream_of(handle), x);
    for (int i = 0; i < x.rows && x.step > 0; i++) put(&x, i, 0, alpha * get(&x, i, 0));
    return done(handle);
}

static rocblas_status copy(Handle *handle, Matrix x, Matrix y, bool swapping) {
    x = (swapping ? writable : readable)(stream_of(handle), x);
    y = writable(stream_of(handle), y);
    for (int i = 0; i < x.rows; i++) {
        Number old_y = get(&y, i, 0);
        put(&y, i, 0, get(&x, i, 0));
        if (swapping) put(&x, i, 0, old_y);
    }
    return done(handle);
}

static rocblas_status dot(Handle *handle, Matrix row, Matrix y, void *result) {
    Matrix sum = general(y.type, results(handle, y.type, result, 1), 1, 1, 1);
    multiply(1, readable(stream_of(handle), row), readable(stream_of(handle), y), 0, sum);
    return done(handle);
}

static double taxicab(Number value) { return fabs(creal(value)) + fabs(cimag(value)); }

static rocblas_status norm(Handle *handle, Matrix x, bool euclidean, Type real, void *result) {
    double sum = 0;
    x = readable(stream_of(handle), x);
    for (int i = 0; i < x.rows && x.step > 0; i++) {
        sum = euclidean ? hypot(sum, cabs(get(&x, i, 0))) : sum + taxicab(get(&x, i, 0));
    }
    store(real, results(handle, real, result, 1), sum);
    return done(handle);
}

/* The sign is 1 for the greatest element, and -1 for the least. */
static rocblas_status extreme(Handle *handle, Matrix x, int sign, rocblas_int *result) {
    int best = 0;
    x = readable(stream_of(handle), x);
    for (int i = 1; i < x.rows; i++) {
        if (sign * taxicab(get(&x, i, 0)) > sign * taxicab(get(&x, best, 0))) best = i;
    }
    store(I32, results(handle, I32, result, 1), x.rows > 0 && x.step > 0 ? best + 1 : 0);
    return done(handle);
}

/* (x, y) becomes (xx x + xy y, yx x + yy y). */
static rocblas_status transform(Handle *handle, Matrix x, Matrix y, Number xx, Number yx, Number xy, Number yy) {
    x = writable(stream_of(handle), x);
    y = writable(stream_of(handle), y);
    for (int i = 0; i < x.rows; i++) {
        Number old_x = get(&x, i, 0), old_y = get(&y, i, 0);
        put(&x, i, 0, xx * old_x + xy * old_y);
        put(&y, i, 0, yx * old_x + yy * old_y);
    }
    return done(handle);
}

static rocblas_status rot(Handle *handle, Matrix x, Matrix y, Number cosine, Number sine) {
    return transform(handle, x, y, cosine, -conj(sine), sine, cosine);
}

static rocblas_status rotm(Handle *handle, Matrix x, Matrix y, const void *parameters) {
    Matrix p = vector(x.type, scalars(handle, x.type, parameters, 5), 1, 5);
    double flag = creal(get(&p, 0, 0));
    if (flag == -2) return done(handle);
    return transform(handle, x, y, flag == 0 ? 1 : get(&p, 1, 0), flag == 1 ? -1 : get(&p, 2, 0),
                     flag == 1 ? 1 : get(&p, 3, 0), flag == 0 ? 1 : get(&p, 4, 0));
}

static rocblas_status rotg(Handle *handle, Type type, Type real, void *a, void *b, void *cosine, void *sine) {
    a = results(handle, type, a, 1);
    b = results(handle, type, b, 1);
    Number x = load(type, a), y = load(type, b);
    stand_in_require(x != 0 && y != 0, "only points off the axes are simulated");
    bool x_leads = type != real || cabs(x) > cabs(y);
    Number length = (x_leads ? x / cabs(x) : y / cabs(y)) * hypot(cabs(x), cabs(y));
    store(type, a, length);
    if (type == real) store(type, b, x_leads ? y / length : length / x);
    store(real, results(handle, real, cosine, 1), x / length);
    store(type, results(handle, type, sine, 1), conj(y / length));
    return done(handle);
}

static rocblas_status rotmg(Handle *handle, Type type, void *d1, void *d2, void *x1, const void *y1, void *parameters) {
    d1 = results(handle, type, d1, 1);
    d2 = results(handle, type, d2, 1);
    x1 = results(handle, type, x1, 1);
    Matrix p = vector(type, results(handle, type, parameters, 5), 1, 5);
    double wx = creal(load(type, d1)), wy = creal(load(type, d2));
    double x = creal(load(type, x1)), y = creal(factor(handle, type, y1));
    stand_in_require(wx > 0 && wy > 0 && x != 0 && y != 0,
                     "only positive weights and points off the axes are simulated");
    double ratio = wy * y * y / (wx * x * x);
    bool x_leads = ratio < 1;
    double growth = 1 + (x_leads ? ratio : 1 / ratio);
    put(&p, 0, 0, !x_leads);
    put(&p, x_leads ? 2 : 1, 0, x_leads ? -y / x : wx * x / (wy * y));
    put(&p, x_leads ? 3 : 4, 0, x_leads ? wy * y / (wx * x) : x / y);
    store(type, d1, (x_leads ? wx : wy) / growth);
    store(type, d2, (x_leads ? wy : wx) / growth);
    store(type, x1, (x_leads ? x : y) * growth);
    return done(handle);
}

#define X(type) vector(type, x, incx, n)
#define Y(type) vector(type, y, incy, n)

#define COMMON(p, T, type, R, real)                                                                              \
    int rocblas_##p##axpy(void *handle, int n, const T *alpha, const T *x, int incx, T *y, int incy) {           \
        return axpy(handle, factor(handle, type, alpha), X(type), Y(type));                                      \
    }                                                                                                            \
    int rocblas_##p##scal(void *handle, int n, const T *alpha, T *x, int incx) {                                 \
        return scal(handle, factor(handle, type, alpha), X(type));                                               \
    }                                                                                                            \
    int rocblas_##p##copy(void *handle, int n, const T *x, int incx, T *y, int incy) {                           \
        return copy(handle, X(type), Y(type), false);                                                            \
    }                                                                                                            \
    int rocblas_##p##swap(void *handle, int n, T *x, int incx, T *y, int incy) {                                 \
        return copy(handle, X(type), Y(type), true);                                                             \
    }                                                                                                            \
    int rocblas_i##p##amax(void *handle, int n, const T *x, int incx, int *result) {                             \
        return extreme(handle, X(type), 1, result);                                                              \
    }                                                                                                            \
    int rocblas_i##p##amin(void *handle, int n, const T *x, int incx, int *result) {                             \
        return extreme(handle, X(type), -1, result);                                                             \
    }                                                                                                            \
    int rocblas_##p##rot(void *handle, int n, T *x, int incx, T *y, int incy, const R *cosine, const T *sine) {  \
        return rot(handle, X(type), Y(type), factor(handle, real, cosine), factor(handle, type, sine));          \
    }                                                                                                            \
    int rocblas_##p##rotg(void *handle, T *a, T *b, R *cosine, T *sine) {                                        \
        return rotg(handle, type, real, a, b, cosine, sine);                                                     \
    }
FOR_ALL(COMMON)

#define DOT(p, T, type, R, real, name, flip)                                                             \
    int rocblas_##p##name(void *handle, int n, const T *x, int incx, const T *y, int incy, T *result) {  \
        return dot(handle, flip(X(type)), Y(type), result);                                              \
    }
FOR_REAL(DOT, dot, transposed)
FOR_COMPLEX(DOT, dotu, transposed)
FOR_COMPLEX(DOT, dotc, adjoint)

#define NORMS(p, T, type, R, real)                                                \
    int rocblas_##p##nrm2(void *handle, int n, const T *x, int incx, R *result) { \
        return norm(handle, X(type), true, real, result);                         \
    }                                                                             \
    int rocblas_##p##asum(void *handle, int n, const T *x, int incx, R *result) { \
        return norm(handle, X(type), false, real, result);                        \
    }
FOR_REAL(NORMS)
NORMS(sc, rocblas_float_complex, C32, float, F32)
NORMS(dz, rocblas_double_complex, C64, double, F64)

#define WITH_REAL_FACTORS(p, T, type, R, real)                                                                  \
    int rocblas_##p##scal(void *handle, int n, const R *alpha, T *x, int incx) {                                \
        return scal(handle, factor(handle, real, alpha), X(type));                                              \
    }                                                                                                           \
    int rocblas_##p##rot(void *handle, int n, T *x, int incx, T *y, int incy, const R *cosine, const R *sine) { \
        return rot(handle, X(type), Y(type), factor(handle, real, cosine), factor(handle, real, sine));         \
    }
WITH_REAL_FACTORS(cs, rocblas_float_complex, C32, float, F32)
WITH_REAL_FACTORS(zd, rocblas_double_complex, C64, double, F64)

#define MODIFIED_ROTATIONS(p, T, type, R, real)                                                       \
    int rocblas_##p##rotm(void *handle, int n, T *x, int incx, T *y, int incy, const T *parameters) { \
        return rotm(handle, X(type), Y(type), parameters);                                            \
    }                                                                                                 \
    int rocblas_##p##rotmg(void *handle, T *d1, T *d2, T *x1, const T *y1, T *parameters) {           \
        return rotmg(handle, type, d1, d2, x1, y1, parameters);                                       \
    }
FOR_REAL(MODIFIED_ROTATIONS)
