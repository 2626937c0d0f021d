#include "operands.h"

#include <string.h>

static rocsparse_status create(void **result, const void *contents, size_t bytes) {
    *result = memcpy(malloc(bytes), contents, bytes);
    return rocsparse_status_success;
}

#define CREATE(result, type, ...) create(result, &(struct type){__VA_ARGS__}, sizeof(struct type))
#define DESTROY(name, type)                                \
    rocsparse_status rocsparse_destroy_##name(type thing) { \
        free((void *)thing);                               \
        return rocsparse_status_success;                   \
    }
#define SETTER(name, type, field, value_type)                       \
    rocsparse_status rocsparse_set_##name(void *thing, value_type value) { \
        ((struct type *)thing)->field = value;                      \
        return rocsparse_status_success;                            \
    }

DESTROY(handle, rocsparse_handle)
DESTROY(mat_descr, rocsparse_mat_descr)
DESTROY(mat_info, rocsparse_mat_info)
DESTROY(spmat_descr, rocsparse_const_spmat_descr)
DESTROY(dnmat_descr, rocsparse_const_dnmat_descr)
SETTER(stream, handle, stream, hipStream_t)
SETTER(pointer_mode, handle, pointer_mode, int)
SETTER(mat_index_base, descriptor, base, int)
SETTER(mat_fill_mode, descriptor, fill_mode, int)
SETTER(mat_diag_type, descriptor, diag_type, int)

rocsparse_status rocsparse_create_handle(rocsparse_handle *result) {
    return CREATE(result, handle, NULL);
}

rocsparse_status rocsparse_create_mat_descr(rocsparse_mat_descr *result) {
    return CREATE(result, descriptor, 0);
}

rocsparse_status rocsparse_create_mat_info(rocsparse_mat_info *result) {
    return CREATE(result, info, .zero_pivot = -1);
}

rocsparse_status rocsparse_create_csr_descr(rocsparse_spmat_descr *result, int64_t rows, int64_t columns, int64_t nnz,
                                            void *offsets, void *indices, void *values, int offset_type, int index_type,
                                            int base, int type) {
    return CREATE(result, sparse, false, rows, columns, nnz, offsets, indices, values, offset_type, index_type, base, type);
}

rocsparse_status rocsparse_create_coo_descr(rocsparse_spmat_descr *result, int64_t rows, int64_t columns, int64_t nnz,
                                            void *major, void *minor, void *values, int index_type, int base, int type) {
    return CREATE(result, sparse, true, rows, columns, nnz, major, minor, values, index_type, index_type, base, type);
}

rocsparse_status rocsparse_create_dnmat_descr(rocsparse_dnmat_descr *result, int64_t rows, int64_t columns, int64_t ld,
                                              void *values, int type, int order) {
    stand_in_require(ld >= (order == rocsparse_order_row ? columns : rows), "a leading dimension must span a line");
    return CREATE(result, dense, rows, columns, ld, values, type, order);
}

size_t bytes_of(int type) {
    return type == rocsparse_datatype_f32_r ? 4 : type == rocsparse_datatype_f64_c ? 16 : 8;
}

Number get(const void *array, int type, int64_t i) {
    if (type == rocsparse_datatype_f32_r) return ((const float *)array)[i];
    if (type == rocsparse_datatype_f64_r) return ((const double *)array)[i];
    if (type == rocsparse_datatype_f32_c) return ((const float complex *)array)[i];
    stand_in_require(type == rocsparse_datatype_f64_c, "values must be floats, doubles or their complex forms");
    return ((const Number *)array)[i];
}

void put(void *array, int type, int64_t i, Number value) {
    if (type == rocsparse_datatype_f32_r) ((float *)array)[i] = value;
    if (type == rocsparse_datatype_f64_r) ((double *)array)[i] = value;
    if (type == rocsparse_datatype_f32_c) ((float complex *)array)[i] = value;
    if (type == rocsparse_datatype_f64_c) ((Number *)array)[i] = value;
}

Number scalar(const struct handle *handle, const void *address, int type) {
    bool on_device = handle->pointer_mode == rocsparse_pointer_mode_device;
    return get(on_device ? stand_in_read(handle->stream, address, bytes_of(type)) : address, type, 0);
}

struct sparse csr(int type, int rows, int columns, int nnz, const struct descriptor *descriptor, const void *values,
                  const int *offsets, const int *indices) {
    int narrow = rocsparse_indextype_i32;
    return (struct sparse){false, rows, columns, nnz, offsets, indices, values, narrow, narrow, descriptor->base, type};
}

static int64_t *indices_of(const struct handle *handle, const void *device, int type, int64_t count, int base) {
    bool wide = type == rocsparse_indextype_i64;
    const void *copy = stand_in_read(handle->stream, device, count * (wide ? sizeof(int64_t) : sizeof(int)));
    int64_t *indices = malloc(count * sizeof *indices);
    for (int64_t i = 0; i < count; i++) indices[i] = (wide ? ((const int64_t *)copy)[i] : ((const int *)copy)[i]) - base;
    return indices;
}

struct entry *entries_of(const struct handle *handle, const struct sparse *m) {
    int64_t *major = indices_of(handle, m->major, m->major_type, m->coordinates ? m->nnz : m->rows + 1, m->base);
    int64_t *minor = indices_of(handle, m->minor, m->minor_type, m->nnz, m->base);
    const void *values = m->values ? stand_in_read(handle->stream, m->values, m->nnz * bytes_of(m->type)) : NULL;
    stand_in_require(m->coordinates || (major[0] == 0 && major[m->rows] == m->nnz), "offsets must span the entries");
    struct entry *entries = malloc(m->nnz * sizeof *entries);
    for (int64_t i = 0, row = 0; i < m->nnz; i++) {
        while (!m->coordinates && major[row + 1] <= i) row++;
        entries[i] = (struct entry){m->coordinates ? major[i] : row, minor[i], values ? get(values, m->type, i) : 0};
        stand_in_require(entries[i].row < m->rows && minor[i] >= 0 && minor[i] < m->columns, "indices must be in range");
    }
    free(major);
    free(minor);
    return entries;
}

struct entry *sorted_entries_of(const struct handle *handle, const struct sparse *matrix) {
    struct entry *entries = entries_of(handle, matrix);
    for (struct entry *e = entries + 1; e < entries + matrix->nnz; e++) {
        stand_in_require(e[-1].row < e->row || e[-1].column < e->column, "a row's columns must be sorted");
    }
    return entries;
}

int64_t place(const struct dense *matrix, int64_t row, int64_t column) {
    return matrix->order == rocsparse_order_row ? row * matrix->ld + column : column * matrix->ld + row;
}

size_t dense_bytes(const struct dense *matrix) {
    return (place(matrix, matrix->rows - 1, matrix->columns - 1) + 1) * bytes_of(matrix->type);
}

rocsparse_status finish(const struct handle *handle, void *buffer) {
    memset(stand_in_write(handle->stream, buffer, BUFFER_BYTES), 0xff, BUFFER_BYTES);
    stand_in_finish(handle->stream);
    return rocsparse_status_success;
}

rocsparse_status answer_size(size_t *size) {
    *size = BUFFER_BYTES;
    return rocsparse_status_success;
}
