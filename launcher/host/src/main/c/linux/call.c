/*
 * The way from the program's threads into Java. Each thread gets a second stack for it, so that the size and kind of
 * its own do not matter, and the JVM's guard pages never land in the program's memory.
 */
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

/* As much as a main thread has: a compiler may run on it. */
enum { CALL_STACK_BYTES = 8 << 20 };

/* In place of an API, as in Dispatcher.java. */
enum { FLUSH = -1, EXIT_CALLED = -2 };

/* How C++ registers the destructor of a thread's variable. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;

struct call {
    int api;
    int function;
    void *frame;
    int result;
};

static __thread struct {
    struct stack stack;
    bool attached;
    bool in_call;
    bool exited_in_call;
} caller;

static dispatcher *_Atomic dispatch;
static pthread_key_t caller_key;
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool start_attempted;
static bool forked;
static bool sharing_jvm;
static atomic_bool shared_jvm_ended;

struct stack call_stack(void) {
    return caller.stack;
}

static void detach(void *unused) {
    (void)unused;
    jvm_detach();
}

static void end_caller(void *unused) {
    (void)unused;
    /* The JVM cannot let go of a thread that failed to start it or ended inside a call, so it keeps that stack. */
    if (!dispatch || caller.in_call) {
        return;
    }
    if (caller.attached) {
        stack_run(detach, NULL, caller.stack);
    }
    stack_destroy(caller.stack);
    caller.stack.bottom = NULL;
    caller.attached = false;
}

/*
 * The main thread's destructors run before all exit handlers, also those that a GPU's runtime has just registered as a
 * swap starts it, and that would take it apart meanwhile.
 */
static void announce_exit(void *unused) {
    (void)unused;
    if (!caller.in_call) {
        heddle_call(EXIT_CALLED, 0, NULL);
    }
}

static bool provide_call_stack(void) {
    caller.stack = stack_create(CALL_STACK_BYTES);
    if (!caller.stack.bottom) {
        report("no address space is left for this thread's stack");
        return false;
    }
    pthread_setspecific(caller_key, &caller);
    if (gettid() == getpid()) {
        __cxa_thread_atexit_impl(announce_exit, NULL, &__dso_handle);
    }
    return true;
}

static void run_call(void *argument) {
    struct call *call = argument;
    if (!caller.attached) {
        caller.attached = jvm_attach();
    }
    if (caller.attached) {
        call->result = dispatch(call->api, call->function, call->frame);
    }
}

int heddle_call(int api, int function, void *frame) {
    if (!dispatch) {
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    if (caller.exited_in_call || shared_jvm_ended) {
        return CUDA_ERROR_DEINITIALIZED;
    }
    faults_claim();
    /* A thread that the JVM knows by the stack it is on must stay there. */
    if (caller.in_call || sharing_jvm || (!caller.attached && jvm_knows_thread())) {
        return dispatch(api, function, frame);
    }
    struct call call = {api, function, frame, CUDA_ERROR_OUT_OF_MEMORY};
    if (caller.stack.bottom || provide_call_stack()) {
        caller.in_call = true;
        stack_run(run_call, &call, caller.stack);
        caller.in_call = false;
    }
    return call.result;
}

static void flush_at_exit(void) {
    static bool flushed;
    if (flushed) {
        return;
    }
    flushed = true;
    /* A signal handler that calls exit may have interrupted Java code anywhere, so this thread cannot go back in. */
    caller.exited_in_call = caller.in_call;
    shared_jvm_ended = sharing_jvm;
    heddle_call(FLUSH, 0, NULL);
}

void heddle_flush_first_at_exit(void) {
    if (dispatch) {
        atexit(flush_at_exit);
    }
}

/* The child has none of the JVM's threads, and would hang at its first collection. */
static void disown_in_child(void) {
    forked = start_attempted;
    dispatch = NULL;
}

__attribute__((constructor)) static void prepare(void) {
    pthread_key_create(&caller_key, end_caller);
    pthread_atfork(NULL, NULL, disown_in_child);
}

static void start_jvm(void *unused) {
    (void)unused;
    /* The JVM's threads inherit this environment, and its compilers fold constants in it. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    dispatch = jvm_start();
    fesetenv(&environment);
}

static void start(void) {
    sharing_jvm = jvm_is_shared();
    if (sharing_jvm) {
        start_jvm(NULL);
    } else if (provide_call_stack()) {
        caller.in_call = true;
        stack_run(start_jvm, NULL, caller.stack);
        caller.in_call = false;
        caller.attached = dispatch != NULL;
    }
    if (dispatch) {
        atexit(flush_at_exit);
    }
}

int heddle_start(void) {
    if (forked) {
        report("CUDA cannot be used in a process that was forked after cuInit; fork before it, or exec");
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    if (!dispatch) {
        pthread_mutex_lock(&start_lock);
        if (!atomic_exchange(&start_attempted, true)) {
            start();
        }
        pthread_mutex_unlock(&start_lock);
    }
    return dispatch ? 0 : CUDA_ERROR_OPERATING_SYSTEM;
}

int heddle_running(void) {
    return dispatch != NULL;
}
