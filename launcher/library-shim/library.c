/* The way from a library's export to its bundle, through libcuda.so.1. */
#include "library.h"

/* The values of CUresult that have a cause of their own. */
enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    DEINITIALIZED = 4,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201,
    OPERATING_SYSTEM = 304,
    INVALID_HANDLE = 400,
    CONTEXT_IS_DESTROYED = 709,
    NOT_SUPPORTED = 801,
    UNKNOWN = 999,
};

static int status_for(int result) {
    switch (result) {
    case INVALID_VALUE:
    case INVALID_DEVICE:
    case INVALID_HANDLE:
        return shim_library.on_argument;
    case OUT_OF_MEMORY:
        return shim_library.on_memory;
    case NOT_INITIALIZED:
    case DEINITIALIZED:
    case NO_DEVICE:
    case INVALID_CONTEXT:
    case OPERATING_SYSTEM:
    case CONTEXT_IS_DESTROYED:
        return shim_library.on_start;
    case NOT_SUPPORTED:
        return shim_library.on_unsupported;
    case UNKNOWN:
        return shim_library.on_internal;
    default:
        return shim_library.on_execution;
    }
}

__attribute__((weak)) int shim_run(int function, uint64_t *frame, size_t slots) {
    (void)slots;
    return library_services()->call(shim_library.name, function, frame);
}

int shim_call_int(int function, uint64_t *frame, size_t slots) {
    frame[FRAME_RELEASE] = shim_version.soname;
    int result = shim_run(function, frame, slots);
    return shim_renumber(result ? status_for(result) : (int)frame[FRAME_STATUS]);
}

uint64_t shim_call_uint64_t(int function, uint64_t *frame, size_t slots) {
    shim_call_int(function, frame, slots);
    return frame[FRAME_ANSWER];
}

float shim_call_float(int function, uint64_t *frame, size_t slots) {
    uint32_t bits = shim_call_uint64_t(function, frame, slots);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double shim_call_double(int function, uint64_t *frame, size_t slots) {
    uint64_t bits = shim_call_uint64_t(function, frame, slots);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float_pair shim_call_float_pair(int function, uint64_t *frame, size_t slots) {
    const float_pair *value = (const void *)shim_call_uint64_t(function, frame, slots);
    return value ? *value : (float_pair){0};
}

double_pair shim_call_double_pair(int function, uint64_t *frame, size_t slots) {
    const double_pair *value = (const void *)shim_call_uint64_t(function, frame, slots);
    return value ? *value : (double_pair){0};
}

static const struct shim_result *result_of(int code) {
    for (size_t i = 0; i < shim_result_count; i++) {
        if (shim_renumber(shim_result_table[i].code) == code) return &shim_result_table[i];
    }
    return NULL;
}

const char *shim_result_name(int code, const char *otherwise) {
    return result_of(code) ? result_of(code)->name : otherwise;
}

const char *shim_result_description(int code, const char *otherwise) {
    return result_of(code) ? result_of(code)->description : otherwise;
}

int shim_property(int property, int *value) {
    const int parts[] = {shim_version.major, shim_version.minor, shim_version.patch};
    if (!value || property < 0 || property > 2) return shim_renumber(shim_library.on_argument);
    *value = parts[property];
    return 0;
}

int shim_note_number(const char *name, int number) {
    library_services()->note(shim_library.name, name, number, NULL);
    return number;
}

const char *shim_note_text(const char *name, const char *text) {
    library_services()->note(shim_library.name, name, 0, text);
    return text;
}

int shim_missing(const char *name, atomic_flag *said) {
    return shim_renumber(library_services()->report_missing(shim_library.name, name, shim_library.on_unsupported, said));
}
