// Keeps its communicators while a test swaps the backend. It answers each line with its failures after one more sum.
#include "ranks.h"

int main() {
    start();
    drive_all_devices();
    connect_all();
    for (char line[16]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        Arrays both(ncclInt, 100, sample);
        in_group([&](Rank &r) { return ncclAllReduce(both.at(r), both.at(r), 100, ncclInt, ncclSum, r.comm, r.stream); });
        both.expect(sum_of_samples);
        printf("%d ranks, %ld failed\n", world, harness_failures);
    }
    each([](Rank &rank) { OK(ncclCommDestroy(rank.comm)); });
    return finish();
}
