/*
 * libnvJitLink.so.12 and .13. They link with -lineinfo, which leaves the PTX in the cubin, also that made from LTO IR.
 * All other functions are those of the nvJitLink that the program would have loaded, on which these libraries depend.
 */
#include "os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

enum { NVJITLINK_ERROR_INTERNAL = 6 };
enum { INPUT_CUBIN = 1, INPUT_PTX = 2 };

static int create(const char *name, void *link, uint32_t count, const char *const *options) {
    int (*function)(void *, uint32_t, const char *const *) = vendor_function(SONAME, name);
    if (!function) return NVJITLINK_ERROR_INTERNAL;
    if (!options) return function(link, count, options);
    const char **extended = calloc(count + 1L, sizeof *extended);
    if (!extended) return NVJITLINK_ERROR_INTERNAL;
    memcpy(extended, options, count * sizeof *extended);
    extended[count] = "-lineinfo";
    int result = function(link, count + 1, extended);
    free(extended);
    return result;
}

/* What Heddle's libnvrtc gave as a cubin is PTX, which starts with a comment. */
static int true_type(int type, int first_byte) {
    return type == INPUT_CUBIN && first_byte == '/' ? INPUT_PTX : type;
}

static int add_data(const char *name, void *link, int type, const char *data, size_t size, const char *title) {
    int (*function)(void *, int, const char *, size_t, const char *) = vendor_function(SONAME, name);
    if (!function) return NVJITLINK_ERROR_INTERNAL;
    return function(link, true_type(type, data && size ? data[0] : EOF), data, size, title);
}

static int add_file(const char *name, void *link, int type, const char *path) {
    int (*function)(void *, int, const char *) = vendor_function(SONAME, name);
    if (!function) return NVJITLINK_ERROR_INTERNAL;
    FILE *file = type == INPUT_CUBIN && path ? fopen(path, "rb") : NULL;
    if (file) {
        type = true_type(type, getc(file));
        fclose(file);
    }
    return function(link, type, path);
}

#define EXPORTS(prefix, suffix)                                                                                  \
    EXPORT int prefix##Create##suffix(void *link, uint32_t count, const char *const *options) {                  \
        return create(__func__, link, count, options);                                                           \
    }                                                                                                            \
    EXPORT int prefix##AddData##suffix(void *link, int type, const char *data, size_t size, const char *title) { \
        return add_data(__func__, link, type, data, size, title);                                                \
    }                                                                                                            \
    EXPORT int prefix##AddFile##suffix(void *link, int type, const char *path) {                                 \
        return add_file(__func__, link, type, path);                                                             \
    }

/* The header of each release renames the functions after itself, as in __nvJitLinkCreate_12_9. */
#define EXPORTS_OF(major, minor) EXPORTS(__nvJitLink, _##major##_##minor)
#define RELEASE(major, minor) EXPORTS_OF(major, minor)

EXPORTS(nvJitLink, )
RELEASE(MAJOR, 0)
RELEASE(MAJOR, 1)
RELEASE(MAJOR, 2)
RELEASE(MAJOR, 3)
RELEASE(MAJOR, 4)
RELEASE(MAJOR, 5)
RELEASE(MAJOR, 6)
RELEASE(MAJOR, 7)
RELEASE(MAJOR, 8)
RELEASE(MAJOR, 9)
