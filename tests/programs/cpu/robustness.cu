// Programs that run out of memory, write out of bounds, never end or do nothing. The argument names one.
#include <csignal>
#include <cuda.h>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#include "check.h"

#define REQUIRE(condition)                                 \
    do {                                                   \
        if (!(condition)) {                                \
            printf("line %d: %s\n", __LINE__, #condition); \
            exit(1);                                       \
        }                                                  \
    } while (0)

constexpr size_t MIB = 1 << 20;

__global__ void store(unsigned *words, unsigned value) { words[blockIdx.x * blockDim.x + threadIdx.x] = value; }

// Notes in `reached` how far it has come.
__global__ void scribble(volatile char *from, char *volatile *reached) {
    for (volatile char *at = from;; at += 512) {
        *at = 0x55;
        *reached = const_cast<char *>(at);
    }
}

__global__ void wait_for_ever(volatile unsigned *words) {
    words[0] = 1;
    while (!words[1]) {}
}

// Unlike one that waits, this kernel never returns to Java, and may run on the program's own thread.
__global__ void compute_for_ever(unsigned *words, unsigned step) {
    words[0] = 1;
    __threadfence_system();
    unsigned x = 1;
    for (unsigned odd = 1; odd != 0; odd += step) {
        x = x * x + odd;
        __syncthreads();
    }
    words[1] = x;
}

static void require_working() {
    unsigned *word, value = 0;
    MUST(cudaMalloc(&word, sizeof *word));
    store<<<1, 1>>>(word, 42);
    MUST(cudaMemcpy(&value, word, sizeof value, cudaMemcpyDeviceToHost));
    MUST(cudaFree(word));
    REQUIRE(value == 42);
}

static void exhaust(const std::function<cudaError_t(void **, size_t)> &allocate) {
    size_t free, total;
    MUST(cudaMemGetInfo(&free, &total));
    std::vector<void *> taken;
    void *memory;
    cudaError_t status;
    while ((status = allocate(&memory, total / 5)) == cudaSuccess) {
        taken.push_back(memory);
        REQUIRE(taken.size() <= 5);
    }
    REQUIRE(status == cudaErrorMemoryAllocation && cudaGetLastError() == status && !taken.empty());
    REQUIRE(allocate(&memory, size_t(1) << 62) == cudaErrorMemoryAllocation && cudaGetLastError() == status);
    store<<<1, 1>>>(static_cast<unsigned *>(taken.back()), 7);
    MUST(cudaDeviceSynchronize());
    for (void *block : taken) MUST(cudaFree(block));
    MUST(allocate(&memory, total / 5 * taken.size()));
    MUST(cudaFree(memory));
    require_working();
}

static void out_of_memory() {
    exhaust([](void **memory, size_t bytes) { return cudaMalloc(memory, bytes); });
    exhaust([](void **memory, size_t bytes) { return cudaMallocAsync(memory, bytes, 0); });
}

struct Mapping {
    uintptr_t start, end;
    std::string access;
};

static Mapping mapping_at(uintptr_t address) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        Mapping mapping = {};
        char access[5];
        sscanf(line.c_str(), "%lx-%lx %4s", &mapping.start, &mapping.end, access);
        mapping.access = access;
        if (mapping.start <= address && address < mapping.end) return mapping;
    }
    return {0, 0, "unmapped"};
}

// An overrun must end at a wide inaccessible gap, within the block of device memory that the allocation was cut from.
static void overrun(size_t bytes, const std::function<void *(size_t)> &allocate) {
    char **reached;
    MUST(cudaMallocHost(&reached, 5 * MIB));
    char *memory = static_cast<char *>(allocate(bytes));
    Mapping own = mapping_at(uintptr_t(memory)), gap = mapping_at(own.end);
    REQUIRE(own.end - own.start <= bytes + 32 * MIB && gap.access == "---p" && gap.end - gap.start >= 2 * MIB);
    scribble<<<1, 1>>>(memory + bytes - 1, reached);
    REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    REQUIRE(uintptr_t(*reached) < own.end && uintptr_t(*reached) + 512 >= own.end);
    MUST(cudaDeviceReset());
    cudaGetLastError();
    require_working();
}

static void *map_whole_reservation(size_t bytes) {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address, behind;
    REQUIRE(!cuMemAddressReserve(&address, bytes, 0, 0, 0) && !cuMemCreate(&handle, bytes, &properties, 0));
    REQUIRE(!cuMemMap(address, bytes, 0, handle, 0) && !cuMemSetAccess(address, bytes, &access, 1));
    // The gap must outlast an attempt to grow the reservation.
    REQUIRE(!cuMemAddressReserve(&behind, bytes, 0, address + bytes, 0) && !cuMemAddressFree(behind, bytes));
    return reinterpret_cast<void *>(address);
}

static void overruns() {
    void *memory;
    for (size_t bytes : {size_t(1), size_t(256) << 10, 2 * MIB, 40 * MIB}) {
        overrun(bytes, [&](size_t size) { return cudaMalloc(&memory, size), memory; });
        overrun(bytes, [&](size_t size) { return cudaMallocManaged(&memory, size), memory; });
    }
    overrun(4 * MIB, map_whole_reservation);
}

// Says "stuck" once the kernel runs.
static void get_stuck(const std::string &how) {
    unsigned *words;
    MUST(cudaMallocManaged(&words, 2 * sizeof *words));
    words[0] = words[1] = 0;
    std::thread([=] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        while (!*static_cast<volatile unsigned *>(words)) usleep(1000);
        puts("stuck");
        fflush(stdout);
    }).detach();
    if (how == "waiting") wait_for_ever<<<1, 64>>>(words);
    else compute_for_ever<<<4, 64>>>(words, 2);
    cudaDeviceSynchronize();
}

// The number of times that each worker has been given a processor.
static std::map<std::string, std::string> worker_turns() {
    std::map<std::string, std::string> turns;
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::ifstream status(task.path() / "status");
        std::string line, name;
        std::getline(status, name);
        while (name.find("heddle-worker") != std::string::npos && std::getline(status, line))
            if (line.find("ctxt_switches") != std::string::npos || line.find("State") == 0) turns[task.path()] += line;
    }
    return turns;
}

// Prints how many workers a large kernel had, once they all sleep and stay asleep.
static void workers() {
    unsigned *words;
    MUST(cudaMalloc(&words, 16 * MIB));
    store<<<4 * MIB / 256, 256>>>(words, 1);
    MUST(cudaDeviceSynchronize());
    std::map<std::string, std::string> before;
    do {
        before = worker_turns();
        usleep(200000);
    } while (before != worker_turns());
    for (const auto &[task, turns] : before) REQUIRE(turns.find("sleeping") != std::string::npos);
    printf("%zu\n", before.size());
}

int main(int, char **arguments) {
    std::string scenario = arguments[1];
    if (scenario == "out-of-memory") out_of_memory();
    else if (scenario == "overruns") overruns();
    else if (scenario == "workers") workers();
    else {
        // A shell has its background jobs ignore the signal.
        signal(SIGINT, std::string(arguments[2]) == "handler" ? +[](int) { exit(3); } : SIG_DFL);
        get_stuck(scenario);
    }
}
