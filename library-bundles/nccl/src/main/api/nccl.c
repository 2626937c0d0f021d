/* The calls that need no JVM. */
#include "api.h"

SHIM_EXPORT int ncclGetVersion(int *version) {
    if (!version) return NOTED(ncclInvalidArgument);
    *version = shim_version.major * 10000 + shim_version.minor * 100 + shim_version.patch;
    return NOTED(ncclSuccess);
}

SHIM_EXPORT const char *ncclGetErrorString(int result) {
    return NOTED_TEXT(shim_result_description(result, "unknown result code"));
}

SHIM_EXPORT int pncclGetVersion(int *version) __attribute__((alias("ncclGetVersion")));
SHIM_EXPORT const char *pncclGetErrorString(int result) __attribute__((alias("ncclGetErrorString")));
