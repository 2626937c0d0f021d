/* Small matrices on the host, held dense, and their copies on the device in cuSPARSE's formats. */
#ifndef MATRICES_H
#define MATRICES_H

#define DISABLE_CUSPARSE_DEPRECATED
#include <complex.h>
#include <cusparse.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "../library/harness.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define NO_TRANSPOSE CUSPARSE_OPERATION_NON_TRANSPOSE

typedef double complex Number;

enum { MOST = 40, MOST_ENTRIES = MOST * MOST };

typedef struct {
    int rows, columns;
    Number at[MOST][MOST];
} Matrix;

static const cudaDataType full_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
static const cudaDataType all_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F, CUDA_R_16F, CUDA_R_16BF};
static cusparseHandle_t handle;

/* With ON_NVIDIA in the environment, two cases avoid inputs that NVIDIA's library gets wrong. */
static inline bool on_nvidia(void) {
    return getenv("ON_NVIDIA");
}

/* Room for whatever the library asks for; `needed` receives its requests. */
enum { BUFFER_BYTES = 4 << 20 };
static void *buffer;
static size_t needed;

static void *kept[256];
static int kept_count;

static inline void start_sparse(void) {
    start();
    OK(cusparseCreate(&handle));
    buffer = device_bytes(BUFFER_BYTES);
}

/* Device memory that lasts until end_case. */
static inline void *keep(const void *host, size_t bytes) {
    return kept[kept_count++] = bytes ? to_device(host, bytes) : device_bytes(1);
}

static inline void end_case(void) {
    TRUE(needed <= BUFFER_BYTES);
    OK(cuCtxSynchronize());
    while (kept_count) release(kept[--kept_count]);
}

static inline bool is_complex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

static inline size_t bytes_of(cudaDataType type) {
    return type == CUDA_C_64F ? 16 : type == CUDA_R_64F || type == CUDA_C_32F ? 8 : type == CUDA_R_32F ? 4 : 2;
}

static inline cudaDataType compute_type(cudaDataType type) {
    return bytes_of(type) == 2 ? CUDA_R_32F : type;
}

static inline double tolerance(cudaDataType type) {
    return type == CUDA_R_16BF ? 5e-2 : type == CUDA_R_16F ? 1e-2 : type == CUDA_R_32F || type == CUDA_C_32F ? 2e-5 : 1e-13;
}

static inline void put(void *array, cudaDataType type, size_t i, Number value) {
    float single = value;
    if (type == CUDA_R_16F) ((_Float16 *)array)[i] = single;
    if (type == CUDA_R_16BF) memcpy((uint16_t *)array + i, (uint16_t *)&single + 1, 2);
    if (type == CUDA_R_32F) ((float *)array)[i] = value;
    if (type == CUDA_R_64F) ((double *)array)[i] = value;
    if (type == CUDA_C_32F) ((float complex *)array)[i] = value;
    if (type == CUDA_C_64F) ((Number *)array)[i] = value;
}

static inline Number get(const void *array, cudaDataType type, size_t i) {
    if (type == CUDA_R_16F) return (float)((const _Float16 *)array)[i];
    if (type == CUDA_R_32F) return ((const float *)array)[i];
    if (type == CUDA_R_64F) return ((const double *)array)[i];
    if (type == CUDA_C_32F) return ((const float complex *)array)[i];
    if (type == CUDA_C_64F) return ((const Number *)array)[i];
    float single = 0;
    memcpy((char *)&single + 2, (const uint16_t *)array + i, 2);
    return single;
}

/* An odd multiple of 1/16, which is not zero and which every type holds exactly. */
static inline Number sample(cudaDataType type) {
    Number value = (2 * floor(uniform() * 8) + 1) / 16;
    return is_complex(type) ? value + I * sample(CUDA_R_32F) : value;
}

/* A scalar in a type's own representation. */
#define SCALAR(type, value) scalar(&(Number){0}, type, value)
static inline void *scalar(void *room, cudaDataType type, Number value) {
    put(room, type, 0, value);
    return room;
}

/* A sparse one has its second row and third column empty. */
static inline Matrix random_matrix(int rows, int columns, cudaDataType type, double density) {
    Matrix matrix = {rows, columns};
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            bool present = density == 1 || (i != 1 && j != 2 && (uniform() + 1) / 2 < density);
            matrix.at[i][j] = present ? sample(type) : 0;
        }
    }
    return matrix;
}

static inline Matrix filled(int rows, int columns, Number value) {
    Matrix matrix = {rows, columns};
    for (int i = 0; i < rows * columns; i++) matrix.at[i / columns][i % columns] = value;
    return matrix;
}

/* Each operation is its own inverse. */
static inline Matrix apply(cusparseOperation_t operation, Matrix matrix) {
    if (operation == NO_TRANSPOSE) return matrix;
    Matrix result = {matrix.columns, matrix.rows};
    for (int i = 0; i < matrix.rows; i++) {
        for (int j = 0; j < matrix.columns; j++) {
            result.at[j][i] = operation == CUSPARSE_OPERATION_TRANSPOSE ? matrix.at[i][j] : conj(matrix.at[i][j]);
        }
    }
    return result;
}

/* alpha * a * b + beta * c, where a beta of zero hides c. */
static inline Matrix product(Number alpha, const Matrix *a, const Matrix *b, Number beta, const Matrix *c) {
    Matrix result = {a->rows, b->columns};
    for (int i = 0; i < a->rows; i++) {
        for (int j = 0; j < b->columns; j++) {
            Number sum = 0;
            for (int k = 0; k < a->columns; k++) sum += a->at[i][k] * b->at[k][j];
            result.at[i][j] = alpha * sum + (beta == 0 ? 0 : beta * c->at[i][j]);
        }
    }
    return result;
}

static inline void expect_numbers(const void *device, cudaDataType type, const Number *wanted, int count) {
    static Number got[4 * MOST_ENTRIES];
    int wrong_numbers = 0;
    if (count) to_host(got, device, count * bytes_of(type));
    for (int i = 0; i < count; i++) {
        wrong_numbers += !(cabs(get(got, type, i) - wanted[i]) <= tolerance(type) * (1 + cabs(wanted[i])));
    }
    EQUAL(wrong_numbers, 0);
}

static inline void *keep_numbers(const Number *numbers, cudaDataType type, int count) {
    static Number stored[4 * MOST_ENTRIES];
    for (int i = 0; i < count; i++) put(stored, type, i, numbers[i]);
    return keep(stored, count * bytes_of(type));
}

static inline void *keep_indices(const int *indices, cusparseIndexType_t type, int count) {
    int64_t wide[count + 1];
    for (int i = 0; i < count; i++) wide[i] = indices[i];
    return type == CUSPARSE_INDEX_64I ? keep(wide, count * sizeof *wide) : keep(indices, count * sizeof *indices);
}

static inline void expect_indices(const void *device, cusparseIndexType_t type, const int *wanted, int count) {
    int64_t wide[count + 1];
    int narrow[count + 1], wrong_indices = 0;
    bool is_wide = type == CUSPARSE_INDEX_64I;
    if (count) to_host(is_wide ? (void *)wide : narrow, device, count * (is_wide ? sizeof *wide : sizeof *narrow));
    for (int i = 0; i < count; i++) wrong_indices += (is_wide ? wide[i] : narrow[i]) != wanted[i];
    EQUAL(wrong_indices, 0);
}

/* A batch of dense matrices, with a gap after each line that must keep its value. */
typedef struct {
    int count, ld, stride;
    Number values[4 * MOST_ENTRIES];
} Packed;

static inline Packed pack(const Matrix *matrices, int batch, cusparseOrder_t order, int gap) {
    bool by_rows = order == CUSPARSE_ORDER_ROW;
    int rows = matrices->rows, columns = matrices->columns, ld = (by_rows ? columns : rows) + gap;
    Packed packed = {.ld = ld, .stride = ld * (by_rows ? rows : columns)};
    packed.count = batch * packed.stride;
    for (int i = 0; i < packed.count; i++) packed.values[i] = 96;
    for (int i = 0; i < batch * rows * columns; i++) {
        int b = i / columns / rows, row = i / columns % rows, column = i % columns;
        packed.values[b * packed.stride + (by_rows ? row * ld + column : column * ld + row)] = matrices[b].at[row][column];
    }
    return packed;
}

static inline cusparseDnMatDescr_t dense_matrix(const Matrix *matrices, int batch, cudaDataType type, cusparseOrder_t order) {
    Packed packed = pack(matrices, batch, order, 2);
    cusparseDnMatDescr_t descriptor;
    void *values = keep_numbers(packed.values, type, packed.count);
    OK(cusparseCreateDnMat(&descriptor, matrices->rows, matrices->columns, packed.ld, values, type, order));
    if (batch > 1) OK(cusparseDnMatSetStridedBatch(descriptor, batch, packed.stride));
    return descriptor;
}

/* Also destroys the descriptor. */
static inline void expect_dense(cusparseDnMatDescr_t descriptor, const Matrix *wanted, int batch) {
    int64_t rows, columns, ld;
    void *values;
    cudaDataType type;
    cusparseOrder_t order;
    OK(cusparseDnMatGet(descriptor, &rows, &columns, &ld, &values, &type, &order));
    Packed packed = pack(wanted, batch, order, 2);
    expect_numbers(values, type, packed.values, packed.count);
    OK(cusparseDestroyDnMat(descriptor));
}

static inline cusparseDnVecDescr_t dense_vector(const Matrix *column, cudaDataType type) {
    Packed packed = pack(column, 1, CUSPARSE_ORDER_COL, 0);
    cusparseDnVecDescr_t descriptor;
    OK(cusparseCreateDnVec(&descriptor, column->rows, keep_numbers(packed.values, type, packed.count), type));
    return descriptor;
}

/* Also destroys the descriptor. */
static inline void expect_vector(cusparseDnVecDescr_t descriptor, const Matrix *wanted) {
    int64_t size;
    void *values;
    cudaDataType type;
    OK(cusparseDnVecGet(descriptor, &size, &values, &type));
    Packed packed = pack(wanted, 1, CUSPARSE_ORDER_COL, 0);
    expect_numbers(values, type, packed.values, size);
    OK(cusparseDestroyDnVec(descriptor));
}

/* The entries that `pattern` has, row by row, with the values of another matrix. */
typedef struct {
    int nnz, offsets[MOST + 1], rows[MOST_ENTRIES], columns[MOST_ENTRIES];
    Number values[MOST_ENTRIES];
} Entries;

static inline Entries entries_in(const Matrix *pattern, const Matrix *values, int base) {
    Entries entries = {.offsets = {base}};
    for (int i = 0; i < pattern->rows; i++) {
        for (int j = 0; j < pattern->columns; j++) {
            if (pattern->at[i][j] == 0) continue;
            entries.rows[entries.nnz] = i + base;
            entries.columns[entries.nnz] = j + base;
            entries.values[entries.nnz++] = values->at[i][j];
        }
        entries.offsets[i + 1] = entries.nnz + base;
    }
    return entries;
}

static inline void swap_entries(Entries *entries, int i, int j) {
    int row = entries->rows[i], column = entries->columns[i];
    Number value = entries->values[i];
    entries->rows[i] = entries->rows[j], entries->columns[i] = entries->columns[j], entries->values[i] = entries->values[j];
    entries->rows[j] = row, entries->columns[j] = column, entries->values[j] = value;
}

static inline void shuffle(Entries *entries, int from, int to) {
    for (int i = from; i < to; i++) swap_entries(entries, i, from + (int)((uniform() + 1) / 2 * (to - from)));
}

typedef struct {
    cusparseFormat_t format;
    cusparseIndexType_t index;
    int base;
    bool unsorted;
} Storage;

static const Storage storages[] = {
    {CUSPARSE_FORMAT_CSR, CUSPARSE_INDEX_32I, 0},       {CUSPARSE_FORMAT_CSR, CUSPARSE_INDEX_64I, 1},
    {CUSPARSE_FORMAT_CSR, CUSPARSE_INDEX_32I, 1, true}, {CUSPARSE_FORMAT_COO, CUSPARSE_INDEX_32I, 1},
    {CUSPARSE_FORMAT_COO, CUSPARSE_INDEX_64I, 0},       {CUSPARSE_FORMAT_CSC, CUSPARSE_INDEX_32I, 0},
    {CUSPARSE_FORMAT_CSC, CUSPARSE_INDEX_64I, 1},
};

/* A matrix's three arrays. Those of CSC are the CSR arrays of the transpose. */
typedef struct {
    Entries host;
    int major_count;
    void *major, *minor, *values;
} Arrays;

static inline Arrays arrays_of(const Matrix *matrix, cudaDataType type, Storage storage) {
    Matrix lines = apply(storage.format == CUSPARSE_FORMAT_CSC ? CUSPARSE_OPERATION_TRANSPOSE : NO_TRANSPOSE, *matrix);
    Arrays arrays = {entries_in(&lines, &lines, storage.base)};
    Entries *host = &arrays.host;
    for (int i = 0; storage.unsorted && i < lines.rows; i++) {
        shuffle(host, host->offsets[i] - storage.base, host->offsets[i + 1] - storage.base);
    }
    bool coo = storage.format == CUSPARSE_FORMAT_COO;
    arrays.major_count = coo ? host->nnz : lines.rows + 1;
    arrays.major = keep_indices(coo ? host->rows : host->offsets, storage.index, arrays.major_count);
    arrays.minor = keep_indices(host->columns, storage.index, host->nnz);
    arrays.values = keep_numbers(host->values, type, host->nnz);
    return arrays;
}

static inline cusparseSpMatDescr_t describe(int rows, int columns, int nnz, void *major, void *minor, void *values,
                                            cudaDataType type, Storage s) {
    cusparseSpMatDescr_t made;
    OK(s.format == CUSPARSE_FORMAT_COO
           ? cusparseCreateCoo(&made, rows, columns, nnz, major, minor, values, s.index, s.base, type)
           : (s.format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                 &made, rows, columns, nnz, major, minor, values, s.index, s.index, s.base, type));
    return made;
}

static inline cusparseSpMatDescr_t sparse_matrix(const Matrix *matrix, cudaDataType type, Storage storage) {
    Arrays arrays = arrays_of(matrix, type, storage);
    return describe(matrix->rows, matrix->columns, arrays.host.nnz, arrays.major, arrays.minor, arrays.values, type, storage);
}

static inline cusparseMatDescr_t general_matrix(int base) {
    cusparseMatDescr_t descriptor;
    OK(cusparseCreateMatDescr(&descriptor));
    OK(cusparseSetMatIndexBase(descriptor, base));
    return descriptor;
}

/* Calls the S, D, C or Z form of a function. Its pointers to numbers must be void pointers. */
#define TYPED(type, name, ...)                                \
    ((type) == CUDA_R_32F   ? cusparseS##name(__VA_ARGS__)    \
     : (type) == CUDA_R_64F ? cusparseD##name(__VA_ARGS__)    \
     : (type) == CUDA_C_32F ? cusparseC##name(__VA_ARGS__)    \
                            : cusparseZ##name(__VA_ARGS__))

#endif
