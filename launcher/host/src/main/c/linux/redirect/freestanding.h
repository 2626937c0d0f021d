/* What the audit library has in place of a C library, which every child process would have to load a second time. */
#ifndef FREESTANDING_H
#define FREESTANDING_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

struct text {
    char chars[PATH_MAX];
    size_t length;
};

static inline long system_call(long number, long first, long second, long third) {
    long result;
    __asm__ volatile("syscall" : "=a"(result) : "0"(number), "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
    return result;
}

/* The first of a character in a string, or else its end. */
static inline const char *find(const char *string, char wanted) {
    while (*string && *string != wanted) string++;
    return string;
}

/* What follows a prefix in a string, or NULL. */
static inline const char *after(const char *string, const char *prefix) {
    while (*prefix && *string == *prefix) string++, prefix++;
    return *prefix ? NULL : string;
}

/* A text that is cut short names no file of ours. */
static inline void add_part(struct text *text, const char *start, const char *end) {
    while (start < end && text->length < sizeof text->chars - 1) text->chars[text->length++] = *start++;
    text->chars[text->length] = 0;
}

static inline void add(struct text *text, const char *string) {
    add_part(text, string, find(string, 0));
}

static inline void set(struct text *text, const char *string) {
    text->length = 0;
    add(text, string);
}

static inline bool read_link(struct text *target, const char *link) {
    long length = system_call(SYS_readlink, (long)link, (long)target->chars, sizeof target->chars - 1);
    target->length = length > 0 ? length : 0;
    target->chars[target->length] = 0;
    return length > 0;
}

#endif
