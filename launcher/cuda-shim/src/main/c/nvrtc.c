/*
 * libnvrtc.so.12 and .13. They forward to the NVRTC that the program would have loaded, but answer a request for a
 * cubin with the PTX that it was made from, which is what Heddle can run.
 */
#include "os.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))

enum { NVRTC_SUCCESS = 0, NVRTC_ERROR_INTERNAL_ERROR = 11 };

/* NVRTC's parameters and results are all integers or pointers, so one signature passes on those of any function. */
typedef uintptr_t word;
typedef word function(word, word, word, word, word, word);

static function *vendors(const char *name, function *_Atomic *found) {
    if (!*found) *found = (function *)vendor_function(SONAME, name);
    if (!*found) fprintf(stderr, "heddle: %s needs NVIDIA's %s, which is missing or lacks it\n", name, SONAME);
    return *found;
}

#define FORWARD_TO(target, export, failure)                         \
    word export(word a, word b, word c, word d, word e, word f) {   \
        static function *_Atomic found;                             \
        function *callee = vendors(#target, &found);                \
        return callee ? callee(a, b, c, d, e, f) : (word)(failure); \
    }
#define FORWARD(name) EXPORT FORWARD_TO(name, name, NVRTC_ERROR_INTERNAL_ERROR)

FORWARD(nvrtcAddNameExpression)
FORWARD(nvrtcCompileProgram)
FORWARD(nvrtcCreateProgram)
FORWARD(nvrtcDestroyProgram)
FORWARD(nvrtcGetLTOIR)
FORWARD(nvrtcGetLTOIRSize)
FORWARD(nvrtcGetLoweredName)
FORWARD(nvrtcGetNumSupportedArchs)
FORWARD(nvrtcGetOptiXIR)
FORWARD(nvrtcGetOptiXIRSize)
FORWARD(nvrtcGetPCHCreateStatus)
FORWARD(nvrtcGetPCHHeapSize)
FORWARD(nvrtcGetPCHHeapSizeRequired)
FORWARD(nvrtcGetPTX)
FORWARD(nvrtcGetPTXSize)
FORWARD(nvrtcGetProgramLog)
FORWARD(nvrtcGetProgramLogSize)
FORWARD(nvrtcGetSupportedArchs)
FORWARD(nvrtcSetFlowCallback)
FORWARD(nvrtcSetPCHHeapSize)
FORWARD(nvrtcVersion)
FORWARD(__nvrtcCPEx)
#if MAJOR == 12
FORWARD(nvrtcGetNVVM)
FORWARD(nvrtcGetNVVMSize)
#else
FORWARD(nvrtcGetBundledHeadersInfo)
FORWARD(nvrtcGetTileIR)
FORWARD(nvrtcGetTileIRSize)
FORWARD(nvrtcInstallBundledHeaders)
FORWARD(nvrtcRemoveBundledHeaders)
#endif

EXPORT FORWARD_TO(nvrtcGetErrorString, nvrtcGetErrorString, "NVIDIA's NVRTC is missing")
static FORWARD_TO(nvrtcGetCUBINSize, real_cubin_size, NVRTC_ERROR_INTERNAL_ERROR)

/* A program that was compiled for a virtual architecture or to LTO IR has no cubin, and callers go by that. */
EXPORT int nvrtcGetCUBINSize(void *program, size_t *size) {
    int result = real_cubin_size((word)program, (word)size, 0, 0, 0, 0);
    return result != NVRTC_SUCCESS || *size == 0 ? result : (int)nvrtcGetPTXSize((word)program, (word)size, 0, 0, 0, 0);
}

EXPORT int nvrtcGetCUBIN(void *program, char *cubin) {
    size_t size;
    int result = nvrtcGetCUBINSize(program, &size);
    return result != NVRTC_SUCCESS || size == 0 ? result : (int)nvrtcGetPTX((word)program, (word)cubin, 0, 0, 0, 0);
}
