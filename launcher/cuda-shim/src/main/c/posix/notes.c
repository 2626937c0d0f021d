/* Tells a trace of the calls that a shim answers by itself. Those before the JVM's start wait for it, or for the exit. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "api.h"

enum { MOST_WAITING = 4096 };

/* As Trace.java reads it. */
struct note {
    const char *api;
    const char *symbol;
    const char *text;
    int64_t start;
    int64_t end;
    int32_t function;
    int32_t result;
    char arguments[200];
};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct note *waiting;
static size_t waiting_count;

int64_t shim_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void shim_deliver_notes(void) {
    pthread_mutex_lock(&lock);
    size_t count = waiting_count;
    waiting_count = 0;
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < count; i++) internal_noteCall(&waiting[i]);
}

/* A program that never starts CUDA is one that most needs its trace. */
static void deliver_at_exit(void) {
    if (waiting_count > 0) shim_start();
}

static void leave_to_the_parent(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    waiting_count = 0;
    if (shim_has_started()) waiting = NULL;
}

static void prepare(void) {
    const char *files = getenv("HEDDLE_TRACE");
    if (files && *files) {
        waiting = calloc(MOST_WAITING, sizeof *waiting);
        atexit(deliver_at_exit);
        pthread_atfork(NULL, NULL, leave_to_the_parent);
    }
}

int shim_note(struct shim_call call, int result, const char *format, ...) {
    pthread_once(&once, prepare);
    if (!waiting) return result;
    int64_t now = shim_clock();
    struct note note = {
        .api = call.api ? call.api : "cuda",
        .symbol = call.symbol ? call.symbol : "",
        .text = call.text ? call.text : "",
        .start = call.start ? call.start : now,
        .end = now,
        .function = call.function,
        .result = result,
    };
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.arguments, sizeof note.arguments, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    bool started = shim_has_started();
    if (!started && waiting_count < MOST_WAITING) waiting[waiting_count++] = note;
    pthread_mutex_unlock(&lock);
    if (started) internal_noteCall(&note);
    return result;
}
