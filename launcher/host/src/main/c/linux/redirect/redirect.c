/*
 * An audit library (rtld-audit(7)), through which heddle run puts the shims in the place of the vendor's libraries
 * wherever a program looks for those, and hides the shims that HEDDLE_LIBS leaves out.
 *
 * For each shim the installation has the links libraries/NAME/SONAME and libraries/all/SONAME beside this file, and
 * SONAME.needs for the bundle without which the shim is of no use.
 */
#include <link.h>
#include <unistd.h>

#include "freestanding.h"
#include "heddle.h"

enum { MOST_LINKS = 4 };

static const char own_name[] = "/native/libheddle-redirect.so";

static struct text home;
/* Names with commas between them. */
static struct text chosen;

static const char *file_name(const char *path) {
    while (*find(path, '/')) path = find(path, '/') + 1;
    return path;
}

/* A program may change its environment later, so this keeps what it started with. */
__attribute__((constructor)) static void read_environment(int count, char **arguments, char **environment) {
    (void)count, (void)arguments;
    set(&chosen, "all");
    for (; *environment; environment++) {
        const char *libraries = after(*environment, "HEDDLE_LIBS=");
        if (libraries && *libraries) set(&chosen, libraries);
        const char *entry = after(*environment, "LD_AUDIT=");
        for (const char *at = entry; at && *at && !home.length; at++) {
            if (*at == ':') entry = at + 1;
            if (after(at, own_name)) add_part(&home, entry, at);
        }
    }
}

/* Cuts libcublas.so.13.1.0.3 to its soname. A link such as libcublas.so is followed until a name has a version. */
static bool find_soname(struct text *soname, const char *name) {
    static struct text path, target;
    set(&path, name);
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *file = file_name(path.chars);
        for (const char *at = file; *at; at++) {
            if (after(at, ".so.")) {
                soname->length = 0;
                add_part(soname, file, find(after(at, ".so."), '.'));
                return true;
            }
        }
        if (file == path.chars || !read_link(&target, path.chars)) return false;
        path.length = target.chars[0] == '/' ? 0 : (size_t)(file - path.chars);
        add(&path, target.chars);
    }
    return false;
}

static bool is_listed(const char *library, const char *end, const char *soname, const char *suffix) {
    static struct text link;
    set(&link, home.chars);
    add(&link, "/native/libraries/");
    add_part(&link, library, end);
    add(&link, "/");
    add(&link, soname);
    add(&link, suffix);
    return system_call(SYS_access, (long)link.chars, F_OK, 0) == 0;
}

static bool has_shim(const char *soname) {
    static const char all[] = "all";
    return is_listed(all, find(all, 0), soname, "");
}

static bool is_chosen(const char *soname) {
    for (const char *library = chosen.chars; *library;) {
        const char *end = find(library, ',');
        if (is_listed(library, end, soname, ".needs")) return true;
        library = *end ? end + 1 : end;
    }
    return false;
}

static char *in_lib(const char *file) {
    static struct text path;
    set(&path, home.chars);
    add(&path, "/lib/");
    add(&path, file);
    return path.chars;
}

HEDDLE_EXPORT unsigned la_version(unsigned version) {
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* Called with each name that is asked for, then with each file that is tried for it. The loader holds its lock. */
HEDDLE_EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    (void)cookie, (void)flag;
    static struct text soname;
    /* Not by path, since that is how the nvidia backend loads NVIDIA's own driver. */
    const char *rest = after(name, "libcuda.so.1");
    if (home.length && rest && !*rest) return in_lib(name);
    if (!find_soname(&soname, name) || !has_shim(soname.chars)) return (char *)name;
    if (is_chosen(soname.chars)) return in_lib(soname.chars);
    /* The search goes on behind our folder. A path that names a shim is still taken at its word. */
    return flag != LA_SER_ORIG && after(name, in_lib("")) ? NULL : (char *)name;
}
