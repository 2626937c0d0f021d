#include "about.h"

ABOUT(cublas)

static int store_version(int *version) {
    if (!version) return CUBLAS_STATUS_INVALID_VALUE;
    *version = version_number();
    return CUBLAS_STATUS_SUCCESS;
}

SHIM_EXPORT int cublasGetVersion(int *version) { return NOTED(store_version(version)); }

SHIM_EXPORT int cublasGetVersion_v2(void *handle, int *version) { return NOTED(store_version(version)); }
