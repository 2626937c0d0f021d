#include "../os.h"

#include <dlfcn.h>
#include <stdio.h>

void *vendor_function(const char *soname, const char *name) {
    /* libheddle-redirect.so turns this name into the path of the file that it passed over. */
    char request[64];
    snprintf(request, sizeof request, "heddle-vendor:%s", soname);
    void *library = dlopen(request, RTLD_LAZY | RTLD_LOCAL);
    return library ? dlsym(library, name) : NULL;
}
