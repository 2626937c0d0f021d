/* rocSPARSE's triangular solves and incomplete factorisations, on dense copies. */
#include <math.h>

#include "operands.h"

struct cell {
    Number value;
    bool present;
};

/* A square matrix with sorted rows, of which the caller frees the copy. */
static struct cell *expand(const struct handle *handle, const struct sparse *a, const struct info *info) {
    stand_in_require(info->is_analysed, "the analysis must come first");
    struct entry *entries = sorted_entries_of(handle, a);
    struct cell *cells = calloc(a->rows * a->rows, sizeof *cells);
    for (struct entry *e = entries; e < entries + a->nnz; e++) cells[e->row * a->rows + e->column] = (struct cell){e->value, true};
    free(entries);
    return cells;
}

static rocsparse_status analyse(const struct handle *handle, struct sparse a, struct info *info, void *buffer) {
    free(sorted_entries_of(handle, &a));
    info->is_analysed = true;
    return finish(handle, buffer);
}

static rocsparse_status solve(const struct handle *handle, int op_a, int op_b, const void *alpha_at, struct sparse a,
                              const struct descriptor *descriptor, struct dense b, const struct info *info, void *buffer) {
    stand_in_require(op_b == rocsparse_operation_transpose && b.ld >= b.columns, "only rows of right-hand sides are simulated");
    bool transposed = op_a == rocsparse_operation_transpose;
    bool backwards = (descriptor->fill_mode == rocsparse_fill_mode_upper) != transposed;
    int64_t n = a.rows;
    Number alpha = scalar(handle, alpha_at, a.type);
    struct cell *cells = expand(handle, &a, info);
    void *x = stand_in_write(handle->stream, (void *)b.values, dense_bytes(&b));
    for (int64_t side = 0; side < b.columns; side++) {
        for (int64_t i = backwards ? n - 1 : 0; i >= 0 && i < n; i += backwards ? -1 : 1) {
            Number rest = alpha * get(x, a.type, place(&b, i, side));
            for (int64_t j = backwards ? i + 1 : 0; j < (backwards ? n : i); j++) {
                rest -= cells[transposed ? j * n + i : i * n + j].value * get(x, a.type, place(&b, j, side));
            }
            put(x, a.type, place(&b, i, side), descriptor->diag_type == rocsparse_diag_type_unit ? rest : rest / cells[i * n + i].value);
        }
    }
    free(cells);
    return finish(handle, buffer);
}

/* Eliminates a column at a time, as the dense methods do, dropping what falls outside the pattern. */
static rocsparse_status factorise(const struct handle *handle, bool cholesky, struct sparse a, struct info *info, void *buffer) {
    int64_t n = a.rows;
    struct cell *cells = expand(handle, &a, info);
    for (int64_t k = 0; k < n; k++) {
        struct cell *pivot = &cells[k * n + k];
        if (cholesky) pivot->value = sqrt(fabs(creal(pivot->value)));
        if (info->boost_value && cabs(pivot->value) <= creal(scalar(handle, info->boost_tolerance, rocsparse_datatype_f64_r))) {
            pivot->value = scalar(handle, info->boost_value, a.type);
        }
        if (pivot->value == 0 && info->zero_pivot < 0) info->zero_pivot = k + a.base;
        for (int64_t i = k + 1; i < n && pivot->value != 0; i++) {
            if (!cells[i * n + k].present) continue;
            Number factor = cells[i * n + k].value /= pivot->value;
            for (int64_t j = k + 1; j < (cholesky ? i + 1 : n); j++) {
                Number other = cholesky ? conj(cells[j * n + k].value) : cells[k * n + j].value;
                if (cells[i * n + j].present) cells[i * n + j].value -= factor * other;
            }
        }
    }
    void *values = stand_in_write(handle->stream, (void *)a.values, a.nnz * bytes_of(a.type));
    for (int64_t i = 0, entry = 0; i < n * n; i++) {
        if (cells[i].present) put(values, a.type, entry++, cells[i].value);
    }
    free(cells);
    return finish(handle, buffer);
}

rocsparse_status rocsparse_csrilu0_zero_pivot(rocsparse_handle session, rocsparse_mat_info info, int *position) {
    const struct handle *handle = session;
    int found = ((struct info *)info)->zero_pivot;
    bool on_device = handle->pointer_mode == rocsparse_pointer_mode_device;
    *(int *)(on_device ? stand_in_write(handle->stream, position, sizeof *position) : position) = found;
    stand_in_finish(handle->stream);
    return found < 0 ? rocsparse_status_success : rocsparse_status_zero_pivot;
}

rocsparse_status rocsparse_csric0_zero_pivot(rocsparse_handle handle, rocsparse_mat_info info, int *position) {
    return rocsparse_csrilu0_zero_pivot(handle, info, position);
}

#define SQUARE(type) csr(type, m, m, nnz, descriptor, values, offsets, indices)
#define ARRAYS(V) rocsparse_mat_descr descriptor, V *values, const int *offsets, const int *indices
#define SYSTEM(T, B) rocsparse_handle handle, int op_a, int op_b, int m, int sides, int nnz, const T *alpha, \
                     ARRAYS(const T), B *b, int ld, rocsparse_mat_info info
#define MATRIX(V) rocsparse_handle handle, int m, int nnz, ARRAYS(V), rocsparse_mat_info info

#define CSRSM(letter, T, type)                                                                                          \
    rocsparse_status rocsparse_##letter##csrsm_buffer_size(SYSTEM(T, const T), int policy, size_t *size) {              \
        return answer_size(size);                                                                                       \
    }                                                                                                                   \
    rocsparse_status rocsparse_##letter##csrsm_analysis(SYSTEM(T, const T), int reuse, int policy, void *buffer) {      \
        return analyse(handle, SQUARE(type), info, buffer);                                                             \
    }                                                                                                                   \
    rocsparse_status rocsparse_##letter##csrsm_solve(SYSTEM(T, T), int policy, void *buffer) {                          \
        struct dense x = {m, sides, ld, b, type, rocsparse_order_row};                                                  \
        return solve(handle, op_a, op_b, alpha, SQUARE(type), descriptor, x, info, buffer);                             \
    }
EACH_TYPE(CSRSM)

#define FACTORISATION(name, cholesky, T, type)                                                                          \
    rocsparse_status rocsparse_##name##_buffer_size(MATRIX(const T), size_t *size) {                                    \
        return answer_size(size);                                                                                       \
    }                                                                                                                   \
    rocsparse_status rocsparse_##name##_analysis(MATRIX(const T), int reuse, int policy, void *buffer) {                \
        return analyse(handle, SQUARE(type), info, buffer);                                                             \
    }                                                                                                                   \
    rocsparse_status rocsparse_##name(MATRIX(T), int policy, void *buffer) {                                            \
        return factorise(handle, cholesky, SQUARE(type), info, buffer);                                                 \
    }
#define FACTORISATIONS(letter, T, type) \
    FACTORISATION(letter##csrilu0, false, T, type) FACTORISATION(letter##csric0, true, T, type)
EACH_TYPE(FACTORISATIONS)

#define BOOST(letters, T)                                                                                               \
    rocsparse_status rocsparse_##letters##csrilu0_numeric_boost(rocsparse_handle handle, rocsparse_mat_info info,       \
                                                                int enable, const double *tolerance, const T *value) {  \
        ((struct info *)info)->boost_tolerance = tolerance;                                                             \
        ((struct info *)info)->boost_value = enable ? value : NULL;                                                     \
        return rocsparse_status_success;                                                                                \
    }
BOOST(ds, float)
BOOST(d, double)
BOOST(dc, rocsparse_float_complex)
BOOST(z, rocsparse_double_complex)
