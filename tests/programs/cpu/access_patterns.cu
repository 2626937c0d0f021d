// Runs each pattern of addresses and branches as a kernel, in blocks of many shapes, and compares its output with that
// of the same code on the host. Prints how many runs differ.
#include <cstdint>
#include <cstring>
#include <vector>

#include "check.h"

constexpr int WORDS = 1 << 16;

struct Thread {
    int x, y, width;  // Its column and row in the grid, and the grid's width.
    int local, block;
    int n;  // Somewhat less than the number of threads.
    __host__ __device__ int id() const { return y * width + x; }
};

#define PATTERN(name) \
    struct name { \
        static constexpr const char *label = #name; \
        __host__ __device__ static void run(Thread t, const uint32_t *in, uint32_t *out); \
    }; \
    __host__ __device__ inline void name::run(Thread t, const uint32_t *in, uint32_t *out)

__host__ __device__ inline uint32_t add(uint32_t *to, uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(to, amount);
#else
    return (*to += amount) - amount;
#endif
}

PATTERN(Reversed) {
    if (t.id() < t.n) out[t.n - 1 - t.id()] = in[t.id()] + in[t.y] + in[t.x / 2] + in[t.x ^ 1] + in[t.local & 3];
}

PATTERN(Strided) {
    if (t.id() % 7 == 3) return;
    out[3 * t.id() + 1] = in[2 * t.id()] ^ in[33 * t.local] ^ in[t.x * t.width + t.y];
}

PATTERN(Columns) { out[37 * t.id()] = in[5 * t.id()]; }

PATTERN(Vectors) {
    if (t.id() >= t.n) return;
    const uint4 a = reinterpret_cast<const uint4 *>(in)[t.id()];
    const uint2 b = reinterpret_cast<const uint2 *>(in)[a.x % 999];
    const uint2 c = reinterpret_cast<const uint2 *>(in)[9 * t.x];
    reinterpret_cast<uint4 *>(out)[t.id() ^ 5] = {a.w + c.y, a.x + b.y, b.x, a.y - a.z + c.x};
}

PATTERN(Narrow) {
    const uint8_t *bytes = reinterpret_cast<const uint8_t *>(in);
    const uint16_t *halves = reinterpret_cast<const uint16_t *>(in);
    if (t.id() < t.n) reinterpret_cast<uint8_t *>(out)[t.id()] = bytes[t.id() + 1] + bytes[3 * t.id()] + halves[t.x];
    if (bytes[t.id()] & 1) reinterpret_cast<uint16_t *>(out)[4096 + 2 * t.id()] = halves[bytes[t.y]];
}

PATTERN(Clamped) {
    const unsigned before = t.id() - 1;
    const int right = t.x + 1 < t.width ? t.id() + 1 : t.id();
    const int low = t.id() < 5 ? 5 : t.id();
    out[t.id()] = (t.id() > 0 ? in[before] : 7) + 3 * in[right] + 5 * in[low] + 7 * in[(t.id() + 11) % t.n];
}

// The compiler peels a remainder loop whose count differs between lanes, after which they are no longer adjacent.
PATTERN(UnevenStrides) {
    uint32_t sum = 0;
    for (int i = t.local; i < t.n; i += 24) sum = 3 * sum + in[i + t.block];
    out[t.id()] = sum;
}

PATTERN(SparseRows) {
    if (t.id() >= t.n) return;
    uint32_t sum = 0;
    const int first = in[t.id()] % 4000, end = first + in[t.id() + 1] % 19;
    for (int j = first; j < end; j++) sum += in[j] * in[in[j] % WORDS];
    out[t.id()] = sum;
}

PATTERN(SearchWithTwoExits) {
    uint32_t at = in[t.id()], steps = 0;
    for (;; steps++) {
        at = in[at % WORDS] + steps;
        if (in[at % 512] % 5 == 0) {
            at = ~at;
            break;
        }
        if (in[at % 1024] % 7 == 0) break;
    }
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
    out[t.id()] = at + steps;
}

PATTERN(LocalArrays) {
    uint64_t wide[6];
    uint8_t narrow[11];
    for (int i = 0; i < 6; i++) wide[(i + t.n) % 6] = uint64_t(in[t.id() + i]) << 19;
    for (int i = 0; i < 11; i++) narrow[(i + t.id()) % 11] = in[i];
    out[t.id()] = (wide[in[t.id()] % 6] >> 17) + narrow[t.n % 11];
}

PATTERN(Atomics) {
    if (t.id() % 3) add(&out[0], in[t.id()]);
    add(&out[1 + in[t.id()] % 9], t.id());
    add(&out[100 + t.x], 1);
    if (in[t.id()] & 1) out[1000 + add(&out[999], 3)] = 7;
}

PATTERN(Divisions) {
    const int divisor = int(in[t.id() + 1]) >> (t.id() % 31) | 1;
    out[2 * t.id()] = int(in[t.id()] | 1) / divisor + int(in[t.id()] | 1) % divisor;
    out[2 * t.id() + 1] = in[t.id()] / unsigned(divisor) ^ in[t.id()] % unsigned(divisor);
}

PATTERN(WideDivisions) {
    const uint64_t bits = uint64_t(in[t.id()]) << 32 | in[t.id() + 1];
    const uint64_t divisor = (uint64_t(in[t.id() + 2]) << 32 | in[t.id() + 3]) >> (t.id() % 64) | 1;
    // Exact multiples, and one less, are where an estimated quotient goes wrong.
    const uint64_t dividend = t.id() % 3 ? bits / divisor * divisor - t.id() % 2 : bits;
    const int64_t signedDivisor = t.id() & 64 ? -int64_t(divisor) : divisor;
    const uint64_t mixed = dividend / divisor + 3 * (dividend % (divisor ^ 2)) + 5 * (bits / 1000000007) +
                           7 * (int64_t(dividend | 1) / signedDivisor) + 9 * (int64_t(bits) % 77);
    out[2 * t.id()] = mixed;
    out[2 * t.id() + 1] = mixed >> 32;
}

// Neighbouring fields, at strides that the compiler knows and at ones that it does not.
PATTERN(Structures) {
    if (t.id() >= t.n) return;
    const uint32_t *own = in + 6 * t.id(), *other = in + 3 * (own[0] % 999), *row = in + t.id() * (t.width % 5);
    const uint8_t *bytes = reinterpret_cast<const uint8_t *>(in) + 3 * t.id();
    const uint32_t a = own[1] + other[0] * own[2], b = own[3] ^ other[1], c = own[5] - other[2] * own[4];
    const uint32_t d = row[0] + 3 * row[1], e = bytes[0] + 5 * bytes[1] + 7 * bytes[2];
    uint32_t *to = out + 5 * (t.id() ^ (t.n & 1));
    to[4] = e, to[0] = a, to[1] = b, to[3] = d, to[2] = c;
}

// Accesses to neighbouring words that must stay in their order, since another pointer leads there too.
PATTERN(Aliases) {
    uint32_t *own = out + 8 * t.id(), *alias = own + in[t.id()] % 3;
    own[0] = in[t.x];
    *alias += 1;
    own[1] = own[0] + 2;
    const uint32_t before = own[1];
    *alias *= 3;
    own[4] = before + 5 * own[2];
}

PATTERN(SparseRowsWithConditions) {
    uint32_t sum = 0;
    const int first = in[t.id()] % 4000, end = first + in[t.id() + 1] % 11;
    for (int j = first; j < end; j++) {
        // Where the condition fails, the address is far outside the array.
        const uint32_t index = in[j] & 1 ? in[j] % WORDS : in[j] | 1u << 31;
        if (index < WORDS) sum = 3 * sum + in[index];
    }
    out[t.id()] = sum;
}

__host__ __device__ inline Thread place(dim3 grid, dim3 block, uint3 blockAt, uint3 at) {
    Thread t;
    t.width = grid.x * block.x;
    t.x = blockAt.x * block.x + at.x;
    t.y = (blockAt.y * block.z + at.z) * block.y + at.y;
    t.local = at.x;
    t.block = blockAt.y;
    t.n = t.width * grid.y * block.y * block.z - 3;
    return t;
}

template <class Pattern> __global__ void kernel(const uint32_t *in, uint32_t *out) {
    Pattern::run(place(gridDim, blockDim, blockIdx, threadIdx), in, out);
}

static std::vector<uint32_t> input(WORDS);
static uint32_t *deviceInput, *deviceOutput;
static int runs, wrong;

template <class Pattern> void compare(dim3 block) {
    const dim3 grid(3, 2);
    std::vector<uint32_t> expected(WORDS), actual(WORDS);
    for (unsigned b = 0; b < grid.x * grid.y; b++) {
        for (unsigned i = 0; i < block.x * block.y * block.z; i++) {
            const uint3 at = {i % block.x, i / block.x % block.y, i / block.x / block.y};
            Pattern::run(place(grid, block, {b % grid.x, b / grid.x, 0}, at), input.data(), expected.data());
        }
    }
    MUST(cudaMemset(deviceOutput, 0, 4 * WORDS));
    kernel<Pattern><<<grid, block>>>(deviceInput, deviceOutput);
    MUST(cudaGetLastError());
    MUST(cudaMemcpy(actual.data(), deviceOutput, 4 * WORDS, cudaMemcpyDeviceToHost));
    runs++;
    if (actual != expected) {
        printf("%s differs in blocks of %ux%ux%u\n", Pattern::label, block.x, block.y, block.z);
        wrong++;
    }
}

template <class... Patterns> void compareAll() {
    for (dim3 block : {dim3(64), dim3(33), dim3(16, 4), dim3(8, 3, 2), dim3(5, 7)}) (compare<Patterns>(block), ...);
}

int main() {
    uint64_t state = 1;
    for (uint32_t &word : input) word = (state = state * 6364136223846793005u + 1442695040888963407u) >> 32;
    MUST(cudaMalloc(&deviceInput, 4 * WORDS));
    MUST(cudaMalloc(&deviceOutput, 4 * WORDS));
    MUST(cudaMemcpy(deviceInput, input.data(), 4 * WORDS, cudaMemcpyHostToDevice));
    compareAll<Reversed, Strided, Columns, Vectors, Narrow, Clamped, UnevenStrides, SparseRows, SearchWithTwoExits,
               LocalArrays, Atomics, Divisions, WideDivisions, Structures, Aliases, SparseRowsWithConditions>();
    printf("%d of %d runs differ\n", wrong, runs);
}
