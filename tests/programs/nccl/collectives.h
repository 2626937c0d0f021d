// What the collectives, sends and receives compute.
#pragma once
#include "ranks.h"

namespace collectives {

constexpr size_t COUNT = 1031;

inline double reduced(ncclRedOp_t op, const Values &values, size_t index) {
    double total = values(0, index);
    for (int rank = 1; rank < world; rank++) {
        double value = values(rank, index);
        total = op == ncclProd ? total * value
            : op == ncclMax    ? std::max(total, value)
            : op == ncclMin    ? std::min(total, value)
                               : total + value;
    }
    return op == ncclAvg ? total / world : total;
}

inline void all_reduce(ncclDataType_t type, ncclRedOp_t op, const Values &values, size_t count = COUNT) {
    SCENE("all-reduce of %zu elements of type %d with operation %d", count, type, op);
    bool integer = type < ncclFloat16;
    Arrays from(type, count, values), to(type, count);
    in_group([&](Rank &r) { return ncclAllReduce(from.at(r), to.at(r), count, type, op, r.comm, r.stream); });
    double tolerance = op != ncclAvg || integer ? 0 : type == ncclFloat64 ? 1e-14 : type == ncclFloat32 ? 1e-6 : 0.03;
    to.expect([&](int, size_t i) { return integer ? trunc(reduced(op, values, i)) : reduced(op, values, i); }, tolerance);
    from.expect(values);
}

inline void reductions() {
    for (int code = ncclInt8; code <= ncclBfloat16; code++) {
        ncclDataType_t type = ncclDataType_t(code);
        bool has_sign = type != ncclUint8 && type != ncclUint32 && type != ncclUint64;
        Values values = [&](int rank, size_t i) { return sample(rank, i) - (has_sign ? 3 : 0); };
        for (ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg})
            if (op == ncclAvg || type == ncclFloat32 || op == code % ncclAvg) all_reduce(type, op, values);
    }
    all_reduce(ncclUint8, ncclMax, [](int rank, size_t i) { return sample(rank, i) * 60; });
    all_reduce(ncclUint32, ncclMin, [](int rank, size_t i) { return ldexp(sample(rank, i), 29); });
    all_reduce(ncclUint64, ncclMax, [](int rank, size_t i) { return ldexp(sample(rank, i), 61); });
    for (size_t count : {0, 1, 300007}) all_reduce(ncclFloat, ncclSum, sample, count);

    SCENE("all-reduce in place");
    Arrays both(ncclFloat, COUNT, sample);
    in_group([&](Rank &r) { return ncclAllReduce(both.at(r), both.at(r), COUNT, ncclFloat, ncclSum, r.comm, r.stream); });
    both.expect(sum_of_samples);

    SCENE("reduce");
    int root = world - 1;
    Arrays from(ncclFloat, COUNT * world, sample), to(ncclFloat, COUNT);
    in_group([&](Rank &r) {
        void *result = r.number == 1 && root != 1 ? nullptr : to.at(r);
        return ncclReduce(from.at(r), result, COUNT, ncclFloat, ncclSum, root, r.comm, r.stream);
    });
    to.expect([&](int rank, size_t i) { return rank == root ? sum_of_samples(rank, i) : Arrays::UNTOUCHED; });

    SCENE("reduce-scatter");
    in_group([&](Rank &r) { return ncclReduceScatter(from.at(r), to.at(r), COUNT, ncclFloat, ncclSum, r.comm, r.stream); });
    to.expect([](int rank, size_t i) { return sum_of_samples(rank, rank * COUNT + i); });
    in_group([&](Rank &r) {
        return ncclReduceScatter(from.at(r), from.at(r, r.number * COUNT), COUNT, ncclFloat, ncclSum, r.comm, r.stream);
    });
    from.expect([](int rank, size_t i) { return int(i / COUNT) == rank ? sum_of_samples(rank, i) : sample(rank, i); });
}

inline void scaled_sums() {
    for (ncclScalarResidence_t residence : {ncclScalarHostImmediate, ncclScalarDevice}) {
        SCENE("a scaled sum with residence %d", residence);
        auto factor = [](int rank, size_t) { return 0.5 + rank; };
        Arrays both(ncclDouble, COUNT, sample), factors(ncclDouble, 1);
        std::vector<ncclRedOp_t> ops(world);
        each([&](Rank &r) {
            double on_host = factor(r.number, 0);
            void *scalar = residence == ncclScalarDevice ? factors.at(r) : &on_host;
            OK(ncclRedOpCreatePreMulSum(&ops[r.number], scalar, ncclDouble, residence, r.comm));
            on_host = 0;
        });
        factors.set(factor);
        in_group([&](Rank &r) { return ncclAllReduce(both.at(r), both.at(r), COUNT, ncclDouble, ops[r.number], r.comm, r.stream); });
        each([&](Rank &r) {
            EQUAL(ncclAllReduce(both.at(r), both.at(r), COUNT, ncclFloat, ops[r.number], r.comm, r.stream), ncclInvalidArgument);
            OK(ncclRedOpDestroy(ops[r.number], r.comm));
            EQUAL(ncclRedOpDestroy(ops[r.number], r.comm), ncclInvalidArgument);
        });
        Values scaled = [&](int rank, size_t i) { return factor(rank, 0) * sample(rank, i); };
        both.expect([&](int, size_t i) { return reduced(ncclSum, scaled, i); });
    }
}

inline void movements(ncclDataType_t type) {
    SCENE("moving type %d", type);
    int root = world / 2;
    Values blank = [](int, size_t) { return Arrays::UNTOUCHED; };
    Values of_root = [&](int, size_t i) { return sample(root, i); };
    Values gathered = [](int, size_t i) { return sample(i / COUNT, i % COUNT); };
    Arrays from(type, COUNT * world, sample), piece(type, COUNT), whole(type, COUNT * world);

    in_group([&](Rank &r) {
        return ncclBroadcast(r.number == root ? from.at(r) : nullptr, piece.at(r), COUNT, type, root, r.comm, r.stream);
    });
    piece.expect(of_root);
    piece.set(sample);
    in_group([&](Rank &r) { return ncclBcast(piece.at(r), COUNT, type, root, r.comm, r.stream); });
    piece.expect(of_root);

    in_group([&](Rank &r) { return ncclAllGather(from.at(r), whole.at(r), COUNT, type, r.comm, r.stream); });
    whole.expect(gathered);
    whole.set([&](int rank, size_t i) { return int(i / COUNT) == rank ? gathered(rank, i) : Arrays::UNTOUCHED; });
    in_group([&](Rank &r) { return ncclAllGather(whole.at(r, r.number * COUNT), whole.at(r), COUNT, type, r.comm, r.stream); });
    whole.expect(gathered);

    whole.set(blank);
    in_group([&](Rank &r) { return ncclGather(from.at(r), whole.at(r), COUNT, type, root, r.comm, r.stream); });
    whole.expect([&](int rank, size_t i) { return rank == root ? gathered(rank, i) : Arrays::UNTOUCHED; });
    in_group([&](Rank &r) { return ncclScatter(from.at(r), piece.at(r), COUNT, type, root, r.comm, r.stream); });
    piece.expect([&](int rank, size_t i) { return sample(root, rank * COUNT + i); });
    in_group([&](Rank &r) { return ncclAlltoAll(from.at(r), whole.at(r), COUNT, type, r.comm, r.stream); });
    whole.expect([](int rank, size_t i) { return sample(i / COUNT, rank * COUNT + i % COUNT); });
    from.expect(sample);
}

inline void ring() {
    SCENE("two messages to the next rank, and a collective, in one group");
    constexpr size_t FIRST = 5;
    Arrays from(ncclInt, COUNT, sample), to(ncclInt, COUNT), sums(ncclInt, COUNT);
    in_group([&](Rank &r) {
        int next = (r.number + 1) % world, previous = (r.number + world - 1) % world;
        OK(ncclRecv(to.at(r), FIRST, ncclInt, previous, r.comm, r.stream));
        OK(ncclSend(from.at(r), FIRST, ncclInt, next, r.comm, r.stream));
        OK(ncclGroupStart());
        OK(ncclAllReduce(from.at(r), sums.at(r), COUNT, ncclInt, ncclSum, r.comm, r.stream));
        OK(ncclSend(from.at(r, FIRST), COUNT - FIRST, ncclInt, next, r.comm, r.stream));
        OK(ncclGroupEnd());
        return ncclRecv(to.at(r, FIRST), COUNT - FIRST, ncclInt, previous, r.comm, r.stream);
    });
    to.expect([](int rank, size_t i) { return sample((rank + world - 1) % world, i); });
    sums.expect(sum_of_samples);
}

inline void stream_order() {
    for (int late = 0; late < world; late++) {
        SCENE("rank %d is late", late);
        Arrays from(ncclInt, COUNT), sums(ncclInt, COUNT), received(ncclInt, COUNT);
        each([&](Rank &r) {
            if (r.number == late) hold(r.stream);
            OK(cuMemsetD32Async((CUdeviceptr)from.at(r), r.number + 1, COUNT, r.stream));
        });
        in_group([&](Rank &r) {
            OK(ncclSend(from.at(r), COUNT, ncclInt, world - 1 - r.number, r.comm, r.stream));
            OK(ncclRecv(received.at(r), COUNT, ncclInt, world - 1 - r.number, r.comm, r.stream));
            return ncclAllReduce(from.at(r), sums.at(r), COUNT, ncclInt, ncclSum, r.comm, r.stream);
        });
        each([&](Rank &r) { OK(cuMemsetD32Async((CUdeviceptr)from.at(r), 0, COUNT, r.stream)); });
        sums.expect([](int, size_t) { return world * (world + 1) / 2; });
        received.expect([](int rank, size_t) { return world - rank; });
        let_go();
    }
}

inline void graphs() {
    SCENE("graphs");
    Arrays from(ncclFloat, COUNT), to(ncclFloat, COUNT);
    std::vector<CUgraphExec> graph(world);
    each([&](Rank &r) { begin_capture(r.stream); });
    in_group([&](Rank &r) { return ncclAllReduce(from.at(r), to.at(r), COUNT, ncclFloat, ncclSum, r.comm, r.stream); });
    each([&](Rank &r) { graph[r.number] = end_capture(r.stream); });
    to.expect([](int, size_t) { return Arrays::UNTOUCHED; });
    for (int scale : {1, 2}) {
        from.set([&](int rank, size_t i) { return scale * sample(rank, i); });
        in_threads([&](Rank &r) { return cuGraphLaunch(graph[r.number], r.stream); });
        to.expect([&](int rank, size_t i) { return scale * sum_of_samples(rank, i); });
    }
    each([&](Rank &r) { OK(cuGraphExecDestroy(graph[r.number])); });
}

inline void run() {
    reductions();
    scaled_sums();
    for (ncclDataType_t type : {ncclFloat8e4m3, ncclHalf, ncclInt64}) movements(type);
    ring();
    stream_order();
    graphs();
}

} // namespace collectives
