/* The process that answers a library's calls for a program, which is at the other end of its standard input. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "apart.h"

/* Most programs ask once, at their start, and should not keep a JVM alive for that. */
enum { IDLE_MILLISECONDS = 10000 };

/* In place of a soname's version, this tells the library that the frame's pointers are another process's. */
enum { RELEASE_APART = 0 };

int main(int count, char **arguments) {
    if (count != 2 || fork()) return 0;
    /* Neither the program's Ctrl-C, nor its output, nor what it is asked to record concern this process. */
    setsid();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    unsetenv("HEDDLE_STATS");
    unsetenv("HEDDLE_TRACE");
    unsetenv("HEDDLE_CONTROL");
    unsetenv("HEDDLE_WATCH");

    struct request request;
    uint64_t frame[MOST_SLOTS];
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, IDLE_MILLISECONDS) > 0 &&
           receive(STDIN_FILENO, &request, sizeof request) && request.slots <= MOST_SLOTS &&
           receive(STDIN_FILENO, frame, request.slots * sizeof *frame)) {
        frame[FRAME_RELEASE] = RELEASE_APART;
        int result = library_services()->call(arguments[1], request.function, frame);
        struct order finish = {ORDER_FINISH, FRAME_RELEASE * sizeof *frame, result};
        if (!transmit(STDIN_FILENO, &finish, sizeof finish) || !transmit(STDIN_FILENO, frame, finish.bytes)) break;
    }
    return 0;
}
