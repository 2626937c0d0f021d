// Holds every kind of state that a swap must carry, and gets into the situations in which one must wait or give up. Each
// line of input names a function below, and is answered with "ok" or ends the program.
#include <atomic>
#include <cooperative_groups.h>
#include <cuda.h>
#include <cmath>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#include "../runtime/check.cuh"

#define REQUIRE(condition)                                      \
    do {                                                        \
        if (!(condition)) {                                     \
            printf("line %d: %s\n", __LINE__, #condition);      \
            exit(1);                                            \
        }                                                       \
    } while (0)
#define DRIVER(call) REQUIRE((call) == CUDA_SUCCESS)

// Counts up in the first and last words of each piece of memory.
struct Counters {
    int count;
    unsigned *words[24];
};

__global__ void count(Counters counters) {
    if (threadIdx.x < counters.count) ++*counters.words[threadIdx.x];
}

__global__ void greet(unsigned round) { printf("greeting %u\n", round); }

__global__ void spin_until(volatile unsigned *flag) {
    while (!*flag) {}
}

__global__ void stop_short() { __trap(); }

__global__ void meet() { cooperative_groups::this_grid().sync(); }

static Counters counters;
static unsigned rounds;
static cudaStream_t stream, capturing;
static cudaEvent_t first, second, latest;
static float first_to_second;
static volatile unsigned *flag;
static CUdeviceptr mapped, alias, vacant;
static CUmemGenericAllocationHandle unmapped;
static size_t granule;
static cudaDeviceProp identity;
static std::atomic<bool> stopping;
static std::thread background;

static unsigned read(const void *word) {
    unsigned value;
    CUDA(cudaMemcpy(&value, word, sizeof value, cudaMemcpyDefault));
    return value;
}

static void count_in(void *memory, size_t bytes) {
    for (unsigned *word : {static_cast<unsigned *>(memory), static_cast<unsigned *>(memory) + bytes / 4 - 1}) {
        CUDA(cudaMemcpy(word, &rounds, sizeof rounds, cudaMemcpyDefault));
        counters.words[counters.count++] = word;
    }
}

static void map(CUdeviceptr address, CUmemGenericAllocationHandle memory, CUmemAccess_flags flags) {
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, flags};
    DRIVER(cuMemMap(address, granule, 0, memory, 0));
    DRIVER(cuMemSetAccess(address, granule, &access, 1));
}

static void make_virtual_memory() {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    DRIVER(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    DRIVER(cuMemAddressReserve(&mapped, size_t(4) << 30, 0, 0, 0));
    alias = mapped + 2 * granule;
    vacant = mapped + 4 * granule;
    CUmemGenericAllocationHandle shared;
    DRIVER(cuMemCreate(&shared, granule, &properties, 0));
    map(mapped, shared, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    map(alias, shared, CU_MEM_ACCESS_FLAGS_PROT_READ);
    DRIVER(cuMemRelease(shared));
    count_in(reinterpret_cast<void *>(mapped), granule);

    DRIVER(cuMemCreate(&unmapped, granule, &properties, 0));
    map(vacant, unmapped, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    DRIVER(cuMemsetD32(vacant, 77, 1));
    DRIVER(cuMemUnmap(vacant, granule));
}

static void begin() {
    CUDA(cudaGetDeviceProperties(&identity, 0));
    CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
    CUDA(cudaStreamCreateWithFlags(&capturing, cudaStreamNonBlocking));
    void *memory;
    for (size_t bytes : {size_t(8), size_t(9) << 20}) {
        CUDA(cudaMalloc(&memory, bytes));
        count_in(memory, bytes);
    }
    CUDA(cudaMallocAsync(&memory, 1000, stream));
    CUDA(cudaStreamSynchronize(stream));
    count_in(memory, 1000);
    CUDA(cudaMallocManaged(&memory, 5000));
    count_in(memory, 5000);
    CUDA(cudaMallocHost(&memory, 64));
    flag = static_cast<unsigned *>(memory);
    char *own = static_cast<char *>(malloc(10000)) + 4;
    CUDA(cudaHostRegister(own, 9000, cudaHostRegisterMapped));
    CUDA(cudaHostGetDevicePointer(&memory, own, 0));
    count_in(memory, 9000);
    make_virtual_memory();

    for (cudaEvent_t *event : {&first, &second, &latest}) {
        CUDA(cudaEventCreate(event));
        CUDA(cudaEventRecord(*event, stream));
        CUDA(cudaEventSynchronize(*event));
        usleep(20000);
    }
    CUDA(cudaEventElapsedTime(&first_to_second, first, second));
    CUDA(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeRelaxed));
}

// Memory on a second device, which the first reaches.
static void peer() {
    void *memory;
    CUDA(cudaSetDevice(1));
    CUDA(cudaMalloc(&memory, 4096));
    CUDA(cudaSetDevice(0));
    CUDA(cudaDeviceEnablePeerAccess(1, 0));
    count_in(memory, 4096);
}

static void check_events() {
    float time, until_latest, until_now;
    CUDA(cudaEventElapsedTime(&time, first, second));
    REQUIRE(std::abs(time - first_to_second) < 0.01f);
    CUDA(cudaEventElapsedTime(&until_latest, second, latest));
    usleep(2000);
    CUDA(cudaStreamWaitEvent(stream, latest));
    CUDA(cudaEventRecord(latest, stream));
    CUDA(cudaEventSynchronize(latest));
    CUDA(cudaEventElapsedTime(&until_now, second, latest));
    REQUIRE(until_latest > 19 && until_now > until_latest && until_now < 600000);
}

static int occupancy() {
    int blocks;
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 64, 0));
    return blocks;
}

// The capture that was begun before the swap ends after it.
static void check() {
    count<<<1, 32, 0, capturing>>>(counters);
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA(cudaStreamEndCapture(capturing, &graph));
    CUDA(cudaGraphInstantiate(&replay, graph));
    CUDA(cudaGraphLaunch(replay, stream));
    static unsigned calls;
    CUDA(cudaLaunchHostFunc(stream, [](void *) { calls++; }, nullptr));
    CUDA(cudaStreamSynchronize(stream));
    CUDA(cudaGraphExecDestroy(replay));
    CUDA(cudaGraphDestroy(graph));
    REQUIRE(calls == ++rounds);
    for (int i = 0; i < counters.count; i++) REQUIRE(read(counters.words[i]) == rounds);
    REQUIRE(read(reinterpret_cast<void *>(alias)) == rounds);
    map(vacant, unmapped, CU_MEM_ACCESS_FLAGS_PROT_READ);
    REQUIRE(read(reinterpret_cast<void *>(vacant)) == 77);
    DRIVER(cuMemUnmap(vacant, granule));
    check_events();
    int multiprocessors;
    DRIVER(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    REQUIRE(multiprocessors == identity.multiProcessorCount);
    static const int first_occupancy = occupancy();
    REQUIRE(occupancy() == first_occupancy);
    CUDA(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeRelaxed));
}

// The output is due at the next wait.
static void print() { greet<<<1, 1, 0, stream>>>(rounds); }

static void wait() { CUDA(cudaStreamSynchronize(stream)); }

static void spin() {
    *flag = 0;
    spin_until<<<1, 1, 0, stream>>>(flag);
    background = std::thread(wait);
}

// A stream that nearly always waits for a value that only a later call writes.
static void handshake() {
    background = std::thread([] {
        cudaStream_t writer;
        void *word;
        CUDA(cudaStreamCreateWithFlags(&writer, cudaStreamNonBlocking));
        CUDA(cudaMalloc(&word, 4));
        CUDA(cudaMemsetAsync(word, 0, 4, stream));
        wait();
        for (unsigned turn = 1; !stopping; turn++) {
            DRIVER(cuStreamWaitValue32(stream, CUdeviceptr(word), turn, CU_STREAM_WAIT_VALUE_EQ));
            usleep(5000);
            DRIVER(cuStreamWriteValue32(writer, CUdeviceptr(word), turn, 0));
            wait();
        }
    });
}

// The host uses managed memory without a call, and so without being held.
static void touch() {
    background = std::thread([] {
        volatile unsigned *word;
        CUDA(cudaMallocManaged(&word, sizeof *word));
        *word = 0;
        for (unsigned expected = 0; !stopping; usleep(20)) {
            REQUIRE(*word == expected);
            *word = ++expected;
        }
    });
}

static void stop() {
    *flag = 1;
    stopping = true;
    background.join();
    stopping = false;
}

static void cooperate(int blocks) {
    CUDA(cudaLaunchCooperativeKernel(meet, blocks, 512, nullptr, 0, stream));
    wait();
}

static void cooperate_on_all() {
    int resident;
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, meet, 512, 0));
    cooperate(resident * identity.multiProcessorCount);
}

static void fault() {
    stop_short<<<1, 1, 0, stream>>>();
    REQUIRE(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure);
}

int main() {
    const std::map<std::string, void (*)()> commands = {
        {"peer", peer},
        {"check", check},
        {"print", print},
        {"wait", wait},
        {"spin", spin},
        {"handshake", handshake},
        {"touch", touch},
        {"stop", stop},
        {"cooperate in twos", [] { cooperate(2); }},
        {"cooperate on all", cooperate_on_all},
        {"fault", fault},
        {"still faulted", [] { REQUIRE(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure); }},
        {"reset", [] { CUDA(cudaDeviceReset()); }},
    };
    begin();
    for (std::string line; std::getline(std::cin, line);) {
        commands.at(line)();
        std::cout << "ok" << std::endl;
    }
}
