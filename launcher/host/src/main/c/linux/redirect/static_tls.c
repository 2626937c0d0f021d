/*
 * With an audit library, the loader sizes the static thread-local storage before it has seen the program's libraries.
 * A program with one that needs much of it, such as jemalloc or a sanitizer, would then not start. So the program is
 * executed again with more, before any of its code has run.
 */
#include <link.h>

#include "freestanding.h"
#include "heddle.h"

/* The loader's own reserve may lose this much to the program's libraries, and keeps enough for dlopen. */
enum { TOLERATED_BYTES = 1024 };

static const char variable[] = "GLIBC_TUNABLES=";
static const char tunable[] = "glibc.rtld.optional_static_tls=";

static char **arguments, **environment;
static bool starting = true;
static size_t needed;

__attribute__((constructor)) static void note_start(int count, char **given_arguments, char **given_environment) {
    (void)count;
    arguments = given_arguments;
    environment = given_environment;
}

static size_t static_tls_bytes(const struct link_map *library) {
    const ElfW(Dyn) *entry = library->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != DT_FLAGS) entry++;
    if (entry->d_tag == DT_NULL || !(entry->d_un.d_val & DF_STATIC_TLS) || !library->l_addr) return 0;
    const ElfW(Ehdr) *header = (const void *)library->l_addr;
    const ElfW(Phdr) *segments = (const void *)(library->l_addr + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_TLS) return segments[i].p_memsz + segments[i].p_align;
    }
    return 0;
}

/* Of several settings the last counts. */
static size_t granted_bytes(const char *tunables) {
    size_t bytes = 0;
    for (; *tunables; tunables++) {
        const char *digit = after(tunables, tunable);
        if (digit) {
            for (bytes = 0; *digit >= '0' && *digit <= '9'; digit++) bytes = 10 * bytes + (*digit - '0');
        }
    }
    return bytes;
}

static void add_number(struct text *text, size_t number) {
    if (number >= 10) add_number(text, number / 10);
    add(text, (char[]){'0' + number % 10, 0});
}

/* Not so for `ld.so PROGRAM`, whose arguments the loader has changed. */
static bool was_executed_itself(char **end_of_environment) {
    const ElfW(auxv_t) *entry = (const void *)(end_of_environment + 1);
    while (entry->a_type != AT_NULL && entry->a_type != AT_BASE) entry++;
    return entry->a_type == AT_BASE && entry->a_un.a_val;
}

static void start_again_if_short(void) {
    static struct text setting, program;
    size_t count = 0;
    while (environment[count]) count++;
    char *changed[count + 2];
    const char *tunables = "";
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (after(environment[i], variable)) tunables = after(environment[i], variable);
        else changed[kept++] = environment[i];
    }
    if (needed <= granted_bytes(tunables) + TOLERATED_BYTES || !was_executed_itself(environment + count)) return;
    set(&setting, variable);
    add(&setting, tunables);
    add(&setting, *tunables ? ":" : "");
    add(&setting, tunable);
    add_number(&setting, needed);
    changed[kept++] = setting.chars;
    changed[kept] = NULL;
    if (granted_bytes(setting.chars) == needed && read_link(&program, "/proc/self/exe")) {
        system_call(SYS_execve, (long)program.chars, (long)arguments, (long)changed);
    }
}

HEDDLE_EXPORT unsigned la_objopen(struct link_map *library, Lmid_t namespace, uintptr_t *cookie) {
    (void)namespace, (void)cookie;
    /* The program itself, which has no name, has been allowed for. */
    if (starting && library->l_name[0]) {
        needed += static_tls_bytes(library);
        if (needed > TOLERATED_BYTES) start_again_if_short();
    }
    return 0;
}

HEDDLE_EXPORT void la_activity(uintptr_t *cookie, unsigned flag) {
    (void)cookie;
    if (flag == LA_ACT_CONSISTENT) starting = false;
}
