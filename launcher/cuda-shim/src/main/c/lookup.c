/* The questions that programs ask before cuInit, answered from the generated tables without starting the JVM. */
#include "api.h"

enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };
enum { SYMBOL_FOUND, SYMBOL_NOT_FOUND, VERSION_NOT_SUFFICIENT };

SHIM_EXPORT int cuDriverGetVersion(int *version) {
    if (!version) return shim_note(THIS_CALL, CUDA_ERROR_INVALID_VALUE, "driverVersion=NULL");
    *version = DRIVER_VERSION;
    return shim_note(THIS_CALL, CUDA_SUCCESS, "driverVersion=[%d]", DRIVER_VERSION);
}

static int explain(int code, bool by_name, const char **text) {
    if (!text) return CUDA_ERROR_INVALID_VALUE;
    for (const struct shim_result *result = shim_result_table; result < shim_result_table + shim_result_count; result++)
        if (result->code == code) {
            *text = by_name ? result->name : result->description;
            return CUDA_SUCCESS;
        }
    *text = NULL;
    return CUDA_ERROR_INVALID_VALUE;
}

SHIM_EXPORT int cuGetErrorName(int code, const char **name) {
    return shim_note(THIS_CALL, explain(code, true, name), "error=%d", code);
}

SHIM_EXPORT int cuGetErrorString(int code, const char **description) {
    return shim_note(THIS_CALL, explain(code, false, description), "error=%d", code);
}

/* The index of the first entry whose name is not below this one. */
static size_t first_entry(const char *name) {
    size_t low = 0, high = shim_entry_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(shim_entry_table[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int look_up(const char *name, void **function, int version, uint64_t flags, int *status) {
    if (!name || !function || version > DRIVER_VERSION || flags > PER_THREAD_STREAM) return CUDA_ERROR_INVALID_VALUE;
    bool known = false;
    void *legacy = NULL, *per_thread = NULL;
    for (size_t i = first_entry(name); i < shim_entry_count && !strcmp(shim_entry_table[i].name, name); i++) {
        const struct shim_entry *entry = &shim_entry_table[i];
        known = true;
        if (entry->since <= version) *(entry->per_thread ? &per_thread : &legacy) = entry->function;
    }
    *function = flags == PER_THREAD_STREAM && per_thread ? per_thread : legacy;
    if (status) *status = *function ? SYMBOL_FOUND : known ? VERSION_NOT_SUFFICIENT : SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

static int note_lookup(struct shim_call call, int result, const char *name, void **function, int version, uint64_t flags) {
    /* A name with such characters is no function's, and must not pass for more arguments. */
    const char *shown = name ? name : "";
    return shim_note(call, result, "symbol=\"%.*s\", pfn=[%p], driverVersion=%d, flags=%u", (int)strcspn(shown, "\"\\"), shown,
                     result ? NULL : *function, version, (unsigned)flags);
}

SHIM_EXPORT int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *status) {
    return note_lookup(THIS_CALL, look_up(name, function, version, flags, status), name, function, version, flags);
}

SHIM_EXPORT int cuGetProcAddress(const char *name, void **function, int version, uint64_t flags) {
    int result = look_up(name, function, version, flags, NULL);
    if (result == CUDA_SUCCESS && !*function) result = CUDA_ERROR_NOT_FOUND;
    return note_lookup(THIS_CALL, result, name, function, version, flags);
}
