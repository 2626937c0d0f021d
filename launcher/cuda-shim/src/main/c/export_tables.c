/*
 * The undocumented tables of functions that the CUDA runtime asks for. docs/driver-api.md describes each slot. All but
 * the storage table start with their size in bytes.
 */
#include "api.h"
#include "os.h"

#define TABLE(name, slots, ...) static const void *const name[slots] = {(void *)(slots * sizeof(void *)), __VA_ARGS__}

static int unknown(void) {
    static atomic_flag said;
    return shim_missing("an undocumented function of cuGetExportTable", &said);
}

static int load_container(const void *container, void *module) { return internal_loadWrapped(module, container); }

/* Older runtimes announce their modules here. Nothing in the driver depends on it. */
static int accept_notice(void) { return CUDA_SUCCESS; }

TABLE(runtime, 13, internal_loadWrapped, internal_primaryContext, unknown, unknown, unknown, internal_loadWrapped,
      accept_notice, load_container, unknown, unknown, unknown, accept_notice);

/* The runtime reads one flag for each of its functions, to see whether a profiler wants to hear of it. */
static void callback_flags(const uint32_t **flags, size_t *count) {
    static uint32_t none[1024];
    *flags = none;
    *count = sizeof none / sizeof *none;
}

static void resource_flags(const uint32_t **flags, size_t *count) {
    static uint32_t none[14];
    *flags = none;
    *count = sizeof none / sizeof *none;
}

TABLE(hooks, 7, unknown, callback_flags, unknown, unknown, unknown, resource_flags);

TABLE(tools, 4, unknown, unknown, unknown);

static const void *const storage[] = {internal_storagePut, internal_storageRemove, internal_storageGet, unknown};

static int check_context(void *context, uint32_t *restricted) {
    *restricted = 0;
    return CUDA_SUCCESS;
}

static uint32_t check_process(void) { return 0; }

TABLE(checks, 4, unknown, check_context, check_process);

static int answer_challenge(uint32_t selector, uint64_t seconds, void *answer);

TABLE(digest, 3, answer_challenge, unknown);

static int answer_challenge(uint32_t selector, uint64_t seconds, void *answer) {
    struct {
        uint32_t driver_version, selector, process, thread;
        const void *runtime_table, *digest_table, *function;
        uint64_t seconds;
    } challenge = {DRIVER_VERSION, selector, process_id(), thread_id(), runtime, digest, digest[1], seconds};
    return internal_digest(&challenge, answer);
}

TABLE(context_creation, 2, internal_createContext);

static const struct {
    char id[17];
    const void *table;
} tables[] = {
    {"\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9", runtime},
    {"\xa0\x94\x79\x8c\x2e\x74\x2e\x74\x93\xf2\x08\x00\x20\x0c\x0a\x66", hooks},
    {"\x42\xd8\x5a\x81\x23\xf6\xcb\x47\x82\x98\xf6\xe7\x8a\x3a\xec\xdc", tools},
    {"\xc6\x93\x33\x6e\x11\x21\xdf\x11\xa8\xc3\x68\xf3\x55\xd8\x95\x93", storage},
    {"\x26\x3e\x88\x60\x7c\xd2\x61\x43\x92\xf6\xbb\xd5\x00\x6d\xfa\x7e", checks},
    {"\xd4\x08\x20\x55\xbd\xe6\x70\x4b\x8d\x34\xba\x12\x3c\x66\xe1\xf2", digest},
    {"\x0c\xa5\x0b\x8c\x10\x04\x92\x9a\x89\xa7\xd0\xdf\x10\xe7\x72\x86", context_creation},
};

SHIM_EXPORT int cuGetExportTable(const void *table_at, const void *id_at) {
    const void **table = (const void **)table_at;
    const unsigned char *id = id_at;
    if (!table || !id) return shim_note(THIS_CALL, CUDA_ERROR_INVALID_VALUE, "...");
    if (!memcmp(LIBRARY_SERVICES_ID, id, 16)) {
        *table = &shim_library_services;
        return CUDA_SUCCESS;
    }
    *table = NULL;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        if (!memcmp(tables[i].id, id, 16)) *table = tables[i].table;
    return shim_note(THIS_CALL, *table ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE, "pExportTableId=%02x%02x%02x%02x-...",
                     id[0], id[1], id[2], id[3]);
}
