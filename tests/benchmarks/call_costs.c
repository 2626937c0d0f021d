/* The C half of the benchmark `embedding`. It prints microseconds and a name for each row of CallCosts.java. */
#include <time.h>

#include "../programs/driver/expect.h"

enum { ROUNDS = 20, LARGE = 64 << 20 };

static CUfunction store;
static CUdeviceptr buffer;
static char *host;

static void launch(void) {
    uint32_t value = 1;
    OK(cuLaunchKernel(store, 1, 1, 1, 32, 1, 1, 0, NULL, ARGUMENTS(&buffer, &value), NULL));
}

static void launch_and_wait(void) {
    launch();
    OK(cuCtxSynchronize());
}

static void allocate_and_free(void) {
    CUdeviceptr address;
    OK(cuMemAlloc(&address, 4096));
    OK(cuMemFree(address));
}

static void write_small(void) {
    OK(cuMemcpyHtoD(buffer, host, 4096));
}

static void write_large(void) {
    OK(cuMemcpyHtoD(buffer, host, LARGE));
}

static void read_large(void) {
    OK(cuMemcpyDtoH(host, buffer, LARGE));
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static void measure(const char *name, int calls, void (*call)(void)) {
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        double start = microseconds();
        for (int i = 0; i < calls; i++) call();
        OK(cuCtxSynchronize());
        double each = (microseconds() - start) / calls;
        if (each < best) best = each;
    }
    printf("%f\t%s\n", best, name);
}

int main(int count, char **arguments) {
    CUcontext context;
    CUmodule module;
    EQUAL(count, 2);
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuModuleLoad(&module, arguments[1]));
    OK(cuModuleGetFunction(&store, module, "store"));
    OK(cuMemAlloc(&buffer, LARGE));
    host = memset(malloc(LARGE), 1, LARGE);

    measure("launch", 20000, launch);
    measure("launch and wait", 10000, launch_and_wait);
    measure("allocate and free 4 KiB", 10000, allocate_and_free);
    measure("write 4 KiB from an array", 10000, write_small);
    measure("write 64 MiB from a segment", 1, write_large);
    measure("write 64 MiB from an array", 1, write_large);
    measure("read 64 MiB into an array", 1, read_large);
    return 0;
}
