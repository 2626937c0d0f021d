// The ranks that this process drives, and their buffers.
#pragma once
#include "../library/harness.h"

#include <nccl.h>

#include <functional>
#include <thread>
#include <vector>

struct Rank {
    int number, device;
    CUcontext context;
    CUstream stream;
    ncclComm_t comm;
};

inline int world;
inline std::vector<Rank> ranks;

inline void each(const std::function<void(Rank &)> &action) {
    for (Rank &rank : ranks) {
        OK(cuCtxSetCurrent(rank.context));
        action(rank);
    }
}

inline void drive(int number, int device) {
    Rank rank{number, device};
    OK(cuDevicePrimaryCtxRetain(&rank.context, device));
    OK(cuCtxSetCurrent(rank.context));
    OK(cuStreamCreate(&rank.stream, CU_STREAM_NON_BLOCKING));
    ranks.push_back(rank);
}

inline void drive_all_devices() {
    OK(cuDeviceGetCount(&world));
    for (int device = 0; device < world; device++) drive(device, device);
}

inline void connect_all() {
    std::vector<ncclComm_t> comms(world);
    OK(ncclCommInitAll(comms.data(), world, nullptr));
    for (Rank &rank : ranks) rank.comm = comms[rank.number];
}

inline void in_group(const std::function<ncclResult_t(Rank &)> &call) {
    OK(ncclGroupStart());
    each([&](Rank &rank) { OK(call(rank)); });
    OK(ncclGroupEnd());
}

// The calls return their statuses, since checks are for the main thread alone.
inline void in_threads(const std::function<int(Rank &)> &call) {
    std::vector<int> statuses(ranks.size());
    std::vector<std::thread> threads;
    for (size_t i = 0; i < ranks.size(); i++)
        threads.emplace_back([&, i] { statuses[i] = cuCtxSetCurrent(ranks[i].context) | call(ranks[i]); });
    for (std::thread &thread : threads) thread.join();
    for (int status : statuses) OK(status);
}

// Calls a function with a value of the C++ type that holds an element.
template <class Function> void with_type(ncclDataType_t type, Function function) {
    switch (type) {
    case ncclInt8: return function(int8_t());
    case ncclInt32: return function(int32_t());
    case ncclUint32: return function(uint32_t());
    case ncclInt64: return function(int64_t());
    case ncclUint64: return function(uint64_t());
    case ncclFloat16: return function(__half());
    case ncclFloat32: return function(float());
    case ncclFloat64: return function(double());
    case ncclBfloat16: return function(__nv_bfloat16());
    default: return function(uint8_t());
    }
}

using Values = std::function<double(int rank, size_t index)>;

// An array on each rank's device. It starts at an odd element, and has elements around it that must not change.
class Arrays {
  public:
    static constexpr double UNTOUCHED = 99;

    Arrays(ncclDataType_t type, size_t count, const Values &values = [](int, size_t) { return UNTOUCHED; })
        : type(type), count(count), memory(world) {
        with_type(type, [&](auto element) { element_bytes = sizeof element; });
        each([&](Rank &rank) { memory[rank.number] = (char *)device_bytes((count + 2) * element_bytes); });
        set(values);
    }

    ~Arrays() {
        each([&](Rank &rank) { release(memory[rank.number]); });
    }

    void *at(const Rank &rank, size_t index = 0) const { return memory[rank.number] + (1 + index) * element_bytes; }

    void set(const Values &values) {
        with_type(type, [&](auto element) {
            each([&](Rank &rank) {
                std::vector<decltype(element)> host(count + 2, decltype(element)(UNTOUCHED));
                for (size_t i = 0; i < count; i++) host[1 + i] = decltype(element)(values(rank.number, i));
                OK(cuMemcpyHtoD((CUdeviceptr)memory[rank.number], host.data(), host.size() * element_bytes));
                OK(cuStreamSynchronize(0));
            });
        });
    }

    // Waits only for each rank's stream.
    void expect(const Values &values, double tolerance = 0) const {
        with_type(type, [&](auto element) {
            each([&](Rank &rank) {
                std::vector<decltype(element)> host(count + 2);
                OK(cuStreamSynchronize(rank.stream));
                OK(cuMemcpyDtoH(host.data(), (CUdeviceptr)memory[rank.number], host.size() * element_bytes));
                EQUAL(double(host.front()), UNTOUCHED);
                EQUAL(double(host.back()), UNTOUCHED);
                for (size_t i = 0; i < count && NEAR(double(host[1 + i]), values(rank.number, i), tolerance);) i++;
            });
        });
    }

  private:
    ncclDataType_t type;
    size_t count, element_bytes;
    std::vector<char *> memory;
};

// Differs between ranks and between neighbours, and fits every type.
inline double sample(int rank, size_t index) {
    return (index * 7 + index / 13 + rank * (1 + index % 3)) % 5;
}

inline double sum_of_samples(int, size_t index) {
    double sum = 0;
    for (int rank = 0; rank < world; rank++) sum += sample(rank, index);
    return sum;
}
