/* rocSPARSE's objects, and copies of its operands as plain numbers. */
#ifndef OPERANDS_H
#define OPERANDS_H

#include <complex.h>
#include <stdbool.h>
#include <stdlib.h>

#include "stand_in.h"

#include "rocsparse.binding.h"

typedef double complex Number;

/* What every query for a buffer's size answers. */
enum { BUFFER_BYTES = 512 };

struct handle {
    hipStream_t stream;
    int pointer_mode;
};

struct descriptor {
    int base, fill_mode, diag_type;
};

struct info {
    bool is_analysed, is_sized_product;
    int zero_pivot;
    const void *boost_tolerance, *boost_value;
};

struct sparse {
    bool coordinates;
    int64_t rows, columns, nnz;
    const void *major, *minor, *values;
    int major_type, minor_type, base, type;
};

struct dense {
    int64_t rows, columns, ld;
    const void *values;
    int type, order;
};

struct entry {
    int64_t row, column;
    Number value;
};

size_t bytes_of(int type);
Number get(const void *array, int type, int64_t i);
void put(void *array, int type, int64_t i, Number value);
Number scalar(const struct handle *handle, const void *address, int type);

/* A matrix of the functions for one type each. */
struct sparse csr(int type, int rows, int columns, int nnz, const struct descriptor *descriptor, const void *values,
                  const int *offsets, const int *indices);

/* Counted from 0, and in the order in which they are stored. The caller frees them. */
struct entry *entries_of(const struct handle *handle, const struct sparse *matrix);
struct entry *sorted_entries_of(const struct handle *handle, const struct sparse *matrix);

size_t dense_bytes(const struct dense *matrix);
int64_t place(const struct dense *matrix, int64_t row, int64_t column);

/* Scribbles on a buffer, and ends the call. */
rocsparse_status finish(const struct handle *handle, void *buffer);
rocsparse_status answer_size(size_t *size);

/* Defines the s, d, c and z forms of something. */
#define EACH_TYPE(define)                                          \
    define(s, float, rocsparse_datatype_f32_r)                     \
    define(d, double, rocsparse_datatype_f64_r)                    \
    define(c, rocsparse_float_complex, rocsparse_datatype_f32_c)   \
    define(z, rocsparse_double_complex, rocsparse_datatype_f64_c)

#endif
