/* A Java program's native library that uses CUDA. */
#include <cuda.h>
#include <stdio.h>

enum { JNI_VERSION_1_8 = 0x10008 };

int JNI_OnLoad(void *vm, void *reserved) {
    printf("cuInit: %d\n", cuInit(0));
    return JNI_VERSION_1_8;
}
