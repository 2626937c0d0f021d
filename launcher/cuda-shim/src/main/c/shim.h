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

/* Starts the JVM and opens the way to the driver bundle, unless that has been done. Returns a CUresult. */
int shim_start(void);
bool shim_has_started(void);

/* A call for a trace. It is the driver's unless it names an API, and has an index unless it names its symbol. */
struct shim_call {
    const char *api;
    const char *symbol;
    int function;
    /* What it returns, if that is a constant string. */
    const char *text;
    /* By shim_clock, or 0 if it took no time. */
    int64_t start;
};
#define THIS_CALL ((struct shim_call){.symbol = __func__})

int64_t shim_clock(void);

/* If the run is traced, records a call that Java has not seen, with the text of its arguments. Returns the result. */
int shim_note(struct shim_call call, int result, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Hands over the notes from before the start. */
void shim_deliver_notes(void);

extern const struct library_services shim_library_services;
int shim_call_library(const char *name, int function, uint64_t *frame);
int shim_call_library_apart(const char *name, int function, uint64_t *frame, size_t slots);

/* Answers for a function that is not implemented. */
int shim_missing(const char *name, atomic_flag *said);

#endif
