/*
 * What the stand-ins for ROCm's libraries share. The simulated GPU's memory is closed to the host, so a stand-in
 * computes on copies, which it takes through HIP in the order of the caller's stream. A range that is not the GPU's
 * ends the program.
 */
#ifndef STAND_IN_H
#define STAND_IN_H

#include <stddef.h>
#include <stdint.h>

typedef void *hipStream_t;

/* A copy of device memory, valid until stand_in_finish. Ranges that overlap on the device do so here. */
const void *stand_in_read(hipStream_t stream, const void *device, size_t bytes);

/* Likewise, for memory that stand_in_finish writes back. */
void *stand_in_write(hipStream_t stream, void *device, size_t bytes);

/* Ends the calling thread's call. */
void stand_in_finish(hipStream_t stream);

/* Ends the program if the caller has broken a rule of the real library. */
void stand_in_require(int condition, const char *rule);

/* A function of the simulated HIP runtime. */
void *stand_in_hip(const char *name);

#endif
