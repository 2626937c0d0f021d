// Fused multiply-adds of 16-bit floats are computed in f32, but must come out as if rounded once.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <random>

constexpr unsigned COUNT = 1 << 18;

template <class Short> struct Case {
    Short a, b, c, result;
};

template <class Short> __global__ void fuse(Case<Short> *cases) {
    Case<Short> &own = cases[blockIdx.x * blockDim.x + threadIdx.x];
    own.result = __hfma(own.a, own.b, own.c);
}

// The product is exact. Rounding the sum to odd leaves the later rounding all that it needs.
static double sum_to_odd(double product, double addend) {
    double sum = product + addend, from_addend = sum - product;
    double error = (product - (sum - from_addend)) + (addend - from_addend);
    unsigned long long bits;
    memcpy(&bits, &sum, sizeof bits);
    return std::isfinite(sum) && error != 0 && bits % 2 == 0 ? std::nextafter(sum, error * INFINITY) : sum;
}

// Factors with few bits make products that lie halfway, where an addend of any size decides. A third of the products are
// near each end of the range.
template <class Short> void run(const char *name, int precision, int most_exponent) {
    std::mt19937 random;
    auto number = [&](int bits, int exponent) {
        return Short(std::ldexp((random() % 2 ? 1 : -1) * double(1 << (bits - 1) | random() % (1 << (bits - 1))), exponent - bits + 1));
    };
    auto any_exponent = [&] { return most_exponent - int(random() % (2 * most_exponent + precision)); };
    Case<Short> *cases;
    cudaMallocManaged(&cases, COUNT * sizeof *cases);
    for (unsigned i = 0; i < COUNT; i++) {
        int bits = 2 + random() % (precision - 1), offset = random() % (3 * precision);
        int exponent = i % 3 == 0 ? any_exponent() : i % 3 == 1 ? most_exponent + 1 - offset % 3 : -most_exponent - offset;
        cases[i].a = number(bits, exponent / 2);
        cases[i].b = number(i % 2 ? precision : precision + 2 - bits, exponent - exponent / 2);
        cases[i].c = number(precision, random() % 2 ? any_exponent() : exponent - offset);
    }
    fuse<<<COUNT / 256, 256>>>(cases);
    unsigned wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (unsigned i = 0; i < COUNT; i++) {
        Short expected(sum_to_odd(double(float(cases[i].a)) * float(cases[i].b), float(cases[i].c)));
        bool both_nan = std::isnan(float(expected)) && std::isnan(float(cases[i].result));
        wrong += !both_nan && memcmp(&expected, &cases[i].result, sizeof expected) != 0;
    }
    printf("%s: %u wrong\n", name, wrong);
}

int main() {
    run<__half>("f16", 11, 15);
    run<__nv_bfloat16>("bf16", 8, 127);
}
