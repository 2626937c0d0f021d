/* As much of NVIDIA's nvJitLink as nvjitlink_client.c uses. It prints what it is given. */
#include <stdio.h>

int __nvJitLinkCreate_13_0(void **link, unsigned count, const char **options) {
    for (unsigned i = 0; i < count; i++) printf("option %s\n", options[i]);
    return 0;
}

int __nvJitLinkAddData_13_0(void *link, int type, const char *data, size_t size, const char *name) {
    printf("%s: type %d, %zu bytes\n", name, type, size);
    return 0;
}

int __nvJitLinkComplete_13_0(void *link) {
    puts("complete");
    return 0;
}
