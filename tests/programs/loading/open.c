/* Opens each library that it is given, binding all symbols at once, and prints the file that it got. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        struct link_map *map;
        void *library = dlopen(arguments[i], RTLD_NOW);
        puts(library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? realpath(map->l_name, NULL) : "none");
    }
    return 0;
}
