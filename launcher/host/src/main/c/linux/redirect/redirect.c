/*
 * An audit library (rtld-audit(7)), through which heddle run puts the shims in the place of the vendor's libraries
 * wherever a program looks for those, and hides the shims that HEDDLE_LIBS leaves out.
 *
 * For each shim the installation has the links libraries/NAME/SONAME and libraries/all/SONAME beside this file, and
 * SONAME.needs for the bundle without which the shim is of no use. A shim that lies outside lib/ forwards to the
 * vendor's library, which it loads by the name "heddle-vendor:SONAME".
 */
#include <link.h>
#include <unistd.h>

#include "freestanding.h"
#include "heddle.h"

enum { MOST_LINKS = 4, MOST_DISPLACED = 8 };

static const char own_name[] = "/native/libheddle-redirect.so";

static struct text home;
/* Names with commas between them. */
static struct text chosen;

static struct displaced {
    struct text soname, path;
} displaced[MOST_DISPLACED];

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

static const char *link_for(const char *library, const char *end, const char *soname, const char *suffix) {
    static struct text link;
    set(&link, home.chars);
    add(&link, "/native/libraries/");
    add_part(&link, library, end);
    add(&link, "/");
    add(&link, soname);
    add(&link, suffix);
    return link.chars;
}

static bool exists(const char *path) {
    return system_call(SYS_access, (long)path, F_OK, 0) == 0;
}

/* Where a soname's shim lies in the installation, or NULL if there is none. */
static const char *shim_of(const char *soname) {
    static const char all[] = "all";
    static struct text target;
    return read_link(&target, link_for(all, find(all, 0), soname, "")) ? after(target.chars, "../../../") : NULL;
}

static bool is_chosen(const char *soname) {
    for (const char *library = chosen.chars; *library;) {
        const char *end = find(library, ',');
        if (exists(link_for(library, end, soname, ".needs"))) return true;
        library = *end ? end + 1 : end;
    }
    return false;
}

static char *in_home(const char *file) {
    static struct text path;
    set(&path, home.chars);
    add(&path, "/");
    add(&path, file);
    return path.chars;
}

static bool equal(const char *one, const char *other) {
    return after(one, other) && !*after(one, other);
}

/* The entry for a soname, which is empty if that has none yet. */
static struct displaced *displaced_for(const char *soname) {
    struct displaced *entry = displaced;
    while (entry < displaced + MOST_DISPLACED - 1 && entry->path.length && !equal(entry->soname.chars, soname)) entry++;
    return entry;
}

/* A shim that forwards is of use only where the loader is about to open the vendor's file. */
static char *displace(const char *name, const char *soname, const char *shim) {
    if (file_name(name) == name || !exists(name) || after(name, in_home("native/"))) return (char *)name;
    struct displaced *entry = displaced_for(soname);
    if (!entry->path.length) {
        set(&entry->soname, soname);
        set(&entry->path, name);
    }
    return in_home(shim);
}

HEDDLE_EXPORT unsigned la_version(unsigned version) {
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* Called with each name that is asked for, then with each file that is tried for it. The loader holds its lock. */
HEDDLE_EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    (void)cookie;
    static struct text soname;
    const char *forwarded = after(name, "heddle-vendor:");
    if (forwarded) return displaced_for(forwarded)->path.length ? displaced_for(forwarded)->path.chars : NULL;
    /* Not by path, since that is how the nvidia backend loads NVIDIA's own driver. */
    if (home.length && equal(name, "libcuda.so.1")) return in_home("lib/libcuda.so.1");
    const char *shim = find_soname(&soname, name) ? shim_of(soname.chars) : NULL;
    if (!shim) return (char *)name;
    if (is_chosen(soname.chars)) return after(shim, "lib/") ? in_home(shim) : displace(name, soname.chars, shim);
    /* The search goes on behind our folder. A path that names a shim is still taken at its word. */
    return flag != LA_SER_ORIG && after(name, in_home("lib/")) ? NULL : (char *)name;
}
