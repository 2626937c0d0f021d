/* The life of a cuFFT plan: bad arguments, sizes, work areas, streams and graphs. */
#include "reference.h"

enum { N = 67, BATCH = 3, COUNT = N * BATCH, BYTES = COUNT * sizeof(cufftComplex) };

static float complex signal[COUNT];
static double complex spectrum[COUNT];
static void *in, *out;

static void prepare(void) {
    for (int i = 0; i < COUNT; i++) spectrum[i] = signal[i] = sample() + I * sample();
    for (int batch = 0; batch < BATCH; batch++) reference_transform(spectrum + batch * N, (long long[]){1, 1, N}, -1);
    in = to_device(signal, BYTES);
    out = to_device(signal, BYTES);
}

/* Whether the output is the signal's spectrum. Clears it for the next test. */
static bool has_spectrum(void) {
    float complex result[COUNT];
    to_host(result, out, BYTES);
    OK(cuMemsetD8((CUdeviceptr)out, 0, BYTES));
    OK(cuCtxSynchronize());
    for (int i = 0; i < COUNT; i++) {
        if (!(cabs(result[i] - spectrum[i]) < 1e-4)) return false;
    }
    return true;
}

static void versions(void) {
    int version, major, minor, patch;
    OK(cufftGetVersion(&version));
    OK(cufftGetProperty(MAJOR_VERSION, &major));
    OK(cufftGetProperty(MINOR_VERSION, &minor));
    OK(cufftGetProperty(PATCH_LEVEL, &patch));
    EQUAL(major, CUFFT_VER_MAJOR);
    EQUAL(version, major * 1000 + minor * 100 + patch);
    EQUAL(cufftGetProperty(7, &major), CUFFT_INVALID_TYPE);
    EQUAL(cufftGetProperty(MAJOR_VERSION, NULL), CUFFT_INVALID_VALUE);
}

static cufftResult plan_many(int rank, int *n, int *in_embed, int stride, int distance, int batch) {
    cufftHandle plan;
    cufftResult result = cufftPlanMany(&plan, rank, n, in_embed, stride, distance, n, 1, 64, CUFFT_C2C, batch);
    if (result == CUFFT_SUCCESS) OK(cufftDestroy(plan));
    return result;
}

static cufftResult plan_xt(long long n, cudaDataType input, cudaDataType output, cudaDataType execution) {
    cufftHandle plan;
    size_t work;
    OK(cufftCreate(&plan));
    cufftResult result = cufftXtMakePlanMany(plan, 1, &n, NULL, 1, 0, input, NULL, 1, 0, output, 1, &work, execution);
    OK(cufftDestroy(plan));
    return result;
}

static void bad_plans(void) {
    cufftHandle plan = 77;
    int n[] = {4, 4, 2, 2};
    EQUAL(cufftCreate(NULL), CUFFT_INVALID_VALUE);
    EQUAL(cufftPlan1d(NULL, 8, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    EQUAL(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    EQUAL(cufftPlan1d(&plan, -8, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    EQUAL(cufftPlan1d(&plan, 8, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
    EQUAL(cufftPlan1d(&plan, 8, CUFFT_C2C, -1), CUFFT_INVALID_SIZE);
    EQUAL(cufftPlan1d(&plan, 8, 3, 1), CUFFT_INVALID_TYPE);
    EQUAL(cufftPlan2d(&plan, 0, 8, CUFFT_R2C), CUFFT_INVALID_SIZE);
    EQUAL(cufftPlan3d(&plan, 0, 8, 8, CUFFT_Z2D), CUFFT_INVALID_SIZE);
    EQUAL(plan, 0);
    EQUAL(plan_many(2, n, NULL, 1, 64, 2), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(0, n, n, 1, 64, 1), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(4, n, n, 1, 64, 1), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(2, n, (int[]){4, 3}, 1, 64, 2), CUFFT_SUCCESS);
    EQUAL(plan_many(2, n, (int[]){3, 4}, 1, 64, 2), CUFFT_SUCCESS);
    EQUAL(plan_many(2, n, n, 0, 64, 2), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(2, n, n, -1, 64, 2), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(2, n, n, 1, 0, 1), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(2, n, n, 1, 0, 2), CUFFT_INVALID_VALUE);
    EQUAL(plan_many(2, n, n, 1, -64, 2), CUFFT_INVALID_VALUE);
    EQUAL(plan_xt(8, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F), CUFFT_INVALID_TYPE);
    EQUAL(plan_xt(8, CUDA_C_32F, CUDA_C_64F, CUDA_C_64F), CUFFT_INVALID_TYPE);
    EQUAL(plan_xt(8, CUDA_C_32F, CUDA_C_32F, CUDA_C_64F), CUFFT_INVALID_TYPE);
    EQUAL(plan_xt(8, CUDA_C_32I, CUDA_C_32I, CUDA_C_32I), CUFFT_INVALID_TYPE);
    EQUAL(plan_xt(8, CUDA_R_32F, CUDA_C_32F, CUDA_R_32F), CUFFT_SUCCESS);
}

static void bad_handles(void) {
    cufftHandle plan;
    size_t work;
    OK(cufftCreate(&plan));
    EQUAL(cufftExecC2C(plan, in, out, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    EQUAL(cufftGetSize(plan, &work), CUFFT_INVALID_PLAN);
    OK(cufftMakePlan1d(plan, N, CUFFT_C2C, BATCH, &work));
    EQUAL(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &work), CUFFT_INVALID_PLAN);
    OK(cufftDestroy(plan));
    EQUAL(cufftDestroy(plan), CUFFT_INVALID_PLAN);
    EQUAL(cufftExecC2C(plan, in, out, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    EQUAL(cufftSetStream(plan, NULL), CUFFT_INVALID_PLAN);
    EQUAL(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &work), CUFFT_INVALID_PLAN);
    EQUAL(cufftDestroy(0), CUFFT_INVALID_PLAN);
    OK(cufftDestroy(CUFFT_PLAN_NULL));
    EQUAL(cufftDestroy(123456), CUFFT_INVALID_PLAN);
}

static void bad_executions(void) {
    cufftHandle plan;
    OK(cufftPlan1d(&plan, N, CUFFT_C2C, BATCH));
    EQUAL(cufftExecC2C(plan, in, out, 0), CUFFT_INVALID_VALUE);
    EQUAL(cufftXtExec(plan, in, out, 2), CUFFT_INVALID_VALUE);
    /* The plan has the last word on the type. */
    OK(cufftExecZ2Z(plan, in, out, CUFFT_FORWARD));
    TRUE(has_spectrum());
    OK(cufftDestroy(plan));

    OK(cufftPlan1d(&plan, 16, CUFFT_R2C, 1));
    EQUAL(cufftExecR2C(plan, (cufftReal *)in + 1, out), CUFFT_INVALID_VALUE);
    EQUAL(cufftExecC2R(plan, in, out), CUFFT_INVALID_VALUE);
    EQUAL(cufftXtExec(plan, in, out, CUFFT_INVERSE), CUFFT_INVALID_VALUE);
    EQUAL(cufftXtExec(plan, in, out, 0), CUFFT_INVALID_VALUE);
    OK(cufftDestroy(plan));
}

/* A plan needs no more than was announced for it. */
static void sizes(void) {
    int n[] = {10, 12, N};
    long long wide[] = {10, 12, N};
    for (int rank = 1; rank <= 3; rank++) {
        cufftHandle plan;
        size_t estimate = -1, estimate_many = -1, size = -1, many = -1, many64 = -1, xt = -1, made = -1, kept = -1;
        OK(cufftCreate(&plan));
        OK(rank == 1   ? cufftEstimate1d(n[0], CUFFT_D2Z, 1, &estimate)
           : rank == 2 ? cufftEstimate2d(n[0], n[1], CUFFT_D2Z, &estimate)
                       : cufftEstimate3d(n[0], n[1], n[2], CUFFT_D2Z, &estimate));
        OK(rank == 1   ? cufftGetSize1d(plan, n[0], CUFFT_D2Z, 1, &size)
           : rank == 2 ? cufftGetSize2d(plan, n[0], n[1], CUFFT_D2Z, &size)
                       : cufftGetSize3d(plan, n[0], n[1], n[2], CUFFT_D2Z, &size));
        OK(cufftEstimateMany(rank, n, NULL, 1, 0, NULL, 1, 0, CUFFT_D2Z, 1, &estimate_many));
        OK(cufftGetSizeMany(plan, rank, n, NULL, 1, 0, NULL, 1, 0, CUFFT_D2Z, 1, &many));
        OK(cufftGetSizeMany64(plan, rank, wide, NULL, 1, 0, NULL, 1, 0, CUFFT_D2Z, 1, &many64));
        OK(cufftXtGetSizeMany(plan, rank, wide, NULL, 1, 0, CUDA_R_64F, NULL, 1, 0, CUDA_C_64F, 1, &xt, CUDA_C_64F));
        OK(cufftMakePlanMany(plan, rank, n, NULL, 1, 0, NULL, 1, 0, CUFFT_D2Z, 1, &made));
        OK(cufftGetSize(plan, &kept));
        EQUAL(kept, made);
        size_t announced[] = {estimate, estimate_many, size, many, many64, xt};
        for (int i = 0; i < 6; i++) TRUE(announced[i] >= made && announced[i] < 1 << 24);
        EQUAL(cufftGetSize(plan, NULL), CUFFT_INVALID_VALUE);
        OK(cufftDestroy(plan));
    }
    size_t size;
    EQUAL(cufftEstimate1d(0, CUFFT_C2C, 1, &size), CUFFT_INVALID_SIZE);
    EQUAL(cufftEstimate1d(8, CUFFT_C2C, 1, NULL), CUFFT_INVALID_VALUE);
}

static void own_work_area(void) {
    enum { GUARD = 256 };
    cufftHandle plan;
    size_t size;
    CUdeviceptr area;
    OK(cufftCreate(&plan));
    OK(cufftSetAutoAllocation(plan, 0));
    OK(cufftMakePlan1d(plan, N, CUFFT_C2C, BATCH, &size));
    OK(cuMemAlloc(&area, size + GUARD));
    OK(cuMemsetD8(area, 0xff, size + GUARD));
    OK(cufftSetWorkArea(plan, (void *)area));
    OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    TRUE(has_spectrum());
    unsigned char guard[GUARD];
    to_host(guard, (void *)(area + size), GUARD);
    TRUE(guard[0] == 0xff && memcmp(guard, guard + 1, GUARD - 1) == 0);
    OK(cufftDestroy(plan));
    OK(cuMemFree(area));
}

static void smallest_work_area(void) {
    cufftHandle plan;
    size_t size = -1;
    OK(cufftCreate(&plan));
    OK(cufftSetAutoAllocation(plan, 0));
    OK(cufftMakePlan1d(plan, 64, CUFFT_C2C, 1, &size));
    OK(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &size));
    OK(cufftGetSize(plan, &size));
    EQUAL(size, 0);
    EQUAL(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_USER, &size), CUFFT_INVALID_PLAN);
    EQUAL(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_PERFORMANCE, &size), CUFFT_INVALID_PLAN);
    OK(cufftDestroy(plan));
    EQUAL(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &size), CUFFT_INVALID_PLAN);
}

static void properties(void) {
    cufftHandle plan;
    long long value = -1;
    OK(cufftCreate(&plan));
    OK(cufftGetPlanPropertyInt64(plan, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT, &value));
    EQUAL(value, 0);
    OK(cufftSetPlanPropertyInt64(plan, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT, 1));
    OK(cufftGetPlanPropertyInt64(plan, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT, &value));
    EQUAL(value, 1);
    OK(cufftResetPlanProperty(plan, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT));
    OK(cufftGetPlanPropertyInt64(plan, NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT, &value));
    EQUAL(value, 0);
    EQUAL(cufftGetPlanPropertyInt64(plan, NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS, &value), CUFFT_NOT_SUPPORTED);
    EQUAL(cufftSetPlanPropertyInt64(plan, 99, 1), CUFFT_INVALID_VALUE);
    OK(cufftDestroy(plan));
}

/* The transform waits for its stream. */
static void stream_order(cufftHandle plan, CUstream stream) {
    void *late = to_device((char[BYTES]){0}, BYTES);
    hold(stream);
    OK(cuMemcpyDtoDAsync((CUdeviceptr)late, (CUdeviceptr)in, BYTES, stream));
    OK(cufftExecC2C(plan, late, out, CUFFT_FORWARD));
    let_go();
    TRUE(has_spectrum());
    release(late);
}

static void capture(cufftHandle plan, CUstream stream) {
    begin_capture(stream);
    OK(cuMemcpyDtoDAsync((CUdeviceptr)out, (CUdeviceptr)in, BYTES, stream));
    OK(cufftExecC2C(plan, out, out, CUFFT_FORWARD));
    CUgraphExec graph = end_capture(stream);
    TRUE(!has_spectrum());
    for (int round = 0; round < 2; round++) {
        OK(cuGraphLaunch(graph, stream));
        TRUE(has_spectrum());
    }
    OK(cuGraphExecDestroy(graph));
}

static void streams(void) {
    cufftHandle plan;
    CUstream stream;
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cufftPlan1d(&plan, N, CUFFT_C2C, BATCH));
    OK(cufftSetStream(plan, stream));
    OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    TRUE(has_spectrum());
    stream_order(plan, stream);
    capture(plan, stream);
    for (int i = 0; i < 20; i++) OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    OK(cufftDestroy(plan));
    TRUE(has_spectrum());
    OK(cuStreamDestroy(stream));
}

/* A program's first CUDA call may be to cuFFT. */
static void first_call(void) {
    cufftHandle plan;
    OK(cufftPlan1d(&plan, N, CUFFT_C2C, BATCH));
    start();
    prepare();
    OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    TRUE(has_spectrum());
    OK(cufftDestroy(plan));
}

/* For each line of input, between which the backend changes, runs a plan and a graph that were made before. */
static void follow_swaps(void) {
    cufftHandle plan;
    CUstream stream;
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cufftPlan1d(&plan, N, CUFFT_C2C, BATCH));
    OK(cufftSetStream(plan, stream));
    begin_capture(stream);
    OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    CUgraphExec graph = end_capture(stream);
    while (next_round()) {
        OK(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
        TRUE(has_spectrum());
        OK(cuGraphLaunch(graph, stream));
        TRUE(has_spectrum());
    }
}

int main(int count, char **arguments) {
    first_call();
    if (count > 1 && strcmp(arguments[1], "swaps") == 0) {
        follow_swaps();
        return finish();
    }
    versions();
    sizes();
    own_work_area();
    smallest_work_area();
    properties();
    streams();
    bad_plans();
    bad_handles();
    bad_executions();
    return finish();
}
