/*
 * What NVML answers without Java, and the choice of who answers the rest.
 *
 * Programs count devices through NVML so that they can still fork and use CUDA in the child, which a JVM in this
 * process would rule out. So until CUDA has started here, another process does the work.
 */
#include <stdio.h>

#include "api.h"

enum { ALL_INIT_FLAGS = 7 };

static atomic_int users;

static int add_user(unsigned flags) {
    if (flags & ~ALL_INIT_FLAGS) return NVML_ERROR_INVALID_ARGUMENT;
    users++;
    return NVML_SUCCESS;
}

SHIM_EXPORT int nvmlInitWithFlags(unsigned flags) {
    return NOTED(add_user(flags));
}

SHIM_EXPORT int nvmlInit_v2(void) {
    return NOTED(add_user(0));
}

SHIM_EXPORT int nvmlInit(void) {
    return NOTED(add_user(0));
}

SHIM_EXPORT int nvmlShutdown(void) {
    int before = users;
    while (before > 0 && !atomic_compare_exchange_weak(&users, &before, before - 1)) continue;
    return NOTED(before > 0 ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED);
}

SHIM_EXPORT const char *nvmlErrorString(int result) {
    return NOTED_TEXT(shim_result_description(result, "Unknown Error"));
}

static int put_version(char *version, unsigned length, const char *prefix) {
    if (!users) return NVML_ERROR_UNINITIALIZED;
    if (!version) return NVML_ERROR_INVALID_ARGUMENT;
    unsigned needed =
        snprintf(version, length, "%s%d.%d.%02d", prefix, shim_version.major, shim_version.minor, shim_version.patch);
    return needed < length ? NVML_SUCCESS : NVML_ERROR_INSUFFICIENT_SIZE;
}

SHIM_EXPORT int nvmlSystemGetDriverVersion(char *version, unsigned length) {
    return NOTED(put_version(version, length, ""));
}

SHIM_EXPORT int nvmlSystemGetNVMLVersion(char *version, unsigned length) {
    return NOTED(put_version(version, length, "13."));
}

SHIM_EXPORT int nvmlSystemGetCudaDriverVersion_v2(int *version) {
    if (!version) return NOTED(NVML_ERROR_INVALID_ARGUMENT);
    *version = DRIVER_VERSION;
    return NOTED(NVML_SUCCESS);
}

SHIM_EXPORT int nvmlSystemGetCudaDriverVersion(int *version) {
    return nvmlSystemGetCudaDriverVersion_v2(version);
}

int shim_run(int function, uint64_t *frame, size_t slots) {
    if (!users) {
        frame[FRAME_STATUS] = NVML_ERROR_UNINITIALIZED;
        return 0;
    }
    return library_services()->call_apart(shim_library.name, function, frame, slots);
}
