// Kernels that refill shared memory with no barrier after reading it. GPUs get them right, so programs ship them.
#include "../runtime/check.cuh"

#include <cassert>

constexpr int THREADS = 128, TILES = 5;

__global__ void reverse_tiles(const int *in, int *out, int tiles, int width) {
    __shared__ int tile[THREADS];
#pragma unroll 1
    for (int i = 0; i < tiles; i++) {
        if (threadIdx.x < width) tile[threadIdx.x] = in[i * THREADS + threadIdx.x];
        __syncthreads();
        if (threadIdx.x < width) out[i * THREADS + threadIdx.x] = tile[width - 1 - threadIdx.x];
    }
}

// This one is right as it is, and would go wrong if only the first warp's branch got another barrier.
__global__ void hand_over(const int *in, int *out, int tiles, int width) {
    __shared__ int tile[2][THREADS];
    if (threadIdx.x < 32) {
#pragma unroll 1
        for (int i = 0; i < tiles; i++) {
            if (i > 1) out[TILES * THREADS] = tile[i % 2][threadIdx.x];
            for (int j = threadIdx.x; j < width; j += 32) tile[i % 2][j] = in[i * THREADS + j];
            asm volatile("bar.sync 0;" ::: "memory");
        }
    } else {
#pragma unroll 1
        for (int i = 0; i < tiles; i++) {
            asm volatile("bar.sync 0;" ::: "memory");
            for (int j = threadIdx.x - 32; j < width; j += THREADS - 32) out[i * THREADS + j] = tile[i % 2][width - 1 - j];
        }
    }
}

int main() {
    int *in, *out;
    CUDA(cudaMallocManaged(&in, sizeof(int) * TILES * THREADS));
    CUDA(cudaMallocManaged(&out, sizeof(int) * (TILES * THREADS + 1)));
    for (auto kernel : {reverse_tiles, hand_over}) {
        for (int i = 0; i < TILES * THREADS; i++) in[i] = i, out[i] = -1;
        kernel<<<1, THREADS>>>(in, out, TILES, THREADS);
        CUDA(cudaDeviceSynchronize());
        for (int i = 0; i < TILES * THREADS; i++) assert(out[i] == (i ^ (THREADS - 1)));
    }
}
