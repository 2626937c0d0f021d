/*
 * Checks for the libraries' test programs, which run unchanged on NVIDIA's own libraries. A check that fails says where,
 * and the program goes on; main ends with `return finish()`. A program is one translation unit.
 */
#ifndef HARNESS_H
#define HARNESS_H

#include <cuda.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FAILURES_SHOWN = 60 };

static long harness_checks, harness_failures;
static char harness_scene[256];
static int harness_holding;

/* Names the case that the following checks belong to. */
#define SCENE(...) snprintf(harness_scene, sizeof harness_scene, __VA_ARGS__)

static inline int harness_check(int passed, double got, double wanted, const char *what, const char *file, int line) {
    harness_checks++;
    if (!passed && harness_failures++ < MOST_FAILURES_SHOWN) {
        fprintf(stderr, "%s:%d: [%s] %s is %.17g, not %.17g\n", file, line, harness_scene, what, got, wanted);
    }
    return passed;
}

static inline int harness_equal(long long got, long long wanted, const char *what, const char *file, int line) {
    return harness_check(got == wanted, got, wanted, what, file, line);
}

static inline int harness_near(double got, double wanted, double tolerance, const char *what, const char *file, int line) {
    int passed = got == wanted || fabs(got - wanted) <= tolerance || (isnan(got) && isnan(wanted));
    return harness_check(passed, got, wanted, what, file, line);
}

/* Each is true if the check passed. The tolerance is absolute, and a NaN is near a NaN alone. */
#define EQUAL(got, wanted) harness_equal((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#define TRUE(condition) harness_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define OK(call) harness_equal((long long)(call), 0, #call, __FILE__, __LINE__)
#define NEAR(got, wanted, tolerance) harness_near(got, wanted, tolerance, #got, __FILE__, __LINE__)

/* Makes the first device's primary context current. */
static inline void start(void) {
    CUcontext context;
    if (!OK(cuInit(0)) || !OK(cuDevicePrimaryCtxRetain(&context, 0)) || !OK(cuCtxSetCurrent(context))) exit(1);
}

static inline int finish(void) {
    printf("%ld checks, %ld failed\n", harness_checks, harness_failures);
    return harness_failures > 0 || harness_checks == 0;
}

static inline void *device_bytes(size_t bytes) {
    CUdeviceptr address;
    if (!OK(cuMemAlloc(&address, bytes ? bytes : 1))) exit(1);
    return (void *)address;
}

static inline void *to_device(const void *host, size_t bytes) {
    void *device = device_bytes(bytes);
    OK(cuMemcpyHtoD((CUdeviceptr)device, host, bytes));
    /* The copy may still be under way, and non-blocking streams would not wait for it. */
    OK(cuStreamSynchronize(0));
    return device;
}

/* Waits for all work first. */
static inline void to_host(void *host, const void *device, size_t bytes) {
    OK(cuCtxSynchronize());
    OK(cuMemcpyDtoH(host, (CUdeviceptr)device, bytes));
}

static inline void release(const void *device) {
    OK(cuMemFree((CUdeviceptr)device));
}

/* In [-1, 1), and the same in every run. */
static inline double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / (1ull << 52) - 1;
}

static inline void harness_wait(void *unused) {
    (void)unused;
    for (int waited = 0; waited < 200 && __atomic_load_n(&harness_holding, __ATOMIC_ACQUIRE); waited++) usleep(1000);
}

/* Holds up a stream until let_go, so that work that ignores its order shows. A library may block, so 0.2 s is the most. */
static inline void hold(CUstream stream) {
    __atomic_store_n(&harness_holding, 1, __ATOMIC_RELEASE);
    OK(cuLaunchHostFunc(stream, harness_wait, NULL));
}

static inline void let_go(void) {
    __atomic_store_n(&harness_holding, 0, __ATOMIC_RELEASE);
}

/* Answers the last line of input with the number of failures so far, and waits for another. */
static inline int next_round(void) {
    static char line[16];
    if (line[0]) printf("%ld failed\n", harness_failures);
    fflush(stdout);
    return fgets(line, sizeof line, stdin) != NULL;
}

static inline void begin_capture(CUstream stream) {
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

static inline CUgraphExec end_capture(CUstream stream) {
    CUgraph graph = NULL;
    CUgraphExec executable = NULL;
    if (OK(cuStreamEndCapture(stream, &graph))) {
        OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
        OK(cuGraphDestroy(graph));
    }
    return executable;
}

#endif
