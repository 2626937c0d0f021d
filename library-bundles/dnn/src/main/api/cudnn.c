/* The calls that need no JVM. */
#include "api.h"

SHIM_EXPORT size_t cudnnGetVersion(void) {
    return NOTED(shim_version.major * (shim_version.major >= 9 ? 10000 : 1000) + shim_version.minor * 100 + shim_version.patch);
}

/* cuDNN is built for one release of CUDA, whereas the shim serves all. It names the one that its headers go with. */
SHIM_EXPORT size_t cudnnGetCudartVersion(void) {
    return NOTED(shim_version.major >= 9 ? 12090 : 12020);
}

SHIM_EXPORT size_t cudnnGetMaxDeviceVersion(void) {
    return NOTED(shim_version.major >= 9 ? 1210 : 900);
}

SHIM_EXPORT int cudnnGetProperty(int property, int *value) {
    return NOTED(shim_property(property, value));
}

SHIM_EXPORT const char *cudnnGetErrorString(int status) {
    return NOTED_TEXT(shim_result_name(status, "CUDNN_UNKNOWN_STATUS"));
}

/* NVIDIA's library is several files, whose versions must agree. This one is a single file. */
#define VERSION_CHECK(part) \
    SHIM_EXPORT int cudnn##part##VersionCheck(void) { return NOTED(CUDNN_STATUS_SUCCESS); }

VERSION_CHECK(Graph)
VERSION_CHECK(Ops)
VERSION_CHECK(Cnn)
VERSION_CHECK(Adv)
VERSION_CHECK(OpsInfer)
VERSION_CHECK(OpsTrain)
VERSION_CHECK(CnnInfer)
VERSION_CHECK(CnnTrain)
VERSION_CHECK(AdvInfer)
VERSION_CHECK(AdvTrain)
