// Launches a kernel that is long enough to get a draft, for long enough that better code replaces it.
#include <chrono>
#include <cstdint>

#include "check.h"

constexpr int THREADS = 1 << 16;

__host__ __device__ inline uint32_t scramble(uint32_t value) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (uint32_t round = 0; round < 500; round++) value = (value ^ value >> 13) * (2 * round + 0x9e3779b1);
    return value;
}

__global__ void advance(uint32_t *values) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = scramble(values[i]);
}

int main() {
    uint32_t *values;
    MUST(cudaMallocManaged(&values, THREADS * sizeof *values));
    for (int i = 0; i < THREADS; i++) values[i] = i;
    int launches = 0;
    std::chrono::steady_clock::time_point end;
    do {
        advance<<<THREADS / 128, 128>>>(values);
        MUST(cudaDeviceSynchronize());
        if (launches++ == 0) end = std::chrono::steady_clock::now() + std::chrono::milliseconds(600);
    } while (launches < 20 || std::chrono::steady_clock::now() < end);

    int wrong = 0;
    for (int i = 0; i < THREADS; i += 997) {
        uint32_t expected = i;
        for (int launch = 0; launch < launches; launch++) expected = scramble(expected);
        wrong += values[i] != expected;
    }
    printf("%d results differ\n", wrong);
}
