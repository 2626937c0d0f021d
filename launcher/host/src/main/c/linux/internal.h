/* What the files of libheddle.so know of each other. */
#ifndef HEDDLE_INTERNAL_H
#define HEDDLE_INTERNAL_H

#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "heddle.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_DEINITIALIZED = 4,
    CUDA_ERROR_OPERATING_SYSTEM = 304,
};

/* installation.c */

/* Writes one line for the user to stderr. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The folder of the installation that this library belongs to. */
const char *installation_home(void);
/* A hash of the installation's jars and JDK, in hexadecimal. */
const char *installation_hash(void);
/* The same as a number. It is the sum of a part for the JDK and the class path, and of each bundle's hash. */
HEDDLE_EXPORT uint64_t heddle_hash_installation(int with_bundles);
HEDDLE_EXPORT uint64_t heddle_hash_jar(const char *path);

/* imports.c */

struct redirection {
    const char *symbol;
    void *replacement;
};

/* Makes a loaded object call the replacements wherever it calls the symbols. The loader must be idle. */
void redirect_imports(const struct dl_phdr_info *object, const struct redirection *redirections, size_t count);
/* A function that this very library defines, or NULL. Unlike dlsym, it does not take the loader's lock. */
void *find_export(const struct link_map *library, const char *name);

/* isolation.c */

/* Keeps the JDK's libraries from changing the process. Runs once they are loaded, before their constructors. */
HEDDLE_EXPORT void heddle_isolate_jvm(void);

/* doorbell.c */

HEDDLE_EXPORT void heddle_ring_doorbell(void *first, void *second, void *semaphore);

/* library.c */

HEDDLE_EXPORT void *heddle_load_library(const char *name, int flags, char *error, size_t error_bytes);

/* stack.c */

struct stack {
    char *bottom;
    size_t bytes;
};

/* Maps a stack above a guard page. Its bottom is NULL if there is no room. */
struct stack stack_create(size_t bytes);
void stack_destroy(struct stack stack);
void stack_run(void (*function)(void *), void *argument, struct stack stack);

/* call.c */

/* The stack on which this thread runs Java code. Its bottom is NULL on the JVM's own threads. */
struct stack call_stack(void);
HEDDLE_EXPORT void heddle_flush_first_at_exit(void);

/* Has the signals that commonly end a program remove a socket and its folder first, unless the program handles them. */
HEDDLE_EXPORT void heddle_remove_socket_when_killed(const char *socket_path, const char *folder_path);

/* jvm.c */

typedef int dispatcher(int api, int function, void *frame);

/* Whether HEDDLE_JAVA_OPTIONS mentions it. */
bool has_java_option(const char *name);
/* Whether the program brought a JVM of its own, which Heddle then shares. */
bool jvm_is_shared(void);
/* Starts the JVM and Felix, leaving this thread attached. Returns NULL after reporting why it could not. */
dispatcher *jvm_start(void);
bool jvm_knows_thread(void);
bool jvm_attach(void);
void jvm_detach(void);

/* faults.c */

typedef int jvm_fault_handler(int number, siginfo_t *info, void *context, int abort_if_unrecognized);

/* Puts Heddle's handler in front for every fault signal, unless that was checked within this clock tick. */
void faults_claim(void);
/* Offers each fault to the JVM before the program. */
void faults_share_with(jvm_fault_handler *jvm);
/* Makes an object's handlers go behind Heddle's, so that they never displace it. */
void faults_intercept(const struct dl_phdr_info *object);
/* Fills a set with the signals that no fault raises. */
void faults_asynchronous_signals(sigset_t *set);

/* guard.c */

/* Abandons the generated code that this thread runs. Returns if it runs none. */
void guard_escape(int number, const ucontext_t *context);
/* Platform.callGuarded. */
HEDDLE_EXPORT int64_t heddle_call_guarded(int64_t (*function)(int64_t), int64_t argument);
/* Platform.allows. Returns 0 if it does. */
HEDDLE_EXPORT int64_t heddle_probe(uintptr_t address, uintptr_t bytes, int writing);

#endif
