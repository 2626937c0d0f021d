/* Times transforms through cuFFT and with FFTW, in turns. FFTW gets measured plans, and one thread or all if faster. */
#define _GNU_SOURCE
#include <cufft.h>
#include <fftw3.h>
#include <sched.h>

#include "library_timing.h"

typedef struct {
    cufftType type;
    int rank, n[3], batch;
} Case;

static const Case cases[] = {
    {CUFFT_C2C, 2, {64, 64}, 16},    {CUFFT_C2C, 1, {16384}, 1},      {CUFFT_C2C, 1, {1 << 20}, 1},
    {CUFFT_Z2Z, 1, {1 << 18}, 1},    {CUFFT_C2C, 1, {100003}, 1},     {CUFFT_C2C, 1, {32}, 8192},
    {CUFFT_C2C, 1, {256}, 1024},     {CUFFT_C2C, 1, {1000}, 256},     {CUFFT_C2C, 1, {2187}, 64},
    {CUFFT_C2C, 1, {1009}, 64},      {CUFFT_R2C, 1, {4096}, 128},     {CUFFT_R2C, 1, {999}, 256},
    {CUFFT_C2C, 2, {512, 512}, 1},   {CUFFT_Z2Z, 2, {300, 500}, 1},   {CUFFT_R2C, 2, {1024, 1024}, 1},
    {CUFFT_C2C, 3, {64, 64, 64}, 1}, {CUFFT_R2C, 3, {56, 56, 56}, 1}, {CUFFT_C2R, 3, {90, 90, 90}, 1},
    {CUFFT_R2C, 3, {45, 63, 75}, 1}, {CUFFT_C2C, 1, {4096}, 1},       {CUFFT_C2C, 1, {1024}, 1},
};

enum { ROUNDS = 7 };
static const double PLANNING_SECONDS = 1;

static Case current;
static void *host_in, *host_out, *device_in, *device_out, *peer;
static cufftHandle plan;

static void *plan_peer(int threads) {
    Case c = current;
    int row = c.n[c.rank - 1], count = c.n[0] * (c.rank > 1 ? c.n[1] : 1) * (c.rank > 2 ? c.n[2] : 1);
    int half = count / row * (row / 2 + 1);
    fftw_plan_with_nthreads(threads);
    fftwf_plan_with_nthreads(threads);
#define ARRAYS(in_distance, out_distance) c.rank, c.n, c.batch, host_in, NULL, 1, in_distance, host_out, NULL, 1, out_distance
    if (c.type == CUFFT_Z2Z) return fftw_plan_many_dft(ARRAYS(count, count), FFTW_FORWARD, FFTW_MEASURE);
    if (c.type == CUFFT_C2C) return fftwf_plan_many_dft(ARRAYS(count, count), FFTW_FORWARD, FFTW_MEASURE);
    if (c.type == CUFFT_R2C) return fftwf_plan_many_dft_r2c(ARRAYS(count, half), FFTW_MEASURE);
    return fftwf_plan_many_dft_c2r(ARRAYS(half, count), FFTW_MEASURE);
}

static void run_peer(void) {
    current.type == CUFFT_Z2Z ? fftw_execute(peer) : fftwf_execute(peer);
}

static void run_cufft(void) {
    require(current.type == CUFFT_Z2Z   ? cufftExecZ2Z(plan, device_in, device_out, CUFFT_FORWARD)
            : current.type == CUFFT_C2C ? cufftExecC2C(plan, device_in, device_out, CUFFT_FORWARD)
            : current.type == CUFFT_R2C ? cufftExecR2C(plan, device_in, device_out)
                                        : cufftExecC2R(plan, device_in, device_out),
            "the transform");
}

int main(void) {
    /* The data is all zeros, which repeated transforms leave finite. Neither library's speed depends on the values. */
    enum { BYTES = 16 << 20, COUNT = sizeof cases / sizeof *cases };
    cpu_set_t processors;
    sched_getaffinity(0, sizeof processors, &processors);
    start();
    require(cuMemAlloc((CUdeviceptr *)&device_in, BYTES) || cuMemAlloc((CUdeviceptr *)&device_out, BYTES), "allocation");
    require(cuMemsetD8((CUdeviceptr)device_in, 0, BYTES), "clearing");
    host_in = fftw_malloc(BYTES);
    host_out = fftw_malloc(BYTES);
    for (int i = 0; i < BYTES; i++) ((char *)host_in)[i] = 0;
    require(!fftw_init_threads() || !fftwf_init_threads(), "FFTW's start");
    fftw_set_timelimit(PLANNING_SECONDS);
    fftwf_set_timelimit(PLANNING_SECONDS);

    double log_sum = 0;
    printf("%-4s %-12s %6s %11s %11s %6s\n", "type", "lengths", "batch", "FFTW, us", "Heddle, us", "share");
    for (int i = 0; i < COUNT; i++) {
        Case c = current = cases[i];
        void *peers[] = {plan_peer(1), plan_peer(CPU_COUNT(&processors))};
        require(cufftPlanMany(&plan, c.rank, c.n, NULL, 1, 0, NULL, 1, 0, c.type, c.batch), "planning");
        double theirs = INFINITY, ours = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            for (int p = 0; p < 2; p++) peer = peers[p], theirs = fmin(theirs, time_round(run_peer, false));
            ours = fmin(ours, time_round(run_cufft, true));
        }
        require(cufftDestroy(plan), "the plan's end");
        char lengths[40];
        snprintf(lengths, sizeof lengths, c.rank == 1 ? "%d" : c.rank == 2 ? "%dx%d" : "%dx%dx%d", c.n[0], c.n[1], c.n[2]);
        const char *type = c.type == CUFFT_Z2Z ? "Z2Z" : c.type == CUFFT_C2C ? "C2C" : c.type == CUFFT_R2C ? "R2C" : "C2R";
        printf("%-4s %-12s %6d %11.1f %11.1f %6.2f\n", type, lengths, c.batch, theirs * 1e6, ours * 1e6, theirs / ours);
        log_sum += log(theirs / ours);
    }
    printf("Heddle's speed as a share of FFTW's, geometric mean: %.2f\n", exp(log_sum / COUNT));
    return 0;
}
