// The threads of a warp take turns at many places, with many values alive throughout.
#include "check.h"

constexpr unsigned THREADS = 2, PLACES = 64, VALUES = 64;

// Some are NaNs and some subnormal when read as floats, which must not change them.
__host__ __device__ unsigned long long first(unsigned thread, unsigned value) {
    return (value % 2 ? 0x7ff000007f800001ull : 1) + value * 3 + thread;
}

__global__ void take_turns(volatile unsigned *turn, const volatile unsigned long long *in, unsigned long long *out) {
    unsigned long long values[VALUES];
#pragma unroll
    for (unsigned i = 0; i < VALUES; i++) {
        values[i] = in[threadIdx.x * VALUES + i];
    }
#pragma unroll
    for (unsigned place = 0; place < PLACES; place++) {
        unsigned mine = place * THREADS + threadIdx.x;
        while (*turn != mine) {
        }
        values[place % VALUES] += atomicAdd((unsigned *)turn, 1);
    }
#pragma unroll
    for (unsigned i = 0; i < VALUES; i++) {
        out[threadIdx.x * VALUES + i] = values[i];
    }
}

int main() {
    constexpr unsigned WORDS = 2 * THREADS * VALUES;
    unsigned long long in[THREADS * VALUES];
    for (unsigned i = 0; i < THREADS * VALUES; i++) {
        in[i] = first(i / VALUES, i % VALUES);
    }
    unsigned *values = new_words(WORDS);
    MUST(cudaMemcpy(values, in, sizeof in, cudaMemcpyHostToDevice));
    unsigned *turn = new_words(1);
    MUST(cudaMemset(turn, 0, sizeof *turn));
    take_turns<<<1, THREADS>>>(turn, (unsigned long long *)values, (unsigned long long *)values);
    expect_words("turns", values, WORDS, [](unsigned word) {
        unsigned thread = word / 2 / VALUES, value = word / 2 % VALUES;
        return unsigned((first(thread, value) + value * THREADS + thread) >> word % 2 * 32);
    });
}
