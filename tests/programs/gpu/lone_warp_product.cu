// Warps multiply matrices. In waves of 64 lanes, some have no sibling to share the matrix unit with.
#include "check.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// The first two warps are together, the fourth's sibling is idle, and the fifth has none.
constexpr unsigned THREADS = 160, IDLE_WARP = 2, SUMS = 4, WORDS = THREADS * SUMS;

#define MMA(form, kind, addend)                                                                                        \
    asm("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%5,%5}, {%6,%6,%6,%6};"                              \
        : "=" kind(d[0]), "=" kind(d[1]), "=" kind(d[2]), "=" kind(d[3])                                               \
        : "r"(a), "r"(b), kind(addend))

struct F16 {
    using Sum = float;
    static constexpr unsigned DEPTH = 16;
    __device__ static unsigned word(unsigned n) { return __half_as_ushort(__uint2half_rn(n)) * 0x10001u; }
    __device__ static void mma(Sum *d, unsigned a, unsigned b, Sum c) { MMA("m16n8k16.row.col.f32.f16.f16.f32", "f", c); }
};

struct BF16 {
    using Sum = float;
    static constexpr unsigned DEPTH = 16;
    __device__ static unsigned word(unsigned n) { return __bfloat16_as_ushort(__uint2bfloat16_rn(n)) * 0x10001u; }
    __device__ static void mma(Sum *d, unsigned a, unsigned b, Sum c) { MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "f", c); }
};

struct TF32 {
    using Sum = float;
    static constexpr unsigned DEPTH = 8;
    __device__ static unsigned word(unsigned n) { return __float_as_uint(float(n)); }
    __device__ static void mma(Sum *d, unsigned a, unsigned b, Sum c) { MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "f", c); }
};

struct S8 {
    using Sum = int;
    static constexpr unsigned DEPTH = 32;
    __device__ static unsigned word(unsigned n) { return n * 0x1010101u; }
    __device__ static void mma(Sum *d, unsigned a, unsigned b, Sum c) { MMA("m16n8k32.row.col.s32.s8.s8.s32", "r", c); }
};

// A holds its row's number modulo 8 plus the warp's, B its column's plus the warp's, and C the thread's.
template <class Element> __device__ void multiply(unsigned *out) {
    unsigned t = threadIdx.x;
    typename Element::Sum d[SUMS] = {};
    if (t / 32 != IDLE_WARP) {
        unsigned line = Element::word(t % 32 / 4 + t / 32);
        Element::mma(d, line, line, t);
    }
    for (unsigned i = 0; i < SUMS; i++) {
        out[t * SUMS + i] = d[i];
    }
}

__global__ void multiply_each(unsigned *out) {
    multiply<F16>(out);
    multiply<BF16>(out + WORDS);
    multiply<TF32>(out + 2 * WORDS);
    multiply<S8>(out + 3 * WORDS);
}

int main() {
    unsigned *out = new_words(4 * WORDS);
    multiply_each<<<1, THREADS>>>(out);
    expect_words("product", out, 4 * WORDS, [](unsigned index) {
        const unsigned depths[] = {F16::DEPTH, BF16::DEPTH, TF32::DEPTH, S8::DEPTH};
        unsigned t = index % WORDS / SUMS, warp = t / 32, row = t % 32 / 4, column = 2 * (t % 4) + index % 2;
        return warp == IDLE_WARP ? 0 : depths[index / WORDS] * (row + warp) * (column + warp) + t;
    });
}
