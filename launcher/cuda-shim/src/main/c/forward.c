/* The way from an export to the driver bundle, which cuInit opens. */
#include "api.h"
#include "heddle.h"
#include "os.h"

#include <stdio.h>

static atomic_bool started;

/* The handle of what the driver keeps for this thread, such as its context stack. The driver assigns it. */
static _Thread_local uint64_t thread_record;

int shim_forward(int function, uint64_t *frame) {
    if (!started) return shim_note((struct shim_call){.function = function}, CUDA_ERROR_NOT_INITIALIZED, "...");
    frame[0] = thread_record;
    int result = heddle_call(HEDDLE_API_CUDA, function, frame);
    if (frame[0] != thread_record) {
        thread_record = frame[0];
        watch_thread(thread_record);
        for (uint64_t ended; (ended = take_ended_thread());) internal_threadExited(ended);
    }
    return result;
}

static void note(const char *api, const char *name, int result, const char *text) {
    shim_note((struct shim_call){.api = api, .symbol = name, .text = text}, result, "...");
}

static int report_missing(const char *api, const char *name, int result, atomic_flag *said) {
    if (!atomic_flag_test_and_set(said)) fprintf(stderr, "heddle: %s is not implemented\n", name);
    note(api, name, result, NULL);
    return result;
}

int shim_missing(const char *name, atomic_flag *said) {
    return report_missing("cuda", name, CUDA_ERROR_NOT_SUPPORTED, said);
}

int shim_start(void) {
    int result = heddle_start();
    if (!result && !atomic_exchange(&started, true)) shim_deliver_notes();
    return result;
}

bool shim_has_started(void) {
    return started;
}

SHIM_EXPORT int cuInit(unsigned flags) {
    struct shim_call call = {.symbol = __func__, .start = shim_clock()};
    int result = flags ? CUDA_ERROR_INVALID_VALUE : shim_start();
    return shim_note(call, result ? result : internal_initialize(), "Flags=%u", flags);
}

/* Many of a library's functions need no device, so this looks for none. */
int shim_call_library(const char *name, int function, uint64_t *frame) {
    return started || !shim_start() ? internal_callLibrary(name, function, frame) : CUDA_ERROR_NOT_INITIALIZED;
}

const struct library_services shim_library_services = {report_missing, note, shim_call_library, shim_call_library_apart};
