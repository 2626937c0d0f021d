// What NVIDIA's library answers with a hang, and Heddle's exchanges within a process with an error. Needs two devices.
#include "ranks.h"

static void expect_failure() {
    each([](Rank &r) {
        ncclResult_t error = ncclSuccess;
        OK(cuStreamSynchronize(r.stream));
        OK(ncclCommGetAsyncError(r.comm, &error));
        EQUAL(error, ncclRemoteError);
        OK(ncclCommDestroy(r.comm));
    });
}

int main() {
    start();
    drive_all_devices();
    Rank &first = ranks[0], &second = ranks[1];
    Arrays data(ncclInt, 8, sample);
    auto sum = [&](Rank &r, size_t count) { return ncclAllReduce(data.at(r), data.at(r), count, ncclInt, ncclSum, r.comm, r.stream); };

    SCENE("counts that differ");
    connect_all();
    OK(sum(first, 8));
    EQUAL(sum(second, 7), ncclInvalidUsage);
    expect_failure();

    SCENE("messages that differ");
    connect_all();
    OK(ncclSend(data.at(first), 8, ncclInt, 1, first.comm, first.stream));
    EQUAL(ncclRecv(data.at(second), 2, ncclInt, 0, second.comm, second.stream), ncclInvalidUsage);
    expect_failure();

    SCENE("an abort");
    connect_all();
    EQUAL(ncclSend(data.at(first), 8, ncclInt, 0, first.comm, first.stream), ncclInvalidUsage);
    OK(sum(first, 8));
    EQUAL(cuStreamQuery(first.stream), CUDA_ERROR_NOT_READY);
    OK(ncclCommAbort(first.comm));
    EQUAL(sum(first, 8), ncclInvalidArgument);
    EQUAL(sum(second, 8), ncclInvalidUsage);
    OK(ncclCommDestroy(second.comm));
    data.expect(sample);

    SCENE("another process's identifier");
    ncclUniqueId foreign = {"elsewhere"};
    EQUAL(ncclCommInitRank(&first.comm, 2, foreign, 1), ncclInvalidUsage);
    return finish();
}
