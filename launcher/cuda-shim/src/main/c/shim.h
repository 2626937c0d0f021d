/* What the generated exports and the hand-written parts of libcuda.so.1 share. */
#ifndef SHIM_H
#define SHIM_H

#include "exports.h"

/* One ABI of a function. The table is sorted by name, then by version. */
struct shim_entry {
    const char *name;
    int since;
    bool per_thread;
    void *function;
};
extern const struct shim_entry shim_entry_table[];
extern const size_t shim_entry_count;

/* Runs a function of the driver bundle. The frame's first slot is for the calling thread's record. */
int shim_forward(int function, uint64_t *frame);

/* Answers for a function that is not implemented. */
int shim_missing(const char *name, atomic_flag *said);

#endif
