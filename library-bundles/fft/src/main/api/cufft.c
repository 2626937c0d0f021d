/* The functions of cuFFT that need no JVM. */
#include "api.h"

SHIM_EXPORT int cufftGetVersion(int *version) {
    if (version) *version = shim_version.major * 1000 + shim_version.minor * 100 + shim_version.patch;
    return CUFFT_SUCCESS;
}

SHIM_EXPORT int cufftGetProperty(int property, int *value) {
    if (!value) return CUFFT_INVALID_VALUE;
    return shim_property(property, value) == CUFFT_SUCCESS ? CUFFT_SUCCESS : CUFFT_INVALID_TYPE;
}
