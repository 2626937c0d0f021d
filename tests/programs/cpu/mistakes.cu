// Makes the mistake that its argument names, in one thread, and ignores the error. With "none" it makes none.
#include <cstdio>
#include <string>

constexpr int COUNT = 100;

__device__ int table[COUNT];

// Only thread (3,1,0) of block (1,2,0) goes astray.
__device__ int stray(int index) {
    return threadIdx.x == 3 && threadIdx.y == 1 && blockIdx.x == 1 && blockIdx.y == 2 ? index : threadIdx.x;
}

extern "C" __global__ void store(int *to, int index) {
    to[stray(index)] = 1; // the store
}

extern "C" __global__ void load(int *to, const char *from, int offset) {
    *to = *reinterpret_cast<const int *>(from + (stray(-1) < 0 ? offset : 0));
}

extern "C" __global__ void variable(int index) { atomicAdd(&table[stray(index)], 1); }

extern "C" __global__ void shared(int *to, int index) {
    extern __shared__ int tile[];
    tile[stray(index)] = 1;
    __syncthreads();
    *to = tile[0];
}

extern "C" __global__ void local(int *to, int index) {
    int own[COUNT];
    for (int i = 0; i < COUNT; i++) own[i] = to[i];
    *to = own[stray(index)];
}

__noinline__ __device__ void poke(int *anywhere, int index) { anywhere[stray(index)] = 1; }

extern "C" __global__ void generic(int *to, int space, int index) {
    __shared__ int tile[COUNT];
    int own[COUNT] = {};
    int *const choices[] = {to, tile, own};
    poke(choices[space], index);
    *to = own[index % COUNT];
}

extern "C" __global__ void services(cudaTextureObject_t texture) {
    int *block = static_cast<int *>(malloc(sizeof *block));
    *block = tex1Dfetch<int>(texture, 0);
    printf("%s %d\n", "texel", *block);
    free(block);
}

int main(int, char **arguments) {
    const std::string mistake = arguments[1];
    const auto index = [&](const char *name) { return mistake == name ? COUNT : COUNT - 1; };
    const dim3 grid(2, 3), block(5, 7);
    int *words, *pooled, host[COUNT];
    cudaMalloc(&words, sizeof host);
    cudaMallocAsync(&pooled, sizeof host, 0);

    store<<<grid, block>>>(mistake == "host" ? host : words, mistake == "before" ? -1 : index("after"));
    store<<<grid, block>>>(pooled, index("pool"));
    cudaFreeAsync(pooled, 0);
    if (mistake == "freed") store<<<grid, block>>>(pooled, 0);
    load<<<grid, block>>>(words, reinterpret_cast<char *>(words), mistake == "misaligned" ? 2 : 4);
    variable<<<grid, block>>>(index("variable"));
    shared<<<grid, block, sizeof host>>>(words, index("shared"));
    local<<<grid, block>>>(words, mistake == "local" ? 4 * COUNT : COUNT - 1);
    generic<<<grid, block>>>(words, 0, index("generic-global"));
    generic<<<grid, block>>>(words, 1, index("generic-shared"));
    generic<<<grid, block>>>(words, 2, mistake == "generic-local" ? 2 * COUNT : COUNT - 1);

    cudaMemset(words, 0, sizeof host);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {words, cudaCreateChannelDesc<int>(), sizeof host};
    const cudaTextureDesc sampling = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    services<<<1, 1>>>(texture);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
