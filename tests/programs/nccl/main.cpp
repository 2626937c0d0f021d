// Tests NCCL against plain reference code. It needs nothing of Heddle's, so it can run on NVIDIA's library too.
// Usage: nccl                   each device is a rank
//        nccl RANK COUNT FILE   one rank in each process; the first leaves the identifier in the file
#include "collectives.h"
#include "communicators.h"

#include <fstream>
#include <string>

static ncclUniqueId shared_id(int rank, const std::string &file) {
    ncclUniqueId id;
    if (rank == 0) {
        OK(ncclGetUniqueId(&id));
        std::ofstream(file + ".draft").write(id.internal, sizeof id);
        OK(rename((file + ".draft").c_str(), file.c_str()));
    }
    while (!std::ifstream(file).read(id.internal, sizeof id)) usleep(10000);
    return id;
}

int main(int argc, char **argv) {
    start();
    ncclUniqueId id;
    if (argc == 4) {
        int rank = atoi(argv[1]), devices;
        world = atoi(argv[2]);
        OK(cuDeviceGetCount(&devices));
        drive(rank, rank % devices);
        id = shared_id(rank, argv[3]);
    } else {
        drive_all_devices();
        OK(ncclGetUniqueId(&id));
    }
    in_group([&](Rank &rank) { return ncclCommInitRank(&rank.comm, world, id, rank.number); });
    if (harness_failures) return finish();
    collectives::run();
    communicators::run();
    each([](Rank &rank) { OK(ncclCommDestroy(rank.comm)); });
    return finish();
}
