// The making and ending of communicators, and bad arguments.
#pragma once
#include "ranks.h"

namespace communicators {

inline void expect_place(ncclComm_t comm, int rank, int size, int device) {
    int found;
    ncclResult_t error = ncclInternalError;
    if (OK(ncclCommUserRank(comm, &found))) EQUAL(found, rank);
    if (OK(ncclCommCount(comm, &found))) EQUAL(found, size);
    if (OK(pncclCommCount(comm, &found))) EQUAL(found, size);
    if (OK(ncclCommCuDevice(comm, &found))) EQUAL(found, device);
    if (OK(ncclCommGetAsyncError(comm, &error))) OK(error);
}

inline void bad_arguments(Rank &r) {
    SCENE("bad arguments");
    void *data = device_bytes(64);
    ncclComm_t made;
    ncclUniqueId id;
    ncclConfig_t blank = {};
    int value, twice[] = {r.device, r.device};
    EQUAL(ncclGetVersion(nullptr), ncclInvalidArgument);
    if (OK(ncclGetVersion(&value))) TRUE(value >= NCCL_VERSION(2, 28, 0));
    OK(strcmp(ncclGetErrorString(ncclSuccess), "no error"));
    EQUAL(ncclGetUniqueId(nullptr), ncclInvalidArgument);
    OK(ncclGetUniqueId(&id));
    EQUAL(ncclCommInitRank(&made, 2, id, 2), ncclInvalidArgument);
    EQUAL(ncclCommInitRankConfig(&made, 1, id, 0, &blank), ncclInvalidArgument);
    EQUAL(ncclCommInitAll(nullptr, 1, nullptr), ncclInvalidArgument);
    EQUAL(ncclCommInitAll(&made, -1, nullptr), ncclInvalidArgument);
    ncclComm_t pair[2];
    EQUAL(ncclCommInitAll(pair, 2, twice), ncclInvalidUsage);
    EQUAL(ncclCommCount(nullptr, &value), ncclInvalidArgument);
    EQUAL(ncclCommCount(r.comm, nullptr), ncclInvalidArgument);
    OK(ncclCommDestroy(nullptr));
    OK(ncclCommAbort(nullptr));
    EQUAL(ncclGroupEnd(), ncclInvalidUsage);
    TRUE(strlen(ncclGetLastError(nullptr)) > 0);
    EQUAL(ncclRedOpDestroy(ncclSum, r.comm), ncclInvalidArgument);
    EQUAL(ncclAllReduce(data, data, 1, ncclFloat, ncclSum, nullptr, r.stream), ncclInvalidArgument);
    EQUAL(ncclAllReduce(data, data, 1, ncclNumTypes, ncclSum, r.comm, r.stream), ncclInvalidArgument);
    EQUAL(ncclAllReduce(data, data, 1, ncclFloat, ncclRedOp_t(1 << 20), r.comm, r.stream), ncclInvalidArgument);
    EQUAL(ncclBcast(data, 1, ncclFloat, world, r.comm, r.stream), ncclInvalidArgument);
    EQUAL(ncclRecv(data, 1, ncclFloat, -1, r.comm, r.stream), ncclInvalidArgument);

    SCENE("a bad call in a group");
    OK(ncclGroupStart());
    EQUAL(ncclSend(data, 1, ncclFloat, world, r.comm, r.stream), ncclInvalidArgument);
    EQUAL(ncclGroupEnd(), ncclInvalidArgument);
    release(data);
}

inline void registered_memory() {
    SCENE("registered memory");
    std::vector<void *> memory(world), handle(world);
    each([&](Rank &r) {
        OK(ncclMemAlloc(&memory[r.number], 4096));
        OK(cuMemsetD32Async((CUdeviceptr)memory[r.number], 3, 1024, r.stream));
        OK(ncclCommRegister(r.comm, memory[r.number], 4096, &handle[r.number]));
    });
    Arrays sums(ncclInt, 1024);
    in_group([&](Rank &r) { return ncclAllReduce(memory[r.number], sums.at(r), 1024, ncclInt, ncclSum, r.comm, r.stream); });
    sums.expect([](int, size_t) { return 3 * world; });
    each([&](Rank &r) {
        OK(ncclCommDeregister(r.comm, handle[r.number]));
        OK(ncclMemFree(memory[r.number]));
    });
}

inline void split() {
    SCENE("even and odd ranks, backwards");
    std::vector<ncclComm_t> half(world), first(world);
    in_group([&](Rank &r) { return ncclCommSplit(r.comm, r.number % 2, -r.number, &half[r.number], nullptr); });
    Arrays both(ncclInt, 9, sample);
    each([&](Rank &r) { expect_place(half[r.number], (world - 1 - r.number) / 2, (world + 1 - r.number % 2) / 2, r.device); });
    in_group([&](Rank &r) { return ncclBcast(both.at(r), 9, ncclInt, 0, half[r.number], r.stream); });
    both.expect([](int rank, size_t i) { return sample(rank + (world - 1 - rank) / 2 * 2, i); });
    in_group([&](Rank &r) { return ncclCommFinalize(half[r.number]); });
    each([&](Rank &r) { OK(ncclCommDestroy(half[r.number])); });

    SCENE("the first rank alone");
    in_threads([&](Rank &r) { return ncclCommSplit(r.comm, r.number ? NCCL_SPLIT_NOCOLOR : 7, 0, &first[r.number], nullptr); });
    each([&](Rank &r) {
        if (r.number == 0) expect_place(first[0], 0, 1, r.device);
        else TRUE(first[r.number] == nullptr);
        OK(ncclCommAbort(first[r.number]));
    });
}

// Sums on the default streams, with a thread for each rank and no group, and ends the communicators.
inline void use_and_destroy(const std::vector<ncclComm_t> &comms) {
    Arrays both(ncclInt, 9, sample);
    in_threads([&](Rank &r) {
        return ncclAllReduce(both.at(r), both.at(r), 9, ncclInt, ncclSum, comms[r.number], nullptr) | cuStreamSynchronize(0);
    });
    both.expect(sum_of_samples);
    each([&](Rank &r) {
        expect_place(comms[r.number], r.number, world, r.device);
        OK(ncclCommDestroy(comms[r.number]));
    });
}

inline void other_ways_to_start() {
    std::vector<ncclComm_t> comms(world);
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    ncclUniqueId id;
    SCENE("all devices at once");
    if (OK(ncclCommInitAll(comms.data(), world, nullptr))) use_and_destroy(comms);
    SCENE("a thread for each rank");
    OK(ncclGetUniqueId(&id));
    in_threads([&](Rank &r) { return ncclCommInitRankConfig(&comms[r.number], world, id, r.number, &config); });
    use_and_destroy(comms);
    SCENE("a list of identifiers");
    OK(ncclGetUniqueId(&id));
    in_threads([&](Rank &r) { return ncclCommInitRankScalable(&comms[r.number], world, r.number, 1, &id, &config); });
    use_and_destroy(comms);
}

inline void run() {
    each([](Rank &r) { expect_place(r.comm, r.number, world, r.device); });
    each(bad_arguments);
    registered_memory();
    split();
    if (int(ranks.size()) == world) other_ways_to_start();
}

} // namespace communicators
