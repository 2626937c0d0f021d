/* The functions of cuSPARSE that need no JVM. */
#include "api.h"

static const char UNKNOWN[] = "unrecognized error code";

SHIM_EXPORT const char *cusparseGetErrorName(int status) {
    return NOTED_TEXT(shim_result_name(status, UNKNOWN));
}

SHIM_EXPORT const char *cusparseGetErrorString(int status) {
    return NOTED_TEXT(shim_result_description(status, UNKNOWN));
}

SHIM_EXPORT int cusparseGetVersion(void *handle, int *version) {
    (void)handle;
    if (!version) return NOTED(CUSPARSE_STATUS_INVALID_VALUE);
    *version = shim_version.major * 1000 + shim_version.minor * 100 + shim_version.patch;
    return NOTED(CUSPARSE_STATUS_SUCCESS);
}

SHIM_EXPORT int cusparseGetProperty(int property, int *value) {
    return NOTED(shim_property(property, value));
}
