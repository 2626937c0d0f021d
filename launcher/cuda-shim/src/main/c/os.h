/* All that libcuda.so.1 and the forwarding shims need from the operating system. */
#ifndef OS_H
#define OS_H

#include <stdint.h>

uint32_t process_id(void);
uint64_t thread_id(void);

/* Makes take_ended_thread return this record, in place of any earlier one, once the calling thread has ended. */
void watch_thread(uint64_t record);

/* The record of a thread that has ended, each once, or 0. */
uint64_t take_ended_thread(void);

/* A function of the vendor's library that a shim was loaded in place of, or null. */
void *vendor_function(const char *soname, const char *name);

#endif
