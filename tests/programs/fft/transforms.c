/* Every type, rank, placement and layout of cuFFT against the definition of the transform. */
#include "reference.h"

typedef enum { HALF, BFLOAT, SINGLE, DOUBLE } Precision;
typedef enum { FORWARD, INVERSE, REAL_TO_COMPLEX, COMPLEX_TO_REAL } Kind;
typedef enum { PLAN, MAKE_PLAN, PLAN_MANY, MAKE_PLAN_MANY, MAKE_PLAN_MANY_64, XT } Planner;

/* An advanced layout, or with embed[0] == 0 the basic one. */
typedef struct {
    long long embed[3], stride, distance;
} Layout;

typedef struct {
    int rank;
    long long n[3], batch;
    Layout in, out;
    bool in_place;
    Precision precision;
    Kind kind;
    Planner planner;
} Case;

/* Where one side's elements are, with the axes padded to three from the left. */
typedef struct {
    long long n[3], stride[3], distance, scalars;
    int parts;
} Side;

static const size_t scalar_bytes[] = {2, 2, 4, 8};
static const double epsilon[] = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-52};
static const double UNTOUCHED = 96;

static void put(void *array, Precision precision, long long i, double value) {
    float single = value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    if (precision == HALF) ((_Float16 *)array)[i] = value;
    if (precision == BFLOAT) ((uint16_t *)array)[i] = (bits + 0x8000) >> 16;
    if (precision == SINGLE) ((float *)array)[i] = single;
    if (precision == DOUBLE) ((double *)array)[i] = value;
}

static double get(const void *array, Precision precision, long long i) {
    if (precision == HALF) return ((const _Float16 *)array)[i];
    if (precision == SINGLE) return ((const float *)array)[i];
    if (precision == DOUBLE) return ((const double *)array)[i];
    uint32_t bits = (uint32_t)((const uint16_t *)array)[i] << 16;
    float single;
    memcpy(&single, &bits, sizeof single);
    return single;
}

static Side side_of(const Case *c, const Layout *layout, bool real) {
    Side side = {.n = {1, 1, 1}, .parts = real ? 1 : 2};
    bool basic = layout->embed[0] == 0;
    long long embed[3] = {1, 1, 1};
    memcpy(side.n + 3 - c->rank, c->n, c->rank * sizeof *c->n);
    if (c->kind >= REAL_TO_COMPLEX && !real) side.n[2] = side.n[2] / 2 + 1;
    memcpy(embed + 3 - c->rank, basic ? side.n + 3 - c->rank : layout->embed, c->rank * sizeof *embed);
    if (basic && real && c->in_place) embed[2] = (side.n[2] / 2 + 1) * 2;
    side.stride[2] = basic ? 1 : layout->stride;
    side.stride[1] = side.stride[2] * embed[2];
    side.stride[0] = side.stride[1] * embed[1];
    side.distance = basic ? side.stride[0] * embed[0] : layout->distance;
    side.scalars = ((c->batch - 1) * side.distance + side.stride[0] * side.n[0] + side.stride[2] * side.n[2]) * side.parts;
    return side;
}

/* The first scalar of element i of the full array n in a batch, or -1 if this side leaves it out. */
static long long place(const Side *side, const long long n[3], long long batch, long long i) {
    long long x = i / n[2] / n[1], y = i / n[2] % n[1], z = i % n[2];
    if (z >= side->n[2]) return -1;
    return (batch * side->distance + x * side->stride[0] + y * side->stride[1] + z * side->stride[2]) * side->parts;
}

static cufftResult make_plan(Case c, cufftHandle *plan) {
    static const cufftType types[2][4] = {{CUFFT_C2C, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R},
                                          {CUFFT_Z2Z, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};
    static const cudaDataType reals[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F};
    static const cudaDataType complexes[] = {CUDA_C_16F, CUDA_C_16BF, CUDA_C_32F, CUDA_C_64F};
    cufftType type = types[c.precision == DOUBLE][c.kind];
    int n[] = {c.n[0], c.n[1], c.n[2]};
    int *in = c.in.embed[0] ? (int[]){c.in.embed[0], c.in.embed[1], c.in.embed[2]} : NULL;
    int *out = in ? (int[]){c.out.embed[0], c.out.embed[1], c.out.embed[2]} : NULL;
    long long *in64 = in ? c.in.embed : NULL, *out64 = in ? c.out.embed : NULL;
    size_t work;
    if (c.planner != PLAN && c.planner != PLAN_MANY) OK(cufftCreate(plan));
    switch (c.planner) {
    case PLAN:
        return c.rank == 1   ? cufftPlan1d(plan, n[0], type, c.batch)
               : c.rank == 2 ? cufftPlan2d(plan, n[0], n[1], type)
                             : cufftPlan3d(plan, n[0], n[1], n[2], type);
    case MAKE_PLAN:
        return c.rank == 1   ? cufftMakePlan1d(*plan, n[0], type, c.batch, &work)
               : c.rank == 2 ? cufftMakePlan2d(*plan, n[0], n[1], type, &work)
                             : cufftMakePlan3d(*plan, n[0], n[1], n[2], type, &work);
    case PLAN_MANY:
        return cufftPlanMany(plan, c.rank, n, in, c.in.stride, c.in.distance, out, c.out.stride, c.out.distance, type,
                             c.batch);
    case MAKE_PLAN_MANY:
        return cufftMakePlanMany(*plan, c.rank, n, in, c.in.stride, c.in.distance, out, c.out.stride, c.out.distance,
                                 type, c.batch, &work);
    case MAKE_PLAN_MANY_64:
        return cufftMakePlanMany64(*plan, c.rank, c.n, in64, c.in.stride, c.in.distance, out64, c.out.stride,
                                   c.out.distance, type, c.batch, &work);
    default:
        return cufftXtMakePlanMany(*plan, c.rank, c.n, in64, c.in.stride, c.in.distance,
                                   (c.kind == REAL_TO_COMPLEX ? reals : complexes)[c.precision], out64, c.out.stride,
                                   c.out.distance, (c.kind == COMPLEX_TO_REAL ? reals : complexes)[c.precision],
                                   c.batch, &work, complexes[c.precision]);
    }
}

static cufftResult execute(const Case *c, cufftHandle plan, void *in, void *out) {
    int direction = c->kind == FORWARD || c->kind == REAL_TO_COMPLEX ? CUFFT_FORWARD : CUFFT_INVERSE;
    bool single = c->precision == SINGLE;
    if (c->planner == XT) return cufftXtExec(plan, in, out, direction);
    if (c->kind == REAL_TO_COMPLEX) return single ? cufftExecR2C(plan, in, out) : cufftExecD2Z(plan, in, out);
    if (c->kind == COMPLEX_TO_REAL) return single ? cufftExecC2R(plan, in, out) : cufftExecZ2D(plan, in, out);
    return single ? cufftExecC2C(plan, in, out, direction) : cufftExecZ2Z(plan, in, out, direction);
}

/* Fills the input. That of a complex-to-real transform is the spectrum of something real, as cuFFT demands. */
static void fill_input(const Case *c, const Side *in, const long long n[3], void *input, double complex *expected) {
    long long count = n[0] * n[1] * n[2];
    for (long long batch = 0; batch < c->batch; batch++) {
        double complex *values = expected + batch * count;
        for (long long i = 0; i < count; i++) values[i] = c->kind <= INVERSE ? sample() + I * sample() : sample();
        if (c->kind == COMPLEX_TO_REAL) reference_transform(values, n, -1);
        for (long long i = 0; i < count; i++) {
            long long at = place(in, n, batch, i);
            if (at >= 0) put(input, c->precision, at, creal(values[i]));
            if (at >= 0 && in->parts == 2) put(input, c->precision, at + 1, cimag(values[i]));
        }
    }
    /* Batches may overlap, so the other kinds read back what was left. */
    for (long long i = 0; i < count * c->batch && c->kind != COMPLEX_TO_REAL; i++) {
        long long at = place(in, n, i / count, i % count);
        expected[i] = get(input, c->precision, at) + (in->parts == 2 ? I * get(input, c->precision, at + 1) : 0);
    }
}

/* How many scalars between a spectrum's elements differ. Overwrites the elements. */
static long long changed_gaps(const Case *c, const Side *side, const void *before, void *after, long long scalars) {
    long long count = side->n[0] * side->n[1] * side->n[2], changed = 0;
    size_t bytes = scalar_bytes[c->precision];
    for (long long i = 0; i < count * c->batch; i++) {
        size_t at = place(side, side->n, i / count, i % count) * bytes;
        memcpy((char *)after + at, (const char *)before + at, 2 * bytes);
    }
    for (long long i = 0; i < scalars; i++) changed += get(before, c->precision, i) != get(after, c->precision, i);
    return changed;
}

static void check(Case c) {
    SCENE("%lld x %lld x %lld, batch %lld, strides %lld %lld, in place %d, precision %d, kind %d, planner %d", c.n[0],
          c.n[1], c.n[2], c.batch, c.in.stride, c.out.stride, c.in_place, c.precision, c.kind, c.planner);
    Side in = side_of(&c, &c.in, c.kind == REAL_TO_COMPLEX), out = side_of(&c, &c.out, c.kind == COMPLEX_TO_REAL);
    const long long *n = c.kind == COMPLEX_TO_REAL ? out.n : in.n;
    long long count = n[0] * n[1] * n[2], scalars = in.scalars > out.scalars ? in.scalars : out.scalars;
    size_t bytes = scalars * scalar_bytes[c.precision];
    void *input = malloc(bytes), *result = malloc(bytes);
    double complex *expected = malloc(count * c.batch * sizeof *expected);
    for (long long i = 0; i < scalars; i++) put(input, c.precision, i, UNTOUCHED);
    void *device_out = to_device(input, bytes);
    fill_input(&c, &in, n, input, expected);
    void *device_in = to_device(input, bytes), *target = c.in_place ? device_in : device_out;

    cufftHandle plan;
    if (OK(make_plan(c, &plan))) {
        OK(execute(&c, plan, device_in, target));
        to_host(result, target, bytes);
        OK(cufftDestroy(plan));

        double error = 0, energy = 0;
        for (long long batch = 0; batch < c.batch; batch++) {
            double complex *values = expected + batch * count;
            reference_transform(values, n, c.kind == FORWARD || c.kind == REAL_TO_COMPLEX ? -1 : 1);
            for (long long i = 0; i < count; i++) {
                long long at = place(&out, n, batch, i);
                for (int part = 0; at >= 0 && part < out.parts; part++) {
                    double wanted = part ? cimag(values[i]) : creal(values[i]);
                    error += pow(get(result, c.precision, at + part) - wanted, 2);
                    energy += wanted * wanted;
                    put(result, c.precision, at + part, UNTOUCHED);
                }
            }
        }
        /* The reference's own sums limit what can be asked of doubles. */
        NEAR(sqrt(error), 0, (c.precision == DOUBLE ? 64 : 8) * epsilon[c.precision] * sqrt(energy));
        long long written_gaps = 0;
        /* In place, a real transform's input is left over around its output. */
        bool has_leftovers = c.in_place && c.kind >= REAL_TO_COMPLEX;
        for (long long i = 0; i < scalars && !has_leftovers; i++) written_gaps += get(result, c.precision, i) != UNTOUCHED;
        EQUAL(written_gaps, 0);
        to_host(result, device_in, bytes);
        if (!c.in_place && c.kind != COMPLEX_TO_REAL) EQUAL(memcmp(result, input, bytes), 0);
        if (!c.in_place && c.kind == COMPLEX_TO_REAL) EQUAL(changed_gaps(&c, &in, input, result, scalars), 0);
    }
    release(device_in);
    release(device_out);
    free(input);
    free(result);
    free(expected);
}

/* Runs a case in single and double precision, taking the planners from `first` on in turn. */
static void check_precisions(Case c, Planner first) {
    static int turn;
    for (c.precision = SINGLE; c.precision <= DOUBLE; c.precision++) {
        c.planner = first + turn++ % (XT - first + 1);
        check(c);
    }
    turn++;
}

static void basic_layouts(void) {
    static const Case shapes[] = {
        {1, {1}, 3},          {1, {2}, 1},         {1, {7}, 5},        {1, {64}, 3},       {1, {90}, 2},
        {1, {257}, 2},        {1, {1000}, 1},      {2, {8, 16}, 1},    {2, {5, 7}, 1},     {2, {13, 6}, 3},
        {2, {1, 9}, 1},       {2, {9, 1}, 2},      {3, {4, 8, 16}, 1}, {3, {3, 5, 7}, 1},  {3, {6, 1, 10}, 2},
        {3, {11, 4, 9}, 2},   {3, {20, 18, 21}, 1}, {3, {1, 1, 1}, 2},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        Case c = shapes[i];
        for (c.kind = FORWARD; c.kind <= COMPLEX_TO_REAL; c.kind++) {
            for (int in_place = 0; in_place < 2; in_place++) {
                c.in_place = in_place;
                check_precisions(c, c.rank == 1 || c.batch == 1 ? PLAN : PLAN_MANY);
            }
        }
    }
}

/* Each case gives the signal's layout and then the spectrum's. */
static void advanced_layouts(const Case *cases, size_t count, Kind forward) {
    for (size_t i = 0; i < count; i++) {
        Case c = cases[i];
        c.kind = forward;
        check_precisions(c, PLAN_MANY);
        c.kind = forward + 1;
        c.in = cases[i].out;
        c.out = cases[i].in;
        check_precisions(c, PLAN_MANY);
    }
}

static const Case any_kind[] = {
    {1, {12}, 3, {{12}, 1, 18}, {{12}, 1, 14}},
    {1, {15}, 4, {{15}, 4, 1}, {{15}, 4, 1}},
    {1, {16}, 5, {{16}, 5, 1}, {{16}, 1, 16}},
    {1, {9}, 2, {{9}, 3, 40}, {{9}, 2, 21}},
    {1, {10}, 3, {{1}, 2, 22}, {{1}, 1, 10}},
    {2, {6, 10}, 2, {{7, 12}, 1, 90}, {{6, 11}, 1, 70}},
    {2, {5, 7}, 3, {{5, 7}, 3, 1}, {{5, 8}, 2, 83}},
    {3, {3, 4, 6}, 2, {{3, 5, 8}, 1, 124}, {{4, 4, 7}, 1, 112}},
    {3, {4, 3, 5}, 2, {{4, 4, 6}, 2, 200}, {{4, 3, 5}, 2, 1}},
};

static const Case complex_in_place[] = {
    {1, {12}, 3, {{12}, 1, 17}, {{12}, 1, 17}, true},
    {1, {15}, 4, {{15}, 4, 1}, {{15}, 4, 1}, true},
    {2, {6, 10}, 2, {{7, 12}, 2, 170}, {{7, 12}, 2, 170}, true},
    {3, {3, 4, 5}, 2, {{3, 5, 8}, 1, 124}, {{3, 5, 8}, 1, 124}, true},
};

static const Case real_in_place[] = {
    {1, {12}, 3, {{14}, 1, 20}, {{7}, 1, 10}, true},
    {1, {9}, 1, {{9}, 1, 9}, {{5}, 1, 5}, true},
    {2, {6, 9}, 2, {{7, 12}, 1, 90}, {{7, 6}, 1, 45}, true},
    {3, {3, 4, 6}, 2, {{3, 5, 8}, 1, 120}, {{3, 5, 4}, 1, 60}, true},
    {2, {4, 8}, 1, {{4, 8}, 1, 32}, {{4, 5}, 1, 20}, true},
};

/* The frames of a spectrogram. */
static void overlapping_input(void) {
    check_precisions((Case){1, {16}, 5, {{16}, 1, 4}, {{16}, 1, 16}, .kind = FORWARD}, PLAN_MANY);
    check_precisions((Case){1, {16}, 5, {{16}, 1, 4}, {{9}, 1, 9}, .kind = REAL_TO_COMPLEX}, PLAN_MANY);
}

/* Large enough to be cut into passes and parts, some of them uneven. */
static void large(void) {
    static const Case shapes[] = {
        {1, {30}, 1201},
        {2, {131, 140}, 1},
        {3, {27, 25, 30}, 2},
        {3, {3, 129, 130}, 1},
        {2, {6, 5}, 700},
        {1, {20}, 1000, {{20}, 1000, 1}, {{20}, 1000, 1}},
        {3, {28, 24, 26}, 2, {{28, 25, 28}, 1, 19600}, {{28, 25, 28}, 1, 19600}},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        Case c = shapes[i];
        c.planner = MAKE_PLAN_MANY;
        for (c.kind = FORWARD; c.kind <= COMPLEX_TO_REAL; c.kind++) {
            c.precision = c.kind == INVERSE ? DOUBLE : SINGLE;
            c.in_place = (i + c.kind) % 2 && (c.kind <= INVERSE || !c.in.embed[0]);
            check(c);
        }
    }
}

/* Too long for the definition's sums, but the spectrum of one impulse is known at every length. */
static void long_impulse(int length) {
    SCENE("an impulse in %d", length);
    enum { AT = 12345 };
    float complex *data = calloc(length, sizeof *data);
    data[AT] = 1;
    void *device = to_device(data, length * sizeof *data);
    cufftHandle plan;
    OK(cufftPlan1d(&plan, length, CUFFT_C2C, 1));
    OK(cufftExecC2C(plan, device, device, CUFFT_FORWARD));
    to_host(data, device, length * sizeof *data);
    int wrong = 0;
    for (long long k = 0; k < length; k++) wrong += !(cabs(data[k] - cexp(-2 * M_PI * I * (k * AT % length) / length)) < 1e-5);
    EQUAL(wrong, 0);
    OK(cufftDestroy(plan));
    release(device);
    free(data);
}

static void sixteen_bits(void) {
    static const Case shapes[] = {{1, {64}, 3}, {2, {8, 16}, 2}, {3, {4, 2, 8}, 1}, {1, {32}, 2, .in_place = true}};
    for (Precision precision = HALF; precision <= BFLOAT; precision++) {
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
            Case c = shapes[i];
            c.precision = precision;
            c.planner = XT;
            for (c.kind = FORWARD; c.kind <= COMPLEX_TO_REAL; c.kind++) check(c);
        }
        check((Case){1, {16}, 3, {{16}, 3, 1}, {{16}, 1, 20}, false, precision, FORWARD, XT});
    }
}

int main(void) {
    start();
    basic_layouts();
    advanced_layouts(any_kind, sizeof any_kind / sizeof *any_kind, FORWARD);
    advanced_layouts(any_kind, sizeof any_kind / sizeof *any_kind, REAL_TO_COMPLEX);
    advanced_layouts(complex_in_place, sizeof complex_in_place / sizeof *complex_in_place, FORWARD);
    advanced_layouts(real_in_place, sizeof real_in_place / sizeof *real_in_place, REAL_TO_COMPLEX);
    overlapping_input();
    large();
    long_impulse(1 << 17);
    long_impulse(100003);
    sixteen_bits();
    return finish();
}
