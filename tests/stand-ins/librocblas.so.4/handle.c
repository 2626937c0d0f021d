#include "handle.h"

/* ROCm 6 refuses more on GPUs whose grids are no deeper than this. */
enum { GREATEST_BATCH = 1 << 16 };

rocblas_status rocblas_create_handle(rocblas_handle *out) {
    Handle *handle = *out = calloc(1, sizeof(Handle));
    handle->device = current_device();
    return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle) {
    free(handle);
    return rocblas_status_success;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
    ((Handle *)handle)->stream = stream;
    return rocblas_status_success;
}

rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode mode) {
    stand_in_require(mode == rocblas_pointer_mode_host || mode == rocblas_pointer_mode_device, "a mode must be valid");
    ((Handle *)handle)->scalars_on_device = mode == rocblas_pointer_mode_device;
    return rocblas_status_success;
}

rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode mode) {
    stand_in_require(mode == rocblas_atomics_allowed || mode == rocblas_atomics_not_allowed, "a mode must be valid");
    return rocblas_status_success;
}

const char *rocblas_status_to_string(rocblas_status status) {
    return status == rocblas_status_success ? "rocblas_status_success" : "<undefined rocblas_status value>";
}

const void *scalars(const Handle *handle, Type type, const void *address, int count) {
    return handle->scalars_on_device ? stand_in_read(stream_of(handle), address, count * bytes_of(type)) : address;
}

void *results(const Handle *handle, Type type, void *address, int count) {
    return handle->scalars_on_device ? stand_in_write(stream_of(handle), address, count * bytes_of(type)) : address;
}

Number factor(const Handle *handle, Type type, const void *address) {
    return load(type, scalars(handle, type, address, 1));
}

rocblas_status done(const Handle *handle) {
    stand_in_finish(stream_of(handle));
    return rocblas_status_success;
}

bool is_left(rocblas_side side) {
    stand_in_require(side == rocblas_side_left || side == rocblas_side_right, "a side must be valid");
    return side == rocblas_side_left;
}

Matrix half(Matrix square, Structure structure, rocblas_fill fill) {
    stand_in_require(fill == rocblas_fill_upper || fill == rocblas_fill_lower, "a fill must be valid");
    square.structure = structure;
    square.upper = fill == rocblas_fill_upper;
    *(square.upper ? &square.below : &square.above) = 0;
    return square;
}

Matrix triangle(Matrix square, rocblas_fill fill, rocblas_operation operation, rocblas_diagonal diagonal) {
    square.unit = diagonal == rocblas_diagonal_unit;
    stand_in_require(square.unit || diagonal == rocblas_diagonal_non_unit, "a diagonal must be valid");
    return applied(operation, half(square, TRIANGULAR, fill));
}

void check_batch(Batch batch) {
    stand_in_require(batch.count >= 0 && batch.count <= GREATEST_BATCH, "a batch must fit the grid");
}

/* One copy for a whole strided batch, since each costs a wait. */
static Matrix all_members(hipStream_t stream, Matrix m, int64_t stride, int count, bool written) {
    int64_t reach = stride * (count - 1) * bytes_of(m.type), below = reach < 0 ? reach : 0;
    char *first = (char *)m.data + below;
    size_t bytes = span_of(m) == 0 ? 0 : span_of(m) + llabs(reach);
    m.data = (written ? stand_in_write(stream, first, bytes) : stand_in_read(stream, first, bytes)) - below;
    return m;
}

rocblas_status product(Handle *handle, Type factors, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c,
                       Batch batch) {
    hipStream_t stream = stream_of(handle);
    Number first = factor(handle, factors, alpha), second = factor(handle, factors, beta);
    check_batch(batch);
    stand_in_require(b.step != 0 || b.storage != VECTOR, "an increment must not be 0");
    if (batch.by_pointers) {
        bool reads = first != 0 && a.columns > 0;
        for (int i = 0; i < batch.count; i++) {
            multiply_there(stream, first, reads ? listed(stream, a, i) : a, reads ? listed(stream, b, i) : b, second,
                           listed(stream, c, i));
        }
        return done(handle);
    }
    if (first != 0) {
        a = all_members(stream, a, batch.a, batch.count, false);
        b = all_members(stream, b, batch.b, batch.count, false);
    }
    c = all_members(stream, c, batch.c, batch.count, true);
    for (int i = 0; i < batch.count; i++) {
        multiply(first, strided(a, batch.a, i), strided(b, batch.b, i), second, strided(c, batch.c, i));
    }
    return done(handle);
}
