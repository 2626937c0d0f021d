// Launches one kernel of a fatbin file, loaded as the CUDA runtime loads a program's own. Usage: first_launch FILE KERNEL
#include <cuda.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(call) check(call, #call)

static void check(CUresult result, const char *call) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s gave %d\n", call, result);
        exit(1);
    }
}

int main(int count, char **arguments) {
    int file = count == 3 ? open(arguments[1], O_RDONLY) : -1;
    void *image = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (image == MAP_FAILED) {
        fprintf(stderr, "usage: first_launch FILE KERNEL\n");
        return 2;
    }
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));

    CUlibrary library;
    CUkernel kernel;
    CUlibraryOption preserved = CU_LIBRARY_BINARY_IS_PRESERVED;
    void *yes = (void *)1;
    CHECK(cuLibraryLoadData(&library, image, NULL, NULL, 0, &preserved, &yes, 1));
    CHECK(cuLibraryGetKernel(&kernel, library, arguments[2]));

    CUdeviceptr data;
    void *parameters[] = {&data};
    CHECK(cuMemAlloc(&data, 1 << 20));
    CHECK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 32, 1, 1, 0, NULL, parameters, NULL));
    CHECK(cuCtxSynchronize());
    return 0;
}
