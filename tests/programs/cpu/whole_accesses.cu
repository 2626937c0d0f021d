// One block keeps publishing pairs of equal numbers, as a scan publishes a flag with its value. Another must never see half
// of a pair.
#include "check.h"

#include <initializer_list>

constexpr unsigned LANES = 32, LAST = 300000;

__managed__ unsigned long long torn;
__device__ ulonglong2 wide_pairs[LANES];
__device__ unsigned long long packed_pairs[LANES];

__device__ void publish(unsigned place, unsigned number) {
    unsigned long long wide = number;
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(&wide_pairs[place]), "l"(wide) : "memory");
    *(volatile unsigned long long *)&packed_pairs[place] = wide << 32 | __float_as_uint(number);
}

// Gives the wide pair's number.
__device__ unsigned inspect(unsigned place) {
    unsigned long long first, second, packed = *(volatile unsigned long long *)&packed_pairs[place];
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(first), "=l"(second) : "l"(&wide_pairs[place]) : "memory");
    if (first != second || __uint_as_float(packed) != unsigned(packed >> 32)) {
        atomicAdd(&torn, 1);
    }
    return first;
}

// The lanes of either side have one place, or one each.
template <unsigned WRITERS_STEP, unsigned READERS_STEP> __global__ void exchange() {
    if (blockIdx.x == 0) {
        while (inspect(threadIdx.x * READERS_STEP) != LAST && inspect(0) != LAST) {
        }
    } else {
        for (unsigned number = 1; number <= LAST; number++) {
            publish(threadIdx.x * WRITERS_STEP, number);
        }
    }
}

int main() {
    for (auto kernel : {exchange<0, 0>, exchange<0, 1>, exchange<1, 0>, exchange<1, 1>}) {
        ulonglong2 zeros[LANES] = {};
        MUST(cudaMemcpyToSymbol(wide_pairs, zeros, sizeof zeros));
        kernel<<<2, LANES>>>();
        MUST(cudaDeviceSynchronize());
    }
    printf("%llu torn\n", torn);
}
