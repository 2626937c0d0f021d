/* What the generated exports and the hand-written parts of a library's shim share. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "exports.h"

/* The name of the library's service, and its statuses for the failures that are not its own. */
struct shim_library {
    const char *name;
    int on_unsupported, on_start, on_memory, on_argument, on_execution, on_internal;
};
extern const struct shim_library shim_library;

/* The version that this shim reports, and the one in its soname. */
struct shim_version {
    int major, minor, patch, soname;
};
extern const struct shim_version shim_version;

/* The number that this release has for one of the table's statuses. */
int shim_renumber(int status);

/* Run a function of the bundle. The frame has three slots of theirs before the arguments. */
int shim_call_int(int function, uint64_t *frame, size_t slots);
uint64_t shim_call_uint64_t(int function, uint64_t *frame, size_t slots);
float shim_call_float(int function, uint64_t *frame, size_t slots);
double shim_call_double(int function, uint64_t *frame, size_t slots);

/* For these, the bundle answers with the value's address. */
typedef struct complex32 float_pair;
typedef struct complex64 double_pair;
float_pair shim_call_float_pair(int function, uint64_t *frame, size_t slots);
double_pair shim_call_double_pair(int function, uint64_t *frame, size_t slots);

/* How those get to the bundle, as library_services.call does. A library may define it in its own way. */
int shim_run(int function, uint64_t *frame, size_t slots);

const char *shim_result_name(int code, const char *otherwise);
const char *shim_result_description(int code, const char *otherwise);

/* Stores the part of the version that a libraryPropertyType asks for, and returns a status. */
int shim_property(int property, int *value);

/* A function that answers without the bundle returns its status, version or text through one of these, for traces. */
#define NOTED(number) shim_note_number(__func__, number)
#define NOTED_TEXT(text) shim_note_text(__func__, text)
int shim_note_number(const char *name, int number);
const char *shim_note_text(const char *name, const char *text);

int shim_missing(const char *name, atomic_flag *said);

#define SHIM_MISSING(name)                 \
    SHIM_EXPORT int name(void) {           \
        static atomic_flag said;           \
        return shim_missing(#name, &said); \
    }

#endif
