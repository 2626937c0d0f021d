/* Is linked against an nvJitLink, as a compiled program is, and gives it two cubins of which one is PTX. */
#include <stddef.h>

int __nvJitLinkCreate_13_0(void **link, unsigned count, const char **options);
int __nvJitLinkAddData_13_0(void *link, int type, const char *data, size_t size, const char *name);
int __nvJitLinkComplete_13_0(void *link);

enum { INPUT_CUBIN = 1 };

int main(void) {
    void *link = NULL;
    return __nvJitLinkCreate_13_0(&link, 1, (const char *[]){"-arch=sm_86"}) ||
           __nvJitLinkAddData_13_0(link, INPUT_CUBIN, "\177ELF", 4, "machine code") ||
           __nvJitLinkAddData_13_0(link, INPUT_CUBIN, "// PTX", 7, "from NVRTC") || __nvJitLinkComplete_13_0(link);
}
