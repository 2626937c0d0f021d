#define _GNU_SOURCE
#include "stand_in.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Copies lie in windows, each of which mirrors an aligned stretch of addresses and as much again behind it. */
#define WINDOW_BYTES ((uintptr_t)1 << 34)
enum { MOST_WINDOWS = 16 };

/* hipMemcpyDefault. */
enum { INFER_DIRECTION = 4 };

struct range {
    char *device;
    char *copy;
    size_t bytes;
};

static __thread struct {
    uintptr_t start;
    char *copy;
} windows[MOST_WINDOWS];
static __thread int window_count;
static __thread struct range *written;
static __thread size_t written_count;

void stand_in_require(int condition, const char *rule) {
    if (!condition) {
        fprintf(stderr, "simulated AMD GPU: misuse of a library: %s\n", rule);
        abort();
    }
}

void *stand_in_hip(const char *name) {
    void *hip = dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
    if (!hip) hip = dlopen("libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD);
    stand_in_require(hip && dlsym(hip, name), "the HIP runtime must be loaded");
    return dlsym(hip, name);
}

static void transfer(void *to, const void *from, size_t bytes, hipStream_t stream) {
    int (*copy)(void *, const void *, size_t, int, hipStream_t) = stand_in_hip("hipMemcpyAsync");
    int (*synchronize)(hipStream_t) = stand_in_hip("hipStreamSynchronize");
    stand_in_require(stream != NULL, "work must go to Heddle's stream");
    stand_in_require(copy(to, from, bytes, INFER_DIRECTION, stream) == 0, "operands must lie in the GPU's memory");
    synchronize(stream);
}

static char *copy_of(const void *device) {
    uintptr_t start = (uintptr_t)device & -WINDOW_BYTES;
    int i = 0;
    while (i < window_count && windows[i].start != start) i++;
    if (i == window_count) {
        stand_in_require(window_count++ < MOST_WINDOWS, "operands must lie in the GPU's memory");
        windows[i].start = start;
        windows[i].copy =
            mmap(NULL, 2 * WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        stand_in_require(windows[i].copy != MAP_FAILED, "the stand-in needs address space");
    }
    return windows[i].copy + ((uintptr_t)device - start);
}

const void *stand_in_read(hipStream_t stream, const void *device, size_t bytes) {
    char *copy = copy_of(device);
    if (bytes == 0) return copy;
    char *fresh = malloc(bytes);
    transfer(fresh, device, bytes, stream);
    /* What the call may already have changed stays. */
    for (size_t i = 0; i < written_count; i++) {
        char *first = written[i].copy > copy ? written[i].copy : copy;
        char *end = written[i].copy + written[i].bytes < copy + bytes ? written[i].copy + written[i].bytes : copy + bytes;
        if (first < end) memcpy(fresh + (first - copy), first, end - first);
    }
    memcpy(copy, fresh, bytes);
    free(fresh);
    return copy;
}

void *stand_in_write(hipStream_t stream, void *device, size_t bytes) {
    char *copy = (char *)stand_in_read(stream, device, bytes);
    if (bytes > 0) {
        written = realloc(written, (written_count + 1) * sizeof *written);
        written[written_count++] = (struct range){device, copy, bytes};
    }
    return copy;
}

void stand_in_finish(hipStream_t stream) {
    for (size_t i = 0; i < written_count; i++) {
        transfer(written[i].device, written[i].copy, written[i].bytes, stream);
    }
    free(written);
    written = NULL;
    written_count = 0;
    while (window_count > 0) munmap(windows[--window_count].copy, 2 * WINDOW_BYTES);
}
