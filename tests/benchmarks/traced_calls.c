/* Part of the benchmark shim-costs. Prints the nanoseconds of the cheapest call, and of a launch. */
#include <time.h>

#include "../programs/driver/expect.h"

enum { ROUNDS = 30, CALLS = 2000 };

static CUfunction add;
static CUdeviceptr total;

static void get_device(void) {
    CUdevice device;
    OK(cuCtxGetDevice(&device));
}

static void launch(void) {
    OK(launch_add(add, NULL, total, 1));
}

static double best_nanoseconds(void (*call)(void)) {
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int i = 0; i < CALLS; i++) call();
        OK(cuCtxSynchronize());
        clock_gettime(CLOCK_MONOTONIC, &end);
        double each = (1e9 * (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec)) / CALLS;
        if (each < best) best = each;
    }
    return best;
}

int main(void) {
    CUcontext context;
    CUmodule module;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuMemAlloc(&total, sizeof(uint32_t)));
    add = load_add(&module);
    printf("%.0f ", best_nanoseconds(get_device));
    printf("%.0f\n", best_nanoseconds(launch));
    return 0;
}
