/*
 * libnvrtc.so.12 and .13. They answer a request for a cubin with the PTX that it was made from, which is what Heddle can
 * run. All other functions are those of the NVRTC that the program would have loaded, on which these libraries depend.
 */
#include "os.h"

#include <stddef.h>

#define EXPORT __attribute__((visibility("default")))

enum { NVRTC_SUCCESS = 0, NVRTC_ERROR_INTERNAL_ERROR = 11 };

static int ask_vendor(const char *name, void *program, void *answer) {
    int (*function)(void *, void *) = vendor_function(SONAME, name);
    return function ? function(program, answer) : NVRTC_ERROR_INTERNAL_ERROR;
}

/* A program that was compiled for a virtual architecture or to LTO IR has no cubin, and callers go by that. */
EXPORT int nvrtcGetCUBINSize(void *program, size_t *size) {
    int result = ask_vendor("nvrtcGetCUBINSize", program, size);
    return result != NVRTC_SUCCESS || *size == 0 ? result : ask_vendor("nvrtcGetPTXSize", program, size);
}

EXPORT int nvrtcGetCUBIN(void *program, char *cubin) {
    size_t size;
    int result = ask_vendor("nvrtcGetCUBINSize", program, &size);
    return result != NVRTC_SUCCESS || size == 0 ? result : ask_vendor("nvrtcGetPTX", program, cubin);
}
