/* Removes the control socket when a signal ends the program, as Ctrl-C does. No exit handler runs then. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "internal.h"

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGPIPE, SIGTERM};

static char socket_file[PATH_MAX], folder[PATH_MAX];
static pid_t listener;

static void remove_and_end(int number) {
    struct sigaction current;
    sigaction(number, NULL, &current);
    /* The program has installed a handler since, which calls the one that it displaced and expects to go on. */
    if (current.sa_handler != remove_and_end) {
        return;
    }
    if (getpid() == listener) {
        unlink(socket_file);
        rmdir(folder);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void heddle_remove_socket_when_killed(const char *socket_path, const char *folder_path) {
    listener = getpid();
    /* These signals do not end a container's first process. */
    if (listener == 1) {
        return;
    }
    snprintf(socket_file, sizeof socket_file, "%s", socket_path);
    snprintf(folder, sizeof folder, "%s", folder_path);
    for (size_t i = 0; i < COUNT(ENDING_SIGNALS); i++) {
        struct sigaction current;
        sigaction(ENDING_SIGNALS[i], NULL, &current);
        if (current.sa_handler == SIG_DFL) {
            sigaction(ENDING_SIGNALS[i], &(struct sigaction){.sa_handler = remove_and_end}, NULL);
        }
    }
}
