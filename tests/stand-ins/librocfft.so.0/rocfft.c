/*
 * rocFFT, as far as Heddle calls it. It takes the liberties that the real one does: a plan of more than one stage needs
 * a work buffer and scribbles on it, and a real inverse transform spoils its input.
 */
#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

#include "rocfft.binding.h"

/* Axes are innermost first, and the fourth is the batch. */
struct side {
    int type;
    size_t rank, length[4], stride[4];
};

struct plan {
    struct side in, out;
    size_t length[4], scalar_bytes;
    int type, device;
    bool in_place;
};

struct info {
    hipStream_t stream;
    void *work;
    size_t work_bytes;
};

static bool is_set_up;

static int current_device(void) {
    int device, (*get_device)(int *) = stand_in_hip("hipGetDevice");
    stand_in_require(get_device(&device) == 0, "a device must be current");
    return device;
}

rocfft_status rocfft_setup(void) {
    is_set_up = true;
    return rocfft_status_success;
}

rocfft_status rocfft_plan_description_create(rocfft_plan_description *description) {
    *description = calloc(1, sizeof(struct plan));
    return rocfft_status_success;
}

rocfft_status rocfft_plan_description_destroy(rocfft_plan_description description) {
    free(description);
    return rocfft_status_success;
}

static struct side side_of(int type, const size_t *offsets, size_t rank, const size_t *strides, size_t distance) {
    stand_in_require(!offsets && rank >= 1 && rank <= 3, "only layouts of one to three axes without offsets are simulated");
    struct side side = {type, rank, .stride[3] = distance};
    memcpy(side.stride, strides, rank * sizeof *strides);
    return side;
}

rocfft_status rocfft_plan_description_set_data_layout(rocfft_plan_description description, rocfft_array_type in_type,
                                                      rocfft_array_type out_type, const size_t *in_offsets,
                                                      const size_t *out_offsets, size_t in_rank, const size_t *in_strides,
                                                      size_t in_distance, size_t out_rank, const size_t *out_strides,
                                                      size_t out_distance) {
    struct plan *layout = description;
    layout->in = side_of(in_type, in_offsets, in_rank, in_strides, in_distance);
    layout->out = side_of(out_type, out_offsets, out_rank, out_strides, out_distance);
    return rocfft_status_success;
}

static size_t parts(const struct side *side) {
    return side->type == rocfft_array_type_real ? 1 : 2;
}

static void check_layouts(const struct plan *plan, size_t rank) {
    bool real = plan->type >= rocfft_transform_type_real_forward, forward = plan->type == rocfft_transform_type_real_forward;
    int signal = real ? rocfft_array_type_real : rocfft_array_type_complex_interleaved;
    int spectrum = real ? rocfft_array_type_hermitian_interleaved : rocfft_array_type_complex_interleaved;
    stand_in_require(plan->in.type == (forward ? signal : spectrum) && plan->out.type == (forward ? spectrum : signal),
                     "the array types must suit the transform");
    stand_in_require(plan->in.rank == rank && plan->out.rank == rank, "there must be a stride for each length");
    for (size_t axis = 0; axis < 4 && plan->in_place; axis++) {
        size_t in = plan->in.stride[axis], out = plan->out.stride[axis];
        stand_in_require(real && axis == 0 ? in == 1 && out == 1 : in * parts(&plan->in) == out * parts(&plan->out),
                         "in place, input and output must have matching strides and distances");
    }
}

rocfft_status rocfft_plan_create(rocfft_plan *result, rocfft_result_placement placement, rocfft_transform_type type,
                                 rocfft_precision precision, size_t rank, const size_t *lengths, size_t batch,
                                 rocfft_plan_description description) {
    stand_in_require(is_set_up, "rocfft_setup must come first");
    struct plan *plan = *result = memcpy(malloc(sizeof *plan), description, sizeof *plan);
    plan->type = type;
    plan->device = current_device();
    plan->in_place = placement == rocfft_placement_inplace;
    plan->scalar_bytes = precision == rocfft_precision_double ? sizeof(double) : sizeof(float);
    for (size_t axis = 0; axis < 4; axis++) {
        plan->length[axis] = axis < rank ? lengths[axis] : axis == 3 ? batch : 1;
        plan->in.length[axis] = plan->out.length[axis] = plan->length[axis];
    }
    if (type == rocfft_transform_type_real_forward) plan->out.length[0] = lengths[0] / 2 + 1;
    if (type == rocfft_transform_type_real_inverse) plan->in.length[0] = lengths[0] / 2 + 1;
    check_layouts(plan, rank);
    return rocfft_status_success;
}

rocfft_status rocfft_plan_destroy(rocfft_plan plan) {
    free(plan);
    return rocfft_status_success;
}

static size_t count(const size_t length[4]) {
    return length[0] * length[1] * length[2] * length[3];
}

rocfft_status rocfft_plan_get_work_buffer_size(rocfft_plan handle, size_t *bytes) {
    const struct plan *plan = handle;
    *bytes = plan->in.rank == 1 && plan->length[0] % 2 == 0 ? 0 : count(plan->length) * 2 * plan->scalar_bytes;
    return rocfft_status_success;
}

rocfft_status rocfft_execution_info_create(rocfft_execution_info *info) {
    *info = calloc(1, sizeof(struct info));
    return rocfft_status_success;
}

rocfft_status rocfft_execution_info_destroy(rocfft_execution_info info) {
    free(info);
    return rocfft_status_success;
}

rocfft_status rocfft_execution_info_set_stream(rocfft_execution_info info, void *stream) {
    ((struct info *)info)->stream = stream;
    return rocfft_status_success;
}

rocfft_status rocfft_execution_info_set_work_buffer(rocfft_execution_info info, void *work, size_t bytes) {
    stand_in_require(work && bytes, "a work buffer must not be empty");
    ((struct info *)info)->work = work;
    ((struct info *)info)->work_bytes = bytes;
    return rocfft_status_success;
}

/* Decimation in time by the smallest factor, or for a long prime Bluestein's convolution. */
static void transform_line(double complex *to, const double complex *from, size_t n, size_t stride, int sign);

static void convolve_chirp(double complex *to, const double complex *from, size_t n, size_t stride, int sign) {
    size_t padded = 1;
    while (padded < 2 * n) padded *= 2;
    double complex *a = calloc(4 * padded, sizeof *a), *b = a + padded, *spectra = b + padded;
    for (size_t k = 0; k < n; k++) {
        to[k] = cexp(sign * M_PI * I * (k * k % (2 * n)) / n);
        a[k] = from[k * stride] * to[k];
        b[k] = b[(padded - k) % padded] = conj(to[k]);
    }
    transform_line(spectra, a, padded, 1, -1);
    transform_line(spectra + padded, b, padded, 1, -1);
    for (size_t k = 0; k < padded; k++) spectra[k] *= spectra[padded + k] / padded;
    transform_line(a, spectra, padded, 1, 1);
    for (size_t k = 0; k < n; k++) to[k] *= a[k];
    free(a);
}

static void transform_line(double complex *to, const double complex *from, size_t n, size_t stride, int sign) {
    enum { MOST_RADIX = 13 };
    size_t radix = 2;
    while (radix <= MOST_RADIX && n % radix) radix++;
    if (n == 1) {
        *to = *from;
    } else if (radix > MOST_RADIX) {
        convolve_chirp(to, from, n, stride, sign);
    } else {
        size_t part = n / radix;
        for (size_t r = 0; r < radix; r++) transform_line(to + r * part, from + r * stride, part, stride * radix, sign);
        for (size_t k = 0; k < part; k++) {
            double complex terms[MOST_RADIX];
            for (size_t r = 0; r < radix; r++) terms[r] = to[r * part + k];
            for (size_t at = k; at < n; at += part) {
                double complex root = cexp(sign * 2 * M_PI * I * at / n);
                to[at] = 0;
                for (size_t r = radix; r-- > 0;) to[at] = to[at] * root + terms[r];
            }
        }
    }
}

static void transform_all(double complex *data, const size_t length[4], int sign) {
    for (size_t axis = 0, stride = 1; axis < 3; stride *= length[axis++]) {
        size_t n = length[axis];
        double complex *line = malloc(n * sizeof *line);
        for (size_t i = 0; i < count(length) / n; i++) {
            double complex *first = data + i / stride * stride * n + i % stride;
            transform_line(line, first, n, stride, sign);
            for (size_t k = 0; k < n; k++) first[k * stride] = line[k];
        }
        free(line);
    }
}

/* Where element i of the full array is on a side, in scalars. Beyond a spectrum's end, that is its mirror image. */
static size_t place(const struct plan *plan, const struct side *side, size_t i, bool *mirrored) {
    size_t offset = 0;
    *mirrored = i % plan->length[0] >= side->length[0];
    for (size_t axis = 0; axis < 4; i /= plan->length[axis++]) {
        size_t n = plan->length[axis];
        offset += (*mirrored && axis < 3 ? (n - i % n) % n : i % n) * side->stride[axis];
    }
    return offset * parts(side);
}

static size_t span_bytes(const struct plan *plan, const struct side *side) {
    size_t elements = 1;
    for (size_t axis = 0; axis < 4; axis++) elements += (side->length[axis] - 1) * side->stride[axis];
    return elements * parts(side) * plan->scalar_bytes;
}

static double load(const struct plan *plan, const void *array, size_t at) {
    return plan->scalar_bytes == sizeof(float) ? ((const float *)array)[at] : ((const double *)array)[at];
}

static void store(const struct plan *plan, void *array, size_t at, double value) {
    if (plan->scalar_bytes == sizeof(float)) {
        ((float *)array)[at] = value;
    } else {
        ((double *)array)[at] = value;
    }
}

rocfft_status rocfft_execute(rocfft_plan handle, void **inputs, void **outputs, rocfft_execution_info info_handle) {
    const struct plan *plan = handle;
    const struct info *info = info_handle;
    size_t work_bytes, total = count(plan->length);
    rocfft_plan_get_work_buffer_size(handle, &work_bytes);
    stand_in_require(plan->device == current_device(), "a plan must run on the device that it was made for");
    stand_in_require(info->work_bytes >= work_bytes, "the work buffer must be large enough");
    stand_in_require(plan->in_place || inputs[0] != outputs[0], "a plan that is not in place needs two arrays");
    memset(stand_in_write(info->stream, info->work, work_bytes), 0xff, work_bytes);

    bool spoils = plan->type == rocfft_transform_type_real_inverse, mirrored;
    void *in = spoils ? stand_in_write(info->stream, inputs[0], span_bytes(plan, &plan->in))
                      : (void *)stand_in_read(info->stream, inputs[0], span_bytes(plan, &plan->in));
    double complex *data = malloc(total * sizeof *data);
    for (size_t i = 0; i < total; i++) {
        size_t at = place(plan, &plan->in, i, &mirrored);
        data[i] = CMPLX(load(plan, in, at), parts(&plan->in) == 1 ? 0 : load(plan, in, at + 1) * (mirrored ? -1 : 1));
    }
    /* The real library may use all of an array that it writes to, the gaps between its elements too. */
    if (spoils) memset(in, 0xff, span_bytes(plan, &plan->in));
    transform_all(data, plan->length, spoils || plan->type == rocfft_transform_type_complex_inverse ? 1 : -1);
    void *out = stand_in_write(info->stream, plan->in_place ? inputs[0] : outputs[0], span_bytes(plan, &plan->out));
    memset(out, 0xff, span_bytes(plan, &plan->out));
    for (size_t i = 0; i < total; i++) {
        size_t at = place(plan, &plan->out, i, &mirrored);
        if (!mirrored) store(plan, out, at, creal(data[i]));
        if (!mirrored && parts(&plan->out) == 2) store(plan, out, at + 1, cimag(data[i]));
    }
    free(data);
    stand_in_finish(info->stream);
    return rocfft_status_success;
}
