/* Times a library's call beside a peer's. */
#include <cuda.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double ROUND_SECONDS = 0.03, BURST_SECONDS = 0.0002;

static void require(int status, const char *what) {
    if (status == 0) return;
    fprintf(stderr, "%s failed with %d\n", what, status);
    exit(1);
}

static void start(void) {
    CUcontext context;
    require(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context), "the start");
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* The fewest seconds that a call takes during a round, in bursts that are just long enough to time. */
static double time_round(void (*run)(void), bool on_device) {
    double best = INFINITY, end = now() + ROUND_SECONDS;
    for (long burst = 1; now() < end;) {
        double start = now();
        for (long i = 0; i < burst; i++) run();
        if (on_device) require(cuCtxSynchronize(), "the wait");
        double taken = now() - start;
        best = fmin(best, taken / burst);
        if (taken < BURST_SECONDS) burst *= 2;
    }
    return best;
}
