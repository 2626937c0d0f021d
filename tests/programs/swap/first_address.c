/* Prints the address of its first allocation. */
#include <cuda.h>
#include <stdio.h>

int main(void) {
    CUcontext context;
    CUdeviceptr address;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) || cuMemAlloc(&address, 1)) return 1;
    printf("%llx\n", address);
}
