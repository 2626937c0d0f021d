// Needs something of each kind that Heddle lacks, beside things that it has. It is only read, never run.
#include <cuda.h>
#include <cufft.h>

extern "C" __global__ void plain(int *out) {
    *out = 1;
}

extern "C" __global__ void newer() {
    asm volatile("barrier.cluster.arrive;");
}

int main() {
    cufftHandle plan;
    cudaIpcMemHandle_t shared;
    CUdeviceptr address;
    return cufftPlan1d(&plan, 8, CUFFT_C2C, 1) + cudaIpcGetMemHandle(&shared, nullptr) + cuMemAlloc(&address, 1) +
           cuIpcCloseMemHandle(address);
}
