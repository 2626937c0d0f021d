// Lanes of one warp reach a failed assertion by different ways, and each must report its own thread and line.
#include <cassert>
#include <cstdio>

__global__ void fail(int rounds) {
    for (int round = 0; round < rounds; round++) {
        if (threadIdx.x % 2 == 0) {
            assert(threadIdx.x != 6 && threadIdx.x != 20);
        } else {
            assert(threadIdx.x != 13);
        }
    }
}

int main() {
    fail<<<1, 32>>>(3);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
