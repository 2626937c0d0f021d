/* What the generated exports of every shim use. */
#ifndef EXPORTS_H
#define EXPORTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHIM_EXPORT __attribute__((visibility("default")))

/* The version of the headers that the driver's table describes. */
enum { DRIVER_VERSION = 13000 };

struct shim_result {
    int code;
    const char *name;
    const char *description;
};
extern const struct shim_result shim_result_table[];
extern const size_t shim_result_count;

struct bytes64 {
    char bytes[64];
};

struct bytes128 {
    char bytes[128];
};

struct complex32 {
    float real, imaginary;
};

struct complex64 {
    double real, imaginary;
};

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The slots of a library's frame that come before the arguments, as in Invocation.java. */
enum { FRAME_ANSWER, FRAME_STATUS, FRAME_RELEASE };

/* What libcuda.so.1 does for the libraries' shims. It exports only NVIDIA's symbols, so this is one of its tables. */
#define LIBRARY_SERVICES_ID "Heddle libraries"
struct library_services {
    /* Tells the user of a function that is not implemented, once, and returns its result. */
    int (*report_missing)(const char *api, const char *name, int result, atomic_flag *said);

    /* If the run is traced, records a call that a shim has answered: with a number, or else a constant text. */
    void (*note)(const char *api, const char *name, int result, const char *text);

    /* Runs a function of a library's bundle. Returns a CUresult, which tells of failures that are not the library's. */
    int (*call)(const char *name, int function, uint64_t *frame);

    /* Likewise, but in another process unless this one has a JVM. For one library, which keeps no state. */
    int (*call_apart)(const char *name, int function, uint64_t *frame, size_t slots);
};

SHIM_EXPORT int cuGetExportTable(const void *table, const void *id);

static inline const struct library_services *library_services(void) {
    static const void *_Atomic known;
    const void *table = known;
    if (table) return table;
    if (cuGetExportTable(&table, LIBRARY_SERVICES_ID)) {
        fputs("heddle: its libraries need its own libcuda.so.1, but the program has loaded another\n", stderr);
        abort();
    }
    return known = table;
}

#endif
