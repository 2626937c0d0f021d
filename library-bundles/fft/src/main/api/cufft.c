/* The functions of cuFFT that need no JVM. */
#include "api.h"

SHIM_EXPORT int cufftGetVersion(int *version) {
    if (version) *version = shim_version.major * 1000 + shim_version.minor * 100 + shim_version.patch;
    return NOTED(CUFFT_SUCCESS);
}

SHIM_EXPORT int cufftGetProperty(int property, int *value) {
    if (!value) return NOTED(CUFFT_INVALID_VALUE);
    return NOTED(shim_property(property, value) == CUFFT_SUCCESS ? CUFFT_SUCCESS : CUFFT_INVALID_TYPE);
}
