/* rocSPARSE's products and its sort. Where the real one may let a NaN through a beta of zero, so does this. */
#include "operands.h"

static void multiply(const struct handle *handle, int op_a, int op_b, const void *alpha_at, const struct sparse *a,
                     const struct dense *b, const void *beta_at, const struct dense *c) {
    bool flips_a = op_a == rocsparse_operation_transpose, flips_b = op_b == rocsparse_operation_transpose;
    stand_in_require(a->type == c->type && b->type == c->type, "operands must have one type");
    stand_in_require(b->order == c->order, "dense operands must have one order");
    stand_in_require((flips_a ? a->columns : a->rows) == c->rows && (flips_b ? b->rows : b->columns) == c->columns &&
                         (flips_a ? a->rows : a->columns) == (flips_b ? b->columns : b->rows),
                     "sizes must agree");
    int type = c->type;
    Number alpha = scalar(handle, alpha_at, type), beta = scalar(handle, beta_at, type);
    struct entry *entries = entries_of(handle, a);
    const void *in = stand_in_read(handle->stream, b->values, dense_bytes(b));
    void *out = stand_in_write(handle->stream, (void *)c->values, dense_bytes(c));
    for (int64_t j = 0; j < c->columns; j++) {
        for (int64_t i = 0; i < c->rows; i++) {
            bool hides = beta == 0 && !flips_a && !a->coordinates;
            put(out, type, place(c, i, j), hides ? 0 : beta * get(out, type, place(c, i, j)));
        }
        for (struct entry *e = entries; e < entries + a->nnz; e++) {
            int64_t to = place(c, flips_a ? e->column : e->row, j), k = flips_a ? e->row : e->column;
            put(out, type, to, get(out, type, to) + alpha * e->value * get(in, type, flips_b ? place(b, j, k) : place(b, k, j)));
        }
    }
    free(entries);
}

rocsparse_status rocsparse_spmm(rocsparse_handle handle, int op_a, int op_b, const void *alpha, const void *a,
                                const void *b, const void *beta, void *c, int type, int algorithm, int stage,
                                size_t *size, void *buffer) {
    stand_in_require(type == ((struct dense *)c)->type, "the compute type must be the operands'");
    if (stage == rocsparse_spmm_stage_buffer_size) return answer_size(size);
    if (stage == rocsparse_spmm_stage_compute) multiply(handle, op_a, op_b, alpha, a, b, beta, c);
    return finish(handle, buffer);
}

#define CSRMV(letter, T, type)                                                                                          \
    rocsparse_status rocsparse_##letter##csrmv(rocsparse_handle handle, int op, int m, int n, int nnz, const T *alpha,  \
                                               rocsparse_mat_descr descriptor, const T *values, const int *offsets,     \
                                               const int *indices, rocsparse_mat_info info, const T *x, const T *beta,  \
                                               T *y) {                                                                  \
        struct sparse a = csr(type, m, n, nnz, descriptor, values, offsets, indices);                                   \
        struct dense in = {op == rocsparse_operation_none ? n : m, 1, 1, x, type, rocsparse_order_row};                 \
        struct dense out = {op == rocsparse_operation_none ? m : n, 1, 1, y, type, rocsparse_order_row};                \
        multiply(handle, op, rocsparse_operation_none, alpha, &a, &in, beta, &out);                                     \
        stand_in_finish(((struct handle *)handle)->stream);                                                             \
        return rocsparse_status_success;                                                                                \
    }
EACH_TYPE(CSRMV)

#define SAMPLING rocsparse_handle session, int op_a, int op_b, const void *alpha_at, const void *left, const void *right, \
                 const void *beta_at, void *result, int type, int algorithm

rocsparse_status rocsparse_sddmm_buffer_size(SAMPLING, size_t *size) {
    return answer_size(size);
}

rocsparse_status rocsparse_sddmm_preprocess(SAMPLING, void *buffer) {
    return finish(session, buffer);
}

rocsparse_status rocsparse_sddmm(SAMPLING, void *buffer) {
    const struct handle *handle = session;
    const struct dense *a = left, *b = right;
    const struct sparse *c = result;
    stand_in_require(op_a == rocsparse_operation_none && op_b == op_a, "transposed sampling is not simulated");
    stand_in_require(a->rows == c->rows && a->columns == b->rows && b->columns == c->columns, "sizes must agree");
    stand_in_require(a->type == type && b->type == type && c->type == type, "operands must have one type");
    Number alpha = scalar(handle, alpha_at, type), beta = scalar(handle, beta_at, type);
    struct entry *entries = entries_of(handle, c);
    const void *x = stand_in_read(handle->stream, a->values, dense_bytes(a));
    const void *y = stand_in_read(handle->stream, b->values, dense_bytes(b));
    void *out = stand_in_write(handle->stream, (void *)c->values, c->nnz * bytes_of(type));
    for (struct entry *e = entries; e < entries + c->nnz; e++) {
        Number sum = 0;
        for (int64_t k = 0; k < a->columns; k++) sum += get(x, type, place(a, e->row, k)) * get(y, type, place(b, k, e->column));
        put(out, type, e - entries, alpha * sum + beta * e->value);
    }
    free(entries);
    return finish(handle, buffer);
}

/* Writes the offsets of a product, or with `indices` the rest of it. */
static rocsparse_status multiply_sparse(const struct handle *handle, Number alpha, struct sparse a, struct sparse b,
                                        const struct descriptor *c, int *offsets, int *indices, void *values, int *total,
                                        const struct info *info, void *buffer) {
    stand_in_require(info->is_sized_product, "csrgemm_buffer_size must come first, with a null beta");
    struct entry *left = entries_of(handle, &a), *right = entries_of(handle, &b);
    int *starts = stand_in_write(handle->stream, offsets, (a.rows + 1) * sizeof *offsets), count = 0;
    int nnz = indices ? starts[a.rows] - c->base : 0;
    int *columns = stand_in_write(handle->stream, indices, nnz * sizeof *indices);
    void *sums = stand_in_write(handle->stream, values, nnz * bytes_of(a.type));
    for (int64_t row = 0; row <= a.rows; row++) {
        stand_in_require(!indices || starts[row] == count + c->base, "the offsets must be those of csrgemm_nnz");
        starts[row] = count + c->base;
        for (int64_t column = 0; column < b.columns; column++) {
            Number sum = 0;
            bool present = false;
            for (struct entry *l = left; l < left + a.nnz; l++) {
                for (struct entry *r = right; l->row == row && r < right + b.nnz; r++) {
                    if (r->row == l->column && r->column == column) present = true, sum += l->value * r->value;
                }
            }
            if (present && indices) columns[count] = column + c->base, put(sums, a.type, count, alpha * sum);
            count += present;
        }
    }
    bool on_device = handle->pointer_mode == rocsparse_pointer_mode_device;
    if (total) *(int *)(on_device ? stand_in_write(handle->stream, total, sizeof *total) : total) = count;
    free(left);
    free(right);
    return finish(handle, buffer);
}

#define SHAPE rocsparse_handle handle, int op_a, int op_b, int m, int n, int k
#define PATTERN(x) rocsparse_mat_descr x, int x##_nnz, const int *x##_offsets, const int *x##_indices
#define FACTOR(x, T) rocsparse_mat_descr x, int x##_nnz, const T *x##_values, const int *x##_offsets, const int *x##_indices

rocsparse_status rocsparse_csrgemm_nnz(SHAPE, PATTERN(a), PATTERN(b), PATTERN(d), rocsparse_mat_descr c, int *offsets,
                                       int *total, rocsparse_mat_info info, void *buffer) {
    int any = rocsparse_datatype_f32_r;
    return multiply_sparse(handle, 1, csr(any, m, k, a_nnz, a, NULL, a_offsets, a_indices),
                           csr(any, k, n, b_nnz, b, NULL, b_offsets, b_indices), c, offsets, NULL, NULL, total, info, buffer);
}

#define CSRGEMM(letter, T, type)                                                                                        \
    rocsparse_status rocsparse_##letter##csrgemm_buffer_size(SHAPE, const T *alpha, PATTERN(a), PATTERN(b),             \
                                                             const T *beta, PATTERN(d), rocsparse_mat_info info,        \
                                                             size_t *size) {                                            \
        ((struct info *)info)->is_sized_product = alpha && !beta && op_a == rocsparse_operation_none && op_b == op_a;   \
        return answer_size(size);                                                                                       \
    }                                                                                                                   \
    rocsparse_status rocsparse_##letter##csrgemm(SHAPE, const T *alpha, FACTOR(a, T), FACTOR(b, T), const T *beta,      \
                                                 FACTOR(d, T), rocsparse_mat_descr c, T *values, const int *offsets,    \
                                                 int *indices, rocsparse_mat_info info, void *buffer) {                 \
        return multiply_sparse(handle, scalar(handle, alpha, type), csr(type, m, k, a_nnz, a, a_values, a_offsets, a_indices), \
                               csr(type, k, n, b_nnz, b, b_values, b_offsets, b_indices), c, (int *)offsets, indices,   \
                               values, NULL, info, buffer);                                                             \
    }
EACH_TYPE(CSRGEMM)

rocsparse_status rocsparse_coosort_buffer_size(rocsparse_handle handle, int m, int n, int nnz, const int *rows,
                                               const int *columns, size_t *size) {
    return answer_size(size);
}

struct key {
    int row, column, position, carried;
};

static int compare_keys(const void *left, const void *right) {
    const struct key *a = left, *b = right;
    return a->row != b->row ? a->row - b->row : a->column != b->column ? a->column - b->column : a->position - b->position;
}

rocsparse_status rocsparse_coosort_by_row(rocsparse_handle handle, int m, int n, int nnz, int *rows, int *columns,
                                          int *order, void *buffer) {
    hipStream_t stream = ((struct handle *)handle)->stream;
    rows = stand_in_write(stream, rows, nnz * sizeof *rows);
    columns = stand_in_write(stream, columns, nnz * sizeof *columns);
    order = stand_in_write(stream, order, nnz * sizeof *order);
    struct key *keys = malloc(nnz * sizeof *keys);
    for (int i = 0; i < nnz; i++) {
        stand_in_require(rows[i] <= m && columns[i] <= n, "indices must be in range");
        keys[i] = (struct key){rows[i], columns[i], i, order[i]};
    }
    qsort(keys, nnz, sizeof *keys, compare_keys);
    for (int i = 0; i < nnz; i++) rows[i] = keys[i].row, columns[i] = keys[i].column, order[i] = keys[i].carried;
    free(keys);
    return finish(handle, buffer);
}
