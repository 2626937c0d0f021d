/* Answers each line of its input from an exit handler, in which CUDA still works. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

static void linger(void) {
    char line[100];
    for (int count; fgets(line, sizeof line, stdin) && !cuDeviceGetCount(&count); fflush(stdout)) puts("ok");
}

int main(void) {
    return cuInit(0) || atexit(linger);
}
