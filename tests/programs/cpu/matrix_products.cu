// Multiplies bf16 matrices of ordinary and of tiny numbers, and compares each bit with a chain of multiply-adds.
#include <cmath>
#include <cstdint>
#include <cstring>

#include "check.h"

constexpr int CASES = 8;

// Each word holds two neighbouring factors. B is stored by columns.
struct Case {
    uint32_t a[16][8], b[8][8];
    float c[16][8], result[16][8];
};

__global__ void multiply(Case *cases) {
    Case &m = cases[blockIdx.x];
    const int g = threadIdx.x / 4, t = threadIdx.x % 4;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
        "{%10, %11, %12, %13};"
        : "=f"(m.result[g][2 * t]), "=f"(m.result[g][2 * t + 1]), "=f"(m.result[g + 8][2 * t]),
          "=f"(m.result[g + 8][2 * t + 1])
        : "r"(m.a[g][t]), "r"(m.a[g + 8][t]), "r"(m.a[g][t + 4]), "r"(m.a[g + 8][t + 4]), "r"(m.b[g][t]),
          "r"(m.b[g][t + 4]), "f"(m.c[g][2 * t]), "f"(m.c[g][2 * t + 1]), "f"(m.c[g + 8][2 * t]),
          "f"(m.c[g + 8][2 * t + 1]));
}

static float asFloat(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// A number of either sign, within a factor of 256 above 2 to a power.
static uint32_t around(int exponent) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32 & 0x83ffffff) + (uint32_t(exponent + 127) << 23);
}

int main() {
    Case *cases;
    MUST(cudaMallocManaged(&cases, CASES * sizeof *cases));
    const int exponents[CASES] = {-4, 0, 20, -30, -50, -60, -68, -72};
    for (int i = 0; i < CASES; i++) {
        auto pair = [&] { return (around(exponents[i]) & 0xffff0000) | around(exponents[i]) >> 16; };
        for (int row = 0; row < 16; row++) {
            for (int k = 0; k < 8; k++) {
                cases[i].a[row][k] = pair(), cases[i].b[row / 2][k] = pair();
                cases[i].c[row][k] = i % 2 ? 0 : asFloat(around(std::max(-127, 2 * exponents[i])));
            }
        }
    }
    multiply<<<CASES, 32>>>(cases);
    MUST(cudaDeviceSynchronize());

    int compared = 0, wrong = 0;
    for (const Case *m = cases; m < cases + CASES; m++) {
        for (int row = 0; row < 16; row++) {
            for (int column = 0; column < 8; column++, compared++) {
                float sum = m->c[row][column];
                for (int k = 0; k < 8; k++) {
                    const uint32_t a = m->a[row][k], b = m->b[column][k];
                    sum = std::fma(asFloat(a & 0xffff0000), asFloat(b & 0xffff0000), sum);
                    sum = std::fma(asFloat(a << 16), asFloat(b << 16), sum);
                }
                wrong += sum != m->result[row][column];
            }
        }
    }
    printf("%d of %d results differ\n", wrong, compared);
}
