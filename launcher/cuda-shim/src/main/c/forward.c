/* The way from an export to the driver bundle, which cuInit opens. */
#include "api.h"
#include "heddle.h"
#include "os.h"

#include <stdio.h>

static atomic_bool started;

/* The handle of what the driver keeps for this thread, such as its context stack. The driver assigns it. */
static _Thread_local uint64_t thread_record;

int shim_forward(int function, uint64_t *frame) {
    if (!started) return CUDA_ERROR_NOT_INITIALIZED;
    frame[0] = thread_record;
    int result = heddle_call(HEDDLE_API_CUDA, function, frame);
    if (frame[0] != thread_record) {
        thread_record = frame[0];
        watch_thread(thread_record);
        for (uint64_t ended; (ended = take_ended_thread());) internal_threadExited(ended);
    }
    return result;
}

void heddle_report_missing(const char *name, atomic_flag *said) {
    if (!atomic_flag_test_and_set(said)) fprintf(stderr, "heddle: %s is not implemented\n", name);
}

int shim_missing(const char *name, atomic_flag *said) {
    heddle_report_missing(name, said);
    return CUDA_ERROR_NOT_SUPPORTED;
}

SHIM_EXPORT int cuInit(unsigned flags) {
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    int result = heddle_start();
    if (result) return result;
    started = true;
    return internal_initialize();
}

/* Many of a library's functions need no device, so this looks for none. */
int heddle_call_library(const char *name, int function, uint64_t *frame) {
    if (!started) {
        if (heddle_start()) return CUDA_ERROR_NOT_INITIALIZED;
        started = true;
    }
    return internal_callLibrary(name, function, frame);
}
