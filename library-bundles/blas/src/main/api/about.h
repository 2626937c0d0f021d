/* The calls that cuBLAS and cuBLASLt answer alike, without starting Heddle. */
#include "api.h"

static inline int version_number(void) {
    return 10000 * shim_version.major + 100 * shim_version.minor + shim_version.patch;
}

/* cuBLAS 13.1 came with CUDA 13.0. */
static inline int toolkit_number(void) { return shim_version.major == 12 ? 12090 : 13000; }

#define ABOUT(prefix)                                                              \
    SHIM_EXPORT int prefix##GetProperty(int property, int *value) {                \
        return NOTED(shim_property(property, value));                              \
    }                                                                              \
    SHIM_EXPORT size_t prefix##GetCudartVersion(void) {                            \
        return NOTED(toolkit_number());                                            \
    }                                                                              \
    SHIM_EXPORT const char *prefix##GetStatusName(int status) {                    \
        return NOTED_TEXT(shim_result_name(status, "unrecognized status"));        \
    }                                                                              \
    SHIM_EXPORT const char *prefix##GetStatusString(int status) {                  \
        return NOTED_TEXT(shim_result_description(status, "unrecognized status")); \
    }
