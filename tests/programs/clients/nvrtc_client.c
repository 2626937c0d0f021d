/* Opens an NVRTC by its path, as Python's packages do, and prints its version and the cubins that it gives. */
#include "../driver/expect.h"

#include <dlfcn.h>

static void *nvrtc;

#define CALL(name, ...) ((int (*)(void *, ...))dlsym(nvrtc, #name))(__VA_ARGS__)

static void print_cubin(const char *architecture) {
    void *program;
    size_t size;
    char cubin[64] = "";
    OK(CALL(nvrtcCreateProgram, &program, "the PTX", NULL, 0, NULL, NULL));
    OK(CALL(nvrtcCompileProgram, program, 1, &architecture));
    OK(CALL(nvrtcGetCUBINSize, program, &size));
    OK(CALL(nvrtcGetCUBIN, program, cubin));
    printf("%s: %zu bytes, '%s'\n", architecture, size, cubin);
}

int main(int count, char **words) {
    nvrtc = dlopen(words[1], RTLD_NOW);
    if (!nvrtc) return puts("no NVRTC") < 0;
    int major, minor;
    size_t size;
    OK(CALL(nvrtcVersion, &major, &minor));
    printf("%d.%d\n", major, minor);
    print_cubin("sm_86");
    print_cubin("compute_86");
    EQUAL(CALL(nvrtcGetCUBINSize, NULL, &size), 4);
}
