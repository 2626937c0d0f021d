/* As much of NVIDIA's NVRTC as nvrtc_client.c uses. A program is its PTX, and has a cubin if an option asked for one. */
#include <stdlib.h>
#include <string.h>

struct program {
    const char *ptx;
    const char *cubin;
};

int nvrtcVersion(int *major, int *minor) {
    *major = MAJOR;
    *minor = 42;
    return 0;
}

int nvrtcCreateProgram(struct program **program, const char *source, const char *name, int count, void *a, void *b) {
    *program = calloc(1, sizeof **program);
    (*program)->ptx = source;
    return 0;
}

int nvrtcCompileProgram(struct program *program, int count, const char **options) {
    program->cubin = strstr(options[0], "sm_") ? "\177ELF machine code" : NULL;
    return 0;
}

int nvrtcGetPTXSize(struct program *program, size_t *size) {
    *size = strlen(program->ptx) + 1;
    return 0;
}

int nvrtcGetPTX(struct program *program, char *ptx) {
    strcpy(ptx, program->ptx);
    return 0;
}

int nvrtcGetCUBINSize(struct program *program, size_t *size) {
    if (!program) return 4;
    *size = program->cubin ? strlen(program->cubin) + 1 : 0;
    return 0;
}

int nvrtcGetCUBIN(struct program *program, char *cubin) {
    if (program->cubin) strcpy(cubin, program->cubin);
    return 0;
}
