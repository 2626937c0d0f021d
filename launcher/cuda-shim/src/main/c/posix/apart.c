/* Has another process answer a library's calls, for as long as this one has no JVM. */
#define _GNU_SOURCE
#include "apart.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api.h"
#include "heddle.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int server = -1;
static ino_t server_identity;

static ino_t identity_of(int file) {
    struct stat facts;
    return fstat(file, &facts) ? 0 : facts.st_ino;
}

/* A program may close all its files, and get the same number for another. */
static bool is_connected(void) {
    return server >= 0 && identity_of(server) == server_identity;
}

static void hang_up(void) {
    if (is_connected()) close(server);
    server = -1;
}

/* A forked child needs a server of its own. */
static void forget_server(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    hang_up();
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_server);
}

static bool start_server(const char *library) {
    Dl_info self;
    int ends[2];
    if (!dladdr(&server, &self) || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
    char program[PATH_MAX];
    int folder = strrchr(self.dli_fname, '/') - self.dli_fname;
    snprintf(program, sizeof program, "%.*s/../native/heddle-library-server", folder, self.dli_fname);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    pid_t child;
    int error = posix_spawn(&child, program, &actions, NULL, (char *[]){program, (char *)library, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    server = ends[0];
    server_identity = identity_of(server);
    if (error) {
        fprintf(stderr, "heddle: cannot run %s: %s\n", program, strerror(error));
        return false;
    }
    /* It forks and ends at once, so that the program has no child that it does not know of. */
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return true;
}

static bool obey(struct order order, uint64_t *frame) {
    void *address = (void *)order.address;
    switch (order.kind) {
    case ORDER_READ:
        return transmit(server, address, order.bytes);
    case ORDER_READ_STRING: {
        char padded[order.bytes];
        memset(padded, 0, order.bytes);
        memcpy(padded, address, strnlen(address, order.bytes));
        return transmit(server, padded, order.bytes);
    }
    default:
        return receive(server, order.kind == ORDER_FINISH ? frame : address, order.bytes);
    }
}

static bool ask(struct request request, uint64_t *frame, int *result) {
    if (!transmit(server, &request, sizeof request) || !transmit(server, frame, request.slots * sizeof *frame)) return false;
    struct order order;
    while (receive(server, &order, sizeof order) && obey(order, frame)) {
        if (order.kind == ORDER_FINISH) {
            *result = order.address;
            return true;
        }
    }
    return false;
}

int shim_call_library_apart(const char *name, int function, uint64_t *frame, size_t slots) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    struct shim_call call = {.api = name, .function = function, .start = shim_clock()};
    struct request request = {function, slots};
    int result = CUDA_ERROR_NOT_INITIALIZED;
    pthread_mutex_lock(&lock);
    bool here = heddle_running();
    /* A server that has been idle has ended. */
    if (here || !is_connected() || !ask(request, frame, &result)) {
        hang_up();
        if (!here && !(start_server(name) && ask(request, frame, &result))) hang_up();
    }
    pthread_mutex_unlock(&lock);
    if (here) return shim_call_library(name, function, frame);
    if (!result) shim_note(call, frame[FRAME_STATUS], "...");
    return result;
}
