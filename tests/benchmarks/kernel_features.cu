// Times each kind of instruction in a loop, in a grid of one block and in a large one, beside a plain multiply-add.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int THREADS = 128, TURNS = 64, CHAINS = 4, SIDE = 256;

struct Memory {
    uint32_t *words;
    cudaTextureObject_t image, row;
};

// A feature's step takes and gives one of the thread's independent chains of values.
#define FEATURE(name, Type, ...) \
    struct name { \
        using Value = Type; \
        static constexpr const char *label = #name; \
        __device__ static Value step(Value x, Value y, Memory memory, uint32_t *shared, unsigned at) { __VA_ARGS__; } \
    }

#define MMA(name, shape) \
    FEATURE(name, uint4, \
            asm("mma.sync.aligned." shape " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%4, %6}, {%0, %1, %2, %3};" \
                : "+r"(x.x), "+r"(x.y), "+r"(x.z), "+r"(x.w) \
                : "r"(y.x ^ (at & 1)), "r"(y.y ^ (at & 2)), "r"(y.z ^ (at & 4)), "r"(y.w ^ (at & 8))); \
            return x)

FEATURE(fma_f32, float, return fmaf(x, y, y));
FEATURE(fma_f64, double, return fma(x, y, y));
FEATURE(fma_f16x2, __half2, return __hfma2(x, y, y));
FEATURE(fma_bf16x2, __nv_bfloat162, return __hfma2(x, y, y));
FEATURE(add_f32_down, float, return __fadd_rd(x, y));
FEATURE(fma_f32_up, float, return __fmaf_ru(x, y, y));
FEATURE(mul_f64_to_zero, double, return __dmul_rz(x, y) + y);
FEATURE(dp4a, int, return __dp4a(x, y, x));
FEATURE(byte_perm, uint32_t, return __byte_perm(x, y, x));
FEATURE(shuffle, uint32_t, return __shfl_sync(~0u, x + y, at * 7));
MMA(mma_s8, "m16n8k32.row.col.s32.s8.s8.s32");
MMA(mma_f16, "m16n8k16.row.col.f32.f16.f16.f32");
MMA(mma_bf16, "m16n8k16.row.col.f32.bf16.bf16.f32");
MMA(mma_tf32, "m16n8k8.row.col.f32.tf32.tf32.f32");
FEATURE(gather, uint32_t, return x + memory.words[at * 37 % (SIDE * SIDE)]);
FEATURE(texture_fetch, float, return x + tex1Dfetch<float>(memory.row, at % (SIDE * SIDE)));
FEATURE(texture_bilinear, float, return x + tex2D<float>(memory.image, at % SIDE * 0.9f, at / SIDE % SIDE * 0.9f));
FEATURE(atomic_shared, uint32_t, return x + atomicAdd(&shared[at * 37 % THREADS], 0));
FEATURE(atomic_global, uint32_t, atomicMax(&memory.words[at * 37 % (SIDE * SIDE)], y); return x);
FEATURE(atomic_add_global, uint32_t, atomicAdd(&memory.words[SIDE * SIDE + at * 37 % (SIDE * SIDE)], y); return x);
FEATURE(atomic_add_f32, float, atomicAdd((float *)&memory.words[SIDE * SIDE + at * 37 % (SIDE * SIDE)], y); return x);
FEATURE(atomic_one_counter, uint32_t, return x + atomicAdd(&memory.words[SIDE * SIDE], 1));

template <class Feature> __global__ void repeat(Memory memory, int turns) {
    using Value = typename Feature::Value;
    __shared__ uint32_t shared[THREADS];
    shared[threadIdx.x] = 0;
    __syncthreads();
    const Value *given = reinterpret_cast<const Value *>(memory.words) + threadIdx.x;
    Value y = *given, x[CHAINS];
    for (int i = 0; i < CHAINS; i++) x[i] = given[(i + 1) * THREADS];
    unsigned at = blockIdx.x * THREADS + threadIdx.x;
#pragma unroll 1
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < CHAINS; i++) x[i] = Feature::step(x[i], y, memory, shared, at + (turn * CHAINS + i) * 1001);
    }
    Value *out = reinterpret_cast<Value *>(memory.words + 2 * SIDE * SIDE) + threadIdx.x;
    for (int i = 0; i < CHAINS; i++) out[(blockIdx.x % 16 * CHAINS + i) * THREADS] = x[i];
}

// The least time of one thread's step, in nanoseconds, or a negative number after an error.
template <class Feature> double time(Memory memory, int blocks) {
    using Clock = std::chrono::steady_clock;
    double least = 1e9;
    const auto end = Clock::now() + std::chrono::milliseconds(250);
    for (int runs = 0; runs < 3 || Clock::now() < end; runs++) {
        const auto start = Clock::now();
        repeat<Feature><<<blocks, THREADS>>>(memory, TURNS);
        if (cudaDeviceSynchronize() != cudaSuccess) return -1;
        least = std::min(least, std::chrono::duration<double, std::nano>(Clock::now() - start).count());
    }
    return least / (double(blocks) * THREADS * TURNS * CHAINS);
}

template <class... Features> bool report(Memory memory, const char *only) {
    const double plain = time<fma_f32>(memory, 256);
    printf("%-20s %12s %12s %10s\n", "ns for a warp", "one block", "256 blocks", "fma_f32s");
    auto row = [&](auto feature) {
        using Feature = decltype(feature);
        if (!strstr(Feature::label, only)) return true;
        const double small = time<Feature>(memory, 1), large = time<Feature>(memory, 256);
        printf("%-20s %12.1f %12.1f %10.1f\n", Feature::label, 32 * small, 32 * large, large / plain);
        return small > 0 && large > 0;
    };
    return (row(Features()) && ...);
}

static cudaTextureObject_t texture(const cudaResourceDesc &resource, cudaTextureFilterMode filter) {
    cudaTextureDesc sampling = {};
    sampling.filterMode = filter;
    cudaTextureObject_t object;
    cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    return object;
}

int main(int count, char **arguments) {
    Memory memory;
    const size_t bytes = 4 * SIDE * SIDE * sizeof(uint32_t);
    cudaMalloc(&memory.words, bytes);
    cudaMemset(memory.words, 0x38, bytes); // An ordinary number in every format.
    cudaResourceDesc image = {cudaResourceTypePitch2D}, row = {cudaResourceTypeLinear};
    image.res.pitch2D = {memory.words, cudaCreateChannelDesc<float>(), SIDE, SIDE, SIDE * sizeof(float)};
    row.res.linear = {memory.words, cudaCreateChannelDesc<float>(), SIDE * SIDE * sizeof(float)};
    memory.image = texture(image, cudaFilterModeLinear);
    memory.row = texture(row, cudaFilterModePoint);
    return !report<fma_f32, fma_f64, fma_f16x2, fma_bf16x2, add_f32_down, fma_f32_up, mul_f64_to_zero, dp4a, byte_perm,
                   shuffle, mma_s8, mma_f16, mma_bf16, mma_tf32, gather, texture_fetch, texture_bilinear, atomic_shared,
                   atomic_global, atomic_add_global, atomic_add_f32, atomic_one_counter>(
        memory, count > 1 ? arguments[1] : "");
}
