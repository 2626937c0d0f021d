/*
 * How a program and the process that answers its library's calls talk, over a socket. The program sends a request and
 * its frame. The other then reaches the program's memory with orders, the last of which brings the result.
 * ProgramMemory.java sends the others.
 */
#ifndef APART_H
#define APART_H

#include <errno.h>
#include <sys/socket.h>

#include "exports.h"

enum { MOST_SLOTS = 64 };

struct request {
    int32_t function;
    uint32_t slots;
};

enum order_kind {
    /* The program sends so many bytes from an address. */
    ORDER_READ,
    /* Likewise, for a string that is padded or cut to that size. */
    ORDER_READ_STRING,
    /* So many bytes follow, for an address. */
    ORDER_WRITE,
    /* In place of the address there is a CUresult. So many bytes follow, for the start of the frame. */
    ORDER_FINISH,
};

struct order {
    uint32_t kind;
    uint32_t bytes;
    uint64_t address;
};

static inline bool transmit(int socket, const void *start, size_t bytes) {
    for (const char *at = start, *end = at + bytes; at < end;) {
        ssize_t count = send(socket, at, end - at, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) at += count;
    }
    return true;
}

static inline bool receive(int socket, void *start, size_t bytes) {
    for (char *at = start, *end = at + bytes; at < end;) {
        ssize_t count = recv(socket, at, end - at, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) at += count;
    }
    return true;
}

#endif
