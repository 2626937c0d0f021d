/* Runs generated code so that its faults come back as results. */
#include <fpu_control.h>
#include <pthread.h>
#include <setjmp.h>
#include <xmmintrin.h>

#include "internal.h"

/* As in Platform.java. */
enum { FAULT_ADDRESS = -1, FAULT_INSTRUCTION = -2 };

/* Round to nearest, keep denormals, mask every exception. */
enum { DEFAULT_MXCSR = 0x1f80 };

enum { SIGNAL_STACK_BYTES = 256 << 10, SMALLEST_PAGE_BYTES = 4096 };

static __thread sigjmp_buf *escape_route;
static __thread bool has_signal_stack;
static pthread_key_t signal_stack_key;

static void drop_signal_stack(void *bottom) {
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == bottom) {
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    }
    stack_destroy((struct stack){bottom, SIGNAL_STACK_BYTES});
    has_signal_stack = false;
}

__attribute__((constructor)) static void create_signal_stack_key(void) {
    pthread_key_create(&signal_stack_key, drop_signal_stack);
}

/* The handler needs one when the fault is that the code's own stack ran out. A program's own will do. */
static void provide_signal_stack(void) {
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE)) {
        struct stack stack = stack_create(SIGNAL_STACK_BYTES);
        if (!stack.bottom) {
            return;
        }
        sigaltstack(&(stack_t){.ss_sp = stack.bottom, .ss_size = stack.bytes}, NULL);
        pthread_setspecific(signal_stack_key, stack.bottom);
    }
    has_signal_stack = true;
}

void guard_escape(int number, const ucontext_t *context) {
    if (escape_route) {
        pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, NULL);
        siglongjmp(*escape_route, number == SIGSEGV || number == SIGBUS ? FAULT_ADDRESS : FAULT_INSTRUCTION);
    }
}

static int64_t run(int64_t (*function)(int64_t), int64_t argument) {
    sigjmp_buf route;
    /* Saving the signal mask would cost a system call, so guard_escape restores it from the fault's context. */
    switch (sigsetjmp(route, 0)) {
    case 0:
        escape_route = &route;
        int64_t result = function(argument);
        escape_route = NULL;
        return result;
    case FAULT_ADDRESS:
        escape_route = NULL;
        return FAULT_ADDRESS;
    default:
        escape_route = NULL;
        return FAULT_INSTRUCTION;
    }
}

int64_t heddle_call_guarded(int64_t (*function)(int64_t), int64_t argument) {
    faults_claim();
    if (!has_signal_stack) {
        provide_signal_stack();
    }
    unsigned mxcsr = _mm_getcsr();
    fpu_control_t x87;
    _FPU_GETCW(x87);
    _mm_setcsr(DEFAULT_MXCSR);
    int64_t result = run(function, argument);
    _mm_setcsr(mxcsr);
    if (result < 0) {
        /* The kernel reset it for the signal handler, which never returned. */
        _FPU_SETCW(x87);
    }
    return result;
}

struct probe {
    uintptr_t first;
    uintptr_t last;
    int writing;
};

static int64_t touch_pages(int64_t argument) {
    const struct probe *probe = (const struct probe *)argument;
    for (uintptr_t at = probe->first; at <= probe->last; at = (at | (SMALLEST_PAGE_BYTES - 1)) + 1) {
        if (probe->writing) {
            /* Atomically, since other threads may be writing there. */
            __atomic_fetch_or((volatile char *)at, 0, __ATOMIC_RELAXED);
        } else {
            (void)*(volatile char *)at;
        }
    }
    return 0;
}

int64_t heddle_probe(uintptr_t address, uintptr_t bytes, int writing) {
    struct probe probe = {address, address + bytes - 1, writing};
    return probe.last < address ? FAULT_ADDRESS : heddle_call_guarded(touch_pages, (int64_t)&probe);
}
