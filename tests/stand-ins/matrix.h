/* Plain linear algebra on the simulated GPU's memory, for the stand-ins of rocBLAS, rocSOLVER and hipBLASLt. */
#ifndef MATRIX_H
#define MATRIX_H

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

typedef double complex Number;
typedef enum { I8, F16, BF16, I32, F32, F64, C32, C64 } Type;
typedef enum { FULL, BAND, PACKED, VECTOR } Storage;
typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } Structure;

/* What a rocblas_handle points to. */
typedef struct {
    hipStream_t stream;
    int device;
    bool scalars_on_device;
} Handle;

/* Sizes and indices are those after the transposition. Members that are left zero describe a general matrix. */
typedef struct {
    Type type;
    const void *data;
    int64_t rows, columns;
    int64_t step; /* The leading dimension, or a vector's increment. */
    Storage storage;
    Structure structure;
    bool upper, unit, transposed, conjugated;
    int below, above; /* Of a band. */
} Matrix;

static inline int current_device(void) {
    int device, (*get_device)(int *) = stand_in_hip("hipGetDevice");
    stand_in_require(get_device(&device) == 0, "a device must be current");
    return device;
}

static inline hipStream_t stream_of(const Handle *handle) {
    stand_in_require(handle && handle->device == current_device(), "a handle's own device must be current");
    return handle->stream;
}

static inline int bytes_of(Type type) {
    return (int[]){[I8] = 1, [F16] = 2, [BF16] = 2, [I32] = 4, [F32] = 4, [F64] = 8, [C32] = 8, [C64] = 16}[type];
}

static inline Number load(Type type, const void *from) {
    switch (type) {
    case I8: return *(const int8_t *)from;
    case F16: return *(const _Float16 *)from;
    case BF16: return (union { uint32_t bits; float value; }){(uint32_t) * (const uint16_t *)from << 16}.value;
    case I32: return *(const int32_t *)from;
    case F32: return *(const float *)from;
    case F64: return *(const double *)from;
    case C32: return *(const float complex *)from;
    default: return *(const Number *)from;
    }
}

static inline void store(Type type, void *to, Number value) {
    uint32_t bits = (union { float value; uint32_t bits; }){creal(value)}.bits;
    switch (type) {
    case F16: *(_Float16 *)to = creal(value); break;
    case BF16: *(uint16_t *)to = isnan(creal(value)) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16; break;
    case I32: *(int32_t *)to = (int64_t)creal(value); break;
    case F32: *(float *)to = creal(value); break;
    case F64: *(double *)to = creal(value); break;
    case C32: *(float complex *)to = value; break;
    case C64: *(Number *)to = value; break;
    default: stand_in_require(false, "no result has 8 bits");
    }
}

static inline Matrix transposed(Matrix m) {
    int64_t rows = m.rows;
    m.rows = m.columns;
    m.columns = rows;
    m.transposed = !m.transposed;
    return m;
}

static inline Matrix adjoint(Matrix m) {
    m.conjugated = !m.conjugated;
    return transposed(m);
}

/* ROCm's libraries all number the operations from 111. */
static inline Matrix applied(int operation, Matrix m) {
    stand_in_require(operation >= 111 && operation <= 113, "an operation must be valid");
    return operation == 111 ? m : operation == 112 ? transposed(m) : adjoint(m);
}

/* The matrix that has so many rows and columns after an operation. */
static inline Matrix operand(Type type, const void *data, int64_t step, int operation, int64_t rows, int64_t columns) {
    Matrix result = {type, data, rows, columns, step};
    return applied(operation, operation == 111 ? result : (Matrix){type, data, columns, rows, step});
}

static inline Matrix general(Type type, const void *data, int64_t step, int64_t rows, int64_t columns) {
    return (Matrix){type, data, rows, columns, step};
}

static inline Matrix vector(Type type, const void *data, int64_t increment, int64_t length) {
    return (Matrix){type, data, length, 1, increment, VECTOR};
}

static inline size_t span_of(Matrix m) {
    if (m.transposed) m = transposed(m);
    int64_t height = m.storage == BAND ? m.below + m.above + 1 : m.rows;
    stand_in_require(m.rows >= 0 && m.columns >= 0, "sizes must not be negative");
    stand_in_require(m.storage >= PACKED || m.step >= height, "a leading dimension must cover a column");
    if (m.rows == 0 || m.columns == 0) return 0;
    int64_t elements = m.storage == VECTOR   ? (m.rows - 1) * llabs(m.step) + 1
                       : m.storage == PACKED ? m.rows * (m.rows + 1) / 2
                                             : (m.columns - 1) * m.step + height;
    return elements * bytes_of(m.type);
}

/* These two turn a matrix on the device into one on the host. */
static inline Matrix readable(hipStream_t stream, Matrix m) {
    m.data = stand_in_read(stream, m.data, span_of(m));
    return m;
}

static inline Matrix writable(hipStream_t stream, Matrix m) {
    m.data = stand_in_write(stream, (void *)m.data, span_of(m));
    return m;
}

/* A member of a batch whose matrices lie so many elements apart. */
static inline Matrix strided(Matrix m, int64_t stride, int64_t index) {
    m.data = (const char *)m.data + stride * index * bytes_of(m.type);
    return m;
}

/* A member of a batch that is an array of pointers on the device. */
static inline Matrix listed(hipStream_t stream, Matrix m, int64_t index) {
    m.data = *(void *const *)stand_in_read(stream, (void *const *)m.data + index, sizeof(void *));
    return m;
}

/* Where an element is stored, or NULL. */
static inline void *slot(const Matrix *m, int64_t row, int64_t column) {
    int64_t i = m->transposed ? column : row, j = m->transposed ? row : column;
    int64_t rows = m->transposed ? m->columns : m->rows;
    if ((m->structure != GENERAL && (m->upper ? i > j : i < j)) || (i == j && m->unit)) return NULL;
    if (m->storage == BAND && (i - j > m->below || j - i > m->above)) return NULL;
    int64_t index = m->storage == VECTOR   ? (m->step < 0 ? i + 1 - rows : i) * m->step
                    : m->storage == PACKED ? i + (m->upper ? j * (j + 1) : j * (2 * rows - j - 1)) / 2
                    : m->storage == BAND   ? m->above + i - j + j * m->step
                                           : i + j * m->step;
    return (char *)m->data + index * bytes_of(m->type);
}

static inline Number get(const Matrix *m, int64_t row, int64_t column) {
    const void *own = slot(m, row, column);
    const void *mirror = m->structure == SYMMETRIC || m->structure == HERMITIAN ? slot(m, column, row) : NULL;
    Number value = own ? load(m->type, own) : mirror ? load(m->type, mirror) : row == column;
    if (m->structure == HERMITIAN) value = row == column ? creal(value) : own ? value : conj(value);
    return m->conjugated ? conj(value) : value;
}

/* Does nothing to an element that is not stored. */
static inline void put(const Matrix *m, int64_t row, int64_t column, Number value) {
    void *own = slot(m, row, column);
    if (own) store(m->type, own, m->structure == HERMITIAN && row == column ? creal(value) : value);
}

/* The elements by columns, which the caller frees. */
static inline Number *elements_of(Matrix m) {
    Number *elements = malloc((m.rows * m.columns + 1) * sizeof(Number));
    for (int64_t j = 0; j < m.columns; j++) {
        for (int64_t i = 0; i < m.rows; i++) elements[i + j * m.rows] = get(&m, i, j);
    }
    return elements;
}

/* c = alpha a b + beta c, on the host. A factor of 0 keeps its operands from being read, and c may be a or b. */
static inline void multiply(Number alpha, Matrix a, Matrix b, Number beta, Matrix c) {
    int64_t depth = alpha == 0 ? 0 : a.columns;
    Number *left = depth ? elements_of(transposed(a)) : NULL, *right = depth ? elements_of(b) : NULL;
    for (int64_t j = 0; j < c.columns; j++) {
        for (int64_t i = 0; i < c.rows; i++) {
            if (!slot(&c, i, j)) continue;
            Number sum = 0;
            for (int64_t l = 0; l < depth; l++) sum += left[l + i * depth] * right[l + j * depth];
            put(&c, i, j, alpha * sum + (beta == 0 ? 0 : beta * get(&c, i, j)));
        }
    }
    free(left);
    free(right);
}

/* The same, on the device. */
static inline void multiply_there(hipStream_t stream, Number alpha, Matrix a, Matrix b, Number beta, Matrix c) {
    if (alpha != 0) {
        a = readable(stream, a);
        b = readable(stream, b);
    }
    multiply(alpha, a, b, beta, writable(stream, c));
}

/* Replaces b with the x of triangle x = alpha b, on the host. */
static inline void substitute(Matrix triangle, Number alpha, Matrix b) {
    bool backwards = triangle.upper != triangle.transposed;
    int64_t n = b.rows;
    for (int64_t j = 0; j < b.columns; j++) {
        for (int64_t turn = 0; turn < n; turn++) {
            int64_t i = backwards ? n - 1 - turn : turn;
            if (alpha == 0) {
                put(&b, i, j, 0);
                continue;
            }
            Number rest = alpha * get(&b, i, j);
            for (int64_t l = backwards ? i + 1 : 0; l < (backwards ? n : i); l++) {
                rest -= get(&triangle, i, l) * get(&b, l, j);
            }
            put(&b, i, j, rest / get(&triangle, i, i));
        }
    }
}

/* Each calls a macro with a precision's letter, its C type, its Type, and the C type and Type of its real numbers. */
#define FOR_REAL(define, ...) \
    define(s, float, F32, float, F32, ##__VA_ARGS__) define(d, double, F64, double, F64, ##__VA_ARGS__)
#define FOR_COMPLEX(define, ...)                                     \
    define(c, rocblas_float_complex, C32, float, F32, ##__VA_ARGS__) \
    define(z, rocblas_double_complex, C64, double, F64, ##__VA_ARGS__)
#define FOR_ALL(define, ...) FOR_REAL(define, ##__VA_ARGS__) FOR_COMPLEX(define, ##__VA_ARGS__)

#endif
