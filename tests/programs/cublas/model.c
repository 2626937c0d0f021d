#include "model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_BYTES = 24 << 20, MOST_ARRAYS = 256, ALIGNMENT = 256, MOST_REPORTS = 1000 };

CUstream stream;

static CUdeviceptr device_arena;
static unsigned char *host_arena, *downloaded;
static size_t used;
static Array arrays[MOST_ARRAYS], snapshots[MOST_ARRAYS];
static int array_count, snapshot_count, failure_count;
static char description[400];

void start_model(void) {
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuMemAlloc(&device_arena, ARENA_BYTES));
    host_arena = calloc(ARENA_BYTES, 1);
    downloaded = calloc(ARENA_BYTES, 1);
}

void describe(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    if (++failure_count > MOST_REPORTS) return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "FAILED %s: ", description);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

int failures(void) { return failure_count; }

void expect_equal(long long got, long long wanted, const char *what, const char *file, int line) {
    if (got != wanted) fail("%s:%d: %s is %lld, not %lld", file, line, what, got, wanted);
}

bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F || type == CUDA_C_8I; }

cudaDataType real_of(cudaDataType type) {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type == CUDA_C_8I ? CUDA_R_8I : type;
}

int bytes_of(cudaDataType type) {
    if (is_complex(type)) return 2 * bytes_of(real_of(type));
    switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    default: return 8;
    }
}

static bool is_integer(cudaDataType type) {
    return real_of(type) == CUDA_R_8I || type == CUDA_R_32I || type == CUDA_R_64I;
}

static double tolerance_of(cudaDataType type) {
    switch (real_of(type)) {
    case CUDA_R_16BF: return 0x1p-7;
    case CUDA_R_16F: return 0x1p-9;
    case CUDA_R_32F: return 2e-5;
    case CUDA_R_64F: return 1e-12;
    default: return 0;
    }
}

#define STORE(Type, value) memcpy(to, &(Type){value}, sizeof(Type))

void encode(cudaDataType type, void *to, Number value) {
    double real = creal(value);
    int64_t whole = isnan(real) ? 0x55 : (int64_t)real;
    switch (type) {
    case CUDA_R_8I: STORE(int8_t, whole); break;
    case CUDA_R_32I: STORE(int32_t, whole); break;
    case CUDA_R_64I: STORE(int64_t, whole); break;
    case CUDA_R_16F: STORE(_Float16, real); break;
    case CUDA_R_16BF: memcpy(to, (char *)&(float){real} + 2, 2); break;
    case CUDA_R_32F: STORE(float, real); break;
    case CUDA_R_64F: STORE(double, real); break;
    default:
        encode(real_of(type), to, real);
        encode(real_of(type), (char *)to + bytes_of(type) / 2, cimag(value));
    }
}

static Number decode(cudaDataType type, const void *from) {
    switch (type) {
    case CUDA_R_8I: return *(const int8_t *)from;
    case CUDA_R_32I: return *(const int32_t *)from;
    case CUDA_R_64I: return *(const int64_t *)from;
    case CUDA_R_16F: return *(const _Float16 *)from;
    case CUDA_R_16BF: return decode(CUDA_R_32F, &(uint32_t){(uint32_t) * (const uint16_t *)from << 16});
    case CUDA_R_32F: return *(const float *)from;
    case CUDA_R_64F: return *(const double *)from;
    default: return CMPLX(decode(real_of(type), from), decode(real_of(type), (const char *)from + bytes_of(type) / 2));
    }
}

static Array blank(cudaDataType type, int count) {
    Array array = {type, count, calloc(count + 1, sizeof(Number)), calloc(count + 1, sizeof(bool))};
    for (int i = 0; i < count; i++) array.model[i] = CMPLX(NAN, NAN);
    return array;
}

Array *new_array(cudaDataType type, int count) {
    if (array_count == MOST_ARRAYS || used + (size_t)count * bytes_of(type) > ARENA_BYTES) abort();
    Array *array = &arrays[array_count++];
    *array = blank(type, count);
    array->offset = used;
    used += ((size_t)count * bytes_of(type) + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    return array;
}

Array *new_scalar(cudaDataType type, Number value, bool on_host) {
    Array *array = new_array(type, 1);
    array->model[0] = is_complex(type) ? value : creal(value);
    array->on_host = on_host;
    return array;
}

uint64_t address_of(const Array *array) {
    return array->on_host ? (uintptr_t)host_copy_of(array) : device_arena + array->offset;
}

void *host_copy_of(const Array *array) { return host_arena + array->offset; }

/* Eighths, so that every type holds them and most sums are exact. */
static Number random_element(cudaDataType type) {
    Number whole = CMPLX(rand() % 17 - 8, is_complex(type) ? rand() % 17 - 8 : 0);
    return is_integer(type) ? 15 * whole : whole / 8;
}

static int elements_of(Matrix *shape) {
    switch (shape->storage) {
    case VECTOR: return shape->rows * abs(shape->ld) + 1;
    case PACKED: return shape->rows * (shape->rows + 1) / 2 + 1;
    case BAND: shape->ld = shape->below + shape->above + 2; return shape->ld * shape->columns;
    default:
        if (shape->ld == 0) shape->ld = (shape->row_major ? shape->columns : shape->rows) + 3;
        return shape->ld * (shape->row_major ? shape->rows : shape->columns);
    }
}

Matrix new_matrix(cudaDataType type, Matrix shape) {
    shape.stride = elements_of(&shape) + 16;
    shape.batch = shape.batch ? shape.batch : 1;
    shape.array = new_array(type, shape.stride * shape.batch);
    for (int index = 0; index < shape.batch; index++) {
        for (int j = 0; j < shape.columns; j++) {
            for (int i = 0; i < shape.rows; i++) {
                Number *element = slot(member(shape, index), i, j);
                if (!element) continue;
                *element = random_element(type);
                if (i == j && shape.structure == HERMITIAN) *element = creal(*element);
                if (i == j && shape.structure == TRIANGULAR) *element += 4;
                if (i != j && shape.structure == TRIANGULAR) *element /= shape.rows > 16 ? 64 : 4;
            }
        }
    }
    return shape;
}

Matrix new_general(cudaDataType type, int rows, int columns) { return new_matrix(type, (Matrix){rows, columns}); }

Matrix new_vector(cudaDataType type, int length, int increment) {
    return new_matrix(type, (Matrix){length, 1, VECTOR, .ld = increment});
}

uint64_t pointers_to(Matrix batch) {
    Array *pointers = new_array(CUDA_R_64I, batch.batch);
    for (int i = 0; i < batch.batch; i++) {
        uint64_t element = (uint64_t)(batch.batch - 1 - i) * batch.stride;
        pointers->model[i] = address_of(batch.array) + element * bytes_of(batch.array->type);
    }
    return address_of(pointers);
}

Matrix member(Matrix batch, int index) {
    batch.origin = index * batch.stride;
    return batch;
}

Matrix applied(cublasOperation_t operation, Matrix matrix) {
    if (operation == CUBLAS_OP_N) return matrix;
    if (matrix.operation != CUBLAS_OP_N) matrix = snapshot(matrix);
    int rows = matrix.rows;
    matrix.rows = matrix.columns;
    matrix.columns = rows;
    matrix.operation = operation;
    return matrix;
}

Number *slot(Matrix m, int row, int column) {
    int i = m.operation == CUBLAS_OP_N ? row : column;
    int j = m.operation == CUBLAS_OP_N ? column : row;
    int rows = m.operation == CUBLAS_OP_N ? m.rows : m.columns;
    bool upper = m.fill == CUBLAS_FILL_MODE_UPPER;
    if (m.structure != GENERAL && (upper ? i > j : i < j)) return NULL;
    if (i == j && m.diagonal == CUBLAS_DIAG_UNIT) return NULL;
    Number *first = m.array->model + m.origin;
    switch (m.storage) {
    case VECTOR: return first + (m.ld < 0 ? i + 1 - rows : i) * m.ld;
    case PACKED: return first + i + (upper ? j * (j + 1) / 2 : j * (2 * rows - j - 1) / 2);
    case BAND: return i - j > m.below || j - i > m.above ? NULL : first + m.above + i - j + j * m.ld;
    default: return first + (m.row_major ? i * m.ld + j : i + j * m.ld);
    }
}

Number at(Matrix m, int row, int column) {
    Number *element = slot(m, row, column), *mirrored = NULL;
    if (!element && (m.structure == SYMMETRIC || m.structure == HERMITIAN)) mirrored = slot(m, column, row);
    Number value = element ? *element : mirrored ? *mirrored : row == column;
    if (m.structure == HERMITIAN) value = row == column ? creal(value) : mirrored ? conj(value) : value;
    return m.operation == CUBLAS_OP_C ? conj(value) : value;
}

void set_all(Matrix matrix, Number value) {
    for (int index = 0; index < matrix.batch; index++) {
        for (int j = 0; j < matrix.columns; j++) {
            for (int i = 0; i < matrix.rows; i++) {
                Number *element = slot(member(matrix, index), i, j);
                if (element) *element = value;
            }
        }
    }
}

void leave_unspecified(Matrix matrix, int first_row) {
    for (int j = 0; j < matrix.columns; j++) {
        for (int i = first_row; i < matrix.rows; i++) {
            matrix.array->unspecified[slot(matrix, i, j) - matrix.array->model] = true;
        }
    }
}

Matrix snapshot(Matrix matrix) {
    if (snapshot_count == MOST_ARRAYS) abort();
    Matrix copy = {matrix.rows, matrix.columns, .ld = matrix.rows, .batch = 1, .array = &snapshots[snapshot_count++]};
    *copy.array = blank(CUDA_C_64F, matrix.rows * matrix.columns);
    assign(copy, 1, matrix);
    return copy;
}

void assign(Matrix to, Number factor, Matrix from) {
    for (int j = 0; j < to.columns; j++) {
        for (int i = 0; i < to.rows; i++) {
            if (slot(to, i, j)) *slot(to, i, j) = factor == 0 ? 0 : factor * at(from, i, j);
        }
    }
}

static Number *dense(Matrix matrix) {
    Number *elements = calloc(matrix.rows * matrix.columns + 1, sizeof(Number));
    for (int j = 0; j < matrix.columns; j++) {
        for (int i = 0; i < matrix.rows; i++) elements[i + j * matrix.rows] = at(matrix, i, j);
    }
    return elements;
}

void multiply(Number alpha, Matrix a, Matrix b, Number beta, Matrix c) {
    Number *left = dense(a), *right = dense(b);
    for (int j = 0; j < c.columns; j++) {
        for (int i = 0; i < c.rows; i++) {
            if (!slot(c, i, j)) continue;
            Number sum = 0;
            for (int l = 0; l < a.columns && alpha != 0; l++) sum += left[i + l * a.rows] * right[l + j * b.rows];
            Number result = alpha * sum + (beta == 0 ? 0 : beta * at(c, i, j));
            *slot(c, i, j) = i == j && c.structure == HERMITIAN ? creal(result) : result;
        }
    }
    free(left);
    free(right);
}

static void swap_rows(Matrix matrix, int first, int second) {
    for (int j = 0; j < matrix.columns; j++) {
        Number kept = *slot(matrix, first, j);
        *slot(matrix, first, j) = *slot(matrix, second, j);
        *slot(matrix, second, j) = kept;
    }
}

void solve(Matrix matrix, Matrix b) {
    Matrix a = snapshot(matrix);
    for (int k = 0; k < a.rows; k++) {
        int pivot = k;
        for (int i = k; i < a.rows; i++) pivot = cabs(at(a, i, k)) > cabs(at(a, pivot, k)) ? i : pivot;
        swap_rows(a, k, pivot);
        swap_rows(b, k, pivot);
        for (int i = 0; i < a.rows; i++) {
            Number factor = i == k ? 1 - 1 / at(a, k, k) : at(a, i, k) / at(a, k, k);
            if (factor == 0) continue;
            for (int j = k; j < a.columns; j++) *slot(a, i, j) -= factor * *slot(a, k, j);
            for (int j = 0; j < b.columns; j++) *slot(b, i, j) -= factor * *slot(b, k, j);
        }
    }
}

void upload(void) {
    for (Array *array = arrays; array < arrays + array_count; array++) {
        for (int i = 0; i < array->count; i++) {
            encode(array->type, host_arena + array->offset + i * bytes_of(array->type), array->model[i]);
        }
    }
    OK(cuMemcpyHtoDAsync(device_arena, host_arena, used, stream));
}

static bool agrees(cudaDataType type, Number got, Number wanted) {
    if (isnan(creal(wanted))) return is_integer(type) ? creal(got) == 0x55 : isnan(creal(got));
    return cabs(got - wanted) <= tolerance_of(type) * (1 + cabs(wanted));
}

static void compare(const Array *array) {
    const unsigned char *memory = (array->on_host ? host_arena : downloaded) + array->offset;
    for (int i = 0; i < array->count; i++) {
        Number got = decode(array->type, memory + i * bytes_of(array->type)), wanted = array->model[i];
        if (!array->unspecified[i] && !agrees(array->single_precision ? CUDA_R_32F : array->type, got, wanted)) {
            fail("element %d of operand %d is %g%+gi, not %g%+gi", i, (int)(array - arrays), creal(got), cimag(got),
                 creal(wanted), cimag(wanted));
            return;
        }
    }
}

static void release(Array *list, int *count) {
    while (*count > 0) {
        --*count;
        free(list[*count].model);
        free(list[*count].unspecified);
    }
}

void verify(void) {
    OK(cuMemcpyDtoHAsync(downloaded, device_arena, used, stream));
    CUresult ended = cuStreamSynchronize(stream);
    if (ended != CUDA_SUCCESS) {
        fail("the stream ended with error %d", ended);
        exit(1);
    }
    for (int i = 0; i < array_count; i++) compare(&arrays[i]);
    release(arrays, &array_count);
    release(snapshots, &snapshot_count);
    used = 0;
}
