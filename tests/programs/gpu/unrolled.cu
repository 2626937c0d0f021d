// What long, unrolled kernels such as llama.cpp's do, and what Heddle arranges for them on AMD GPUs.
#include "check.h"

#include <cstring>

constexpr unsigned THREADS = 64, BLOCKS = 3, STEPS = 1600;

__host__ __device__ unsigned mixed(unsigned long long value) { return unsigned(value) ^ unsigned(value >> 32) * 31; }

// All lanes divide the same numbers, but for the last quotient.
__host__ __device__ unsigned quotients(long long a, long long b, unsigned block, unsigned thread) {
    unsigned long long high = a - block, divisor = b;
    unsigned narrow = (unsigned(a + block) | 0xffffff00) / (unsigned(b) | 0xffffff00);
    return mixed((a - block) / b) + mixed((a + block) % b) + mixed(high / divisor) + mixed(high % divisor) + narrow +
           mixed((a + thread) / b);
}

__global__ void divide(unsigned *out, long long a, long long b) {
    out[blockIdx.x * THREADS + threadIdx.x] = quotients(a, b, blockIdx.x, threadIdx.x);
}

// The sums flush, so that the kernel starts in flush mode. The other instructions must still see subnormals.
__global__ void keep_subnormals(unsigned *out, float tiny, float two) {
    float sum = threadIdx.x, quotient, greater, reciprocal;
#pragma unroll
    for (unsigned i = 0; i < STEPS; i++) {
        asm("add.ftz.f32 %0, %0, %1;\n mul.ftz.f32 %0, %0, %2;" : "+f"(sum) : "f"(two), "f"(two - 1));
    }
    asm("div.rn.f32 %0, %1, %2;" : "=f"(quotient) : "f"(tiny), "f"(two));
    asm("max.f32 %0, %1, %2;" : "=f"(greater) : "f"(tiny), "f"(quotient));
    asm("rcp.approx.f32 %0, %1;" : "=f"(reciprocal) : "f"(tiny));
    float results[] = {sum, quotient, greater, reciprocal, float(quotient < tiny)};
    for (unsigned i = 0; i < 5; i++) {
        out[threadIdx.x * 5 + i] = __float_as_uint(results[i]);
    }
}

// Each row takes a barrier of its own, and a warp holds two rows.
__global__ void meet_from_both_sides(unsigned *out) {
    __shared__ unsigned words[THREADS];
    unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
    if (threadIdx.y % 2 == 0) {
        words[t] = t;
        asm volatile("bar.sync 0; // even" ::: "memory");
        out[t] = words[t ^ 16] + 1;
    } else {
        words[t] = 3 * t;
        asm volatile("bar.sync 0; // odd" ::: "memory");
        out[t] = words[t ^ 48] + 2;
    }
}

int main() {
    unsigned *out = new_words(5 * THREADS);
    const long long a = -0x123456789abcdef0, b = 0x7654321fe;
    divide<<<BLOCKS, THREADS>>>(out, a, b);
    expect_words("division", out, BLOCKS * THREADS, [&](unsigned i) { return quotients(a, b, i / THREADS, i % THREADS); });

    keep_subnormals<<<1, THREADS>>>(out, 0x1p-127f, 2);
    expect_words("subnormals", out, 5 * THREADS, [](unsigned i) {
        const float results[] = {float(i / 5 + 2 * STEPS), 0x1p-128f, 0x1p-127f, 0x1p127f, 1};
        unsigned bits;
        memcpy(&bits, &results[i % 5], sizeof bits);
        return bits;
    });

    meet_from_both_sides<<<1, dim3(16, 4)>>>(out);
    expect_words("barriers", out, THREADS, [](unsigned t) { return t / 16 % 2 == 0 ? 3 * (t ^ 16) + 1 : (t ^ 48) + 2; });
}
