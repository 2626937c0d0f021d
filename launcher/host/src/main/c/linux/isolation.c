/* The C library as the JDK sees it: a JVM acts as if it owned the process, and here it is a guest. */
#include <dlfcn.h>
#include <langinfo.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "internal.h"

/* The program's exit handlers may still call CUDA after libjvm's destructors would have run. */
static int drop_destructor(void) {
    return 0;
}

static char *private_getenv(const char *name) {
    /* These are meant for the user's Java programs, and one that names another collector is fatal. */
    if (strcmp(name, "JAVA_TOOL_OPTIONS") == 0 || strcmp(name, "_JAVA_OPTIONS") == 0) {
        return NULL;
    }
    /* The JVM unblocks this signal on every thread. SIGSTKFLT, unlike the default SIGUSR2, has no other use. */
    if (strcmp(name, "_JAVA_SR_SIGNUM") == 0) {
        return "16";
    }
    return getenv(name);
}

/* Faults reach the JVM through faults.c, and it needs no other signal unless a profiler samples its threads. */
static int private_sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    if (number == SIGSTKFLT && has_java_option("-XX:StartFlightRecording")) {
        return sigaction(number, action, previous);
    }
    if (previous) {
        *previous = (struct sigaction){.sa_handler = SIG_DFL};
    }
    return 0;
}

/* The JVM's threads link native methods as they go, even while a caller in a library's constructor awaits them. */
static void *private_dlsym(void *library, const char *name) {
    bool is_method = library != RTLD_DEFAULT && strncmp(name, "Java_", strlen("Java_")) == 0;
    return is_method ? find_export(library, name) : dlsym(library, name);
}

static const char *private_setlocale(void) {
    return "C";
}

/* The encoding of file names, which the C locale would confine to ASCII. */
static const char *private_nl_langinfo(nl_item item) {
    return item == CODESET ? "UTF-8" : nl_langinfo(item);
}

/* A new thread inherits its creator's mask, and the program's signals must go to the program's threads. */
static int create_deaf_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                              void *argument) {
    sigset_t asynchronous, before;
    faults_asynchronous_signals(&asynchronous);
    pthread_sigmask(SIG_BLOCK, &asynchronous, &before);
    int error = pthread_create(thread, attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* The JVM puts guard pages in what it takes for a thread's stack, and refuses to run anywhere else. */
static int describe_call_stack(pthread_t thread, pthread_attr_t *attributes) {
    struct stack stack = call_stack();
    if (!stack.bottom || !pthread_equal(thread, pthread_self())) {
        return pthread_getattr_np(thread, attributes);
    }
    pthread_attr_init(attributes);
    pthread_attr_setguardsize(attributes, 0);
    return pthread_attr_setstack(attributes, stack.bottom, stack.bytes);
}

/* The program's children must not keep the control socket open. */
static int private_socket(int domain, int type, int protocol) {
    return socket(domain, type | SOCK_CLOEXEC, protocol);
}

static int private_accept(int listener, struct sockaddr *address, socklen_t *length) {
    return accept4(listener, address, length, SOCK_CLOEXEC);
}

static const struct redirection JDK_REDIRECTIONS[] = {
    {"__cxa_atexit", drop_destructor},           {"getenv", private_getenv},
    {"nl_langinfo", private_nl_langinfo},        {"pthread_create", create_deaf_thread},
    {"pthread_getattr_np", describe_call_stack}, {"setlocale", private_setlocale},
    {"sigaction", private_sigaction},            {"dlsym", private_dlsym},
    {"socket", private_socket},                  {"accept", private_accept},
};

/* The loader names them by the run path of libheddle-jvm.so. Some JDKs also bring libraries that the program shares. */
static bool is_jdk_library(const char *path) {
    static const char *const names[] = {"libjvm.so", "libjava.so", "libnet.so", "libnio.so"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strcmp(basename(path), names[i]) == 0) {
            return strstr(path, "/../jdk/lib/") != NULL;
        }
    }
    return false;
}

static int isolate(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size;
    (void)unused;
    if (is_jdk_library(object->dlpi_name)) {
        redirect_imports(object, JDK_REDIRECTIONS, COUNT(JDK_REDIRECTIONS));
    } else if (strcmp(basename(object->dlpi_name), "libheddle.so") != 0) {
        faults_intercept(object);
    }
    return 0;
}

void heddle_isolate_jvm(void) {
    faults_claim();
    dl_iterate_phdr(isolate, NULL);
}
