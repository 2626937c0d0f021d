/*
 * A stand-in for RCCL. Ranks send each other files, so they may be in any process of this machine. A group's end sends
 * all that the group has to send, and then waits for all that it is to receive.
 */
#define _GNU_SOURCE
#include "rccl.binding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 8, MOST_CALLS = 256, MOST_OWN_REDUCTIONS = 16, PATIENCE_MS = 300000 };
enum channel { COLLECTIVE, TRANSFER, CHANNELS };
enum kind { JOIN, SPLIT, ALL_REDUCE, REDUCE, REDUCE_SCATTER, BROADCAST, ALL_GATHER, SEND, RECEIVE };

struct factor {
    bool in_use;
    const void *on_device;
    char bits[8];
};

struct communicator {
    char name[256];
    int rank, size, splits;
    int sent[CHANNELS][MOST_RANKS], received[CHANNELS][MOST_RANKS];
    struct factor factors[MOST_OWN_REDUCTIONS];
};

/* What a rank tells the others when a communicator is made. */
struct application {
    int colour, key, process, device;
};

struct call {
    enum kind kind;
    struct communicator *communicator;
    const void *from;
    void *to;
    size_t count;
    int type, reduction, peer;
    hipStream_t stream;
    struct factor factor;
    struct application application;
};

static __thread struct call calls[MOST_CALLS];
static __thread int call_count, depth;

static const size_t type_bytes[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};

#define EACH_PLAIN_TYPE(X)                                                                            \
    X(ncclInt8, int8_t) X(ncclUint8, uint8_t) X(ncclInt32, int32_t) X(ncclUint32, uint32_t)           \
    X(ncclInt64, int64_t) X(ncclUint64, uint64_t) X(ncclFloat16, _Float16) X(ncclFloat32, float)      \
    X(ncclFloat64, double)

union bfloat {
    float value;
    uint32_t bits;
};

static long double load(int type, const void *array, size_t i) {
#define LOAD(code, c_type) if (type == code) return ((const c_type *)array)[i];
    EACH_PLAIN_TYPE(LOAD)
    return (union bfloat){.bits = (uint32_t)((const uint16_t *)array)[i] << 16}.value;
}

static void store(int type, void *array, size_t i, long double value) {
#define STORE(code, c_type) if (type == code) ((c_type *)array)[i] = value;
    EACH_PLAIN_TYPE(STORE)
    if (type == ncclBfloat16) ((uint16_t *)array)[i] = ((union bfloat){.value = value}.bits + 0x8000) >> 16;
}

static void post(struct communicator *own, enum channel channel, int peer, const void *data, size_t bytes) {
    char name[320], draft[330];
    snprintf(name, sizeof name, "%s-%d-%d-%d-%d", own->name, channel, own->rank, peer, own->sent[channel][peer]++);
    snprintf(draft, sizeof draft, "%s.draft", name);
    FILE *file = fopen(draft, "w");
    stand_in_require(file && fwrite(data, 1, bytes, file) == bytes && !fclose(file) && !rename(draft, name),
                     "the stand-in needs a temporary folder");
}

static void collect(struct communicator *own, enum channel channel, int peer, void *data, size_t bytes) {
    char name[320];
    snprintf(name, sizeof name, "%s-%d-%d-%d-%d", own->name, channel, peer, own->rank, own->received[channel][peer]++);
    FILE *file;
    for (int waited = 0; !(file = fopen(name, "r")); waited++) {
        stand_in_require(waited < PATIENCE_MS, "every rank must take part");
        usleep(1000);
    }
    stand_in_require(fread(data, 1, bytes, file) == bytes && fgetc(file) == EOF, "the ranks must agree on the size");
    fclose(file);
    unlink(name);
}

static bool gives_to(const struct call *call, int giver, int taker) {
    return call->kind == REDUCE ? taker == call->peer : call->kind != BROADCAST || giver == call->peer;
}

static void give(struct call *call) {
    struct communicator *own = call->communicator;
    size_t bytes = call->count * type_bytes[call->type];
    if (call->kind == SEND) post(own, TRANSFER, call->peer, stand_in_read(call->stream, call->from, bytes), bytes);
    for (int peer = 0; peer < own->size && call->kind < SEND; peer++) {
        if (call->kind <= SPLIT) {
            post(own, COLLECTIVE, peer, &call->application, sizeof call->application);
        } else if (gives_to(call, own->rank, peer)) {
            const char *from = (const char *)call->from + (call->kind == REDUCE_SCATTER ? peer * bytes : 0);
            void *piece = memcpy(malloc(bytes), stand_in_read(call->stream, from, bytes), bytes);
            if (call->factor.in_use) {
                const void *factor = call->factor.bits;
                if (call->factor.on_device) factor = stand_in_read(call->stream, call->factor.on_device, type_bytes[call->type]);
                for (size_t i = 0; i < call->count; i++)
                    store(call->type, piece, i, load(call->type, piece, i) * load(call->type, factor, 0));
            }
            post(own, COLLECTIVE, peer, piece, bytes);
            free(piece);
        }
    }
}

static void reduce(const struct call *call, void *result, const char *pieces) {
    int size = call->communicator->size;
    for (size_t i = 0; i < call->count; i++) {
        long double total = load(call->type, pieces, i);
        for (int rank = 1; rank < size; rank++) {
            long double value = load(call->type, pieces, rank * call->count + i);
            if (call->reduction == ncclProd) total *= value;
            else if (call->reduction == ncclMax) total = value > total ? value : total;
            else if (call->reduction == ncclMin) total = value < total ? value : total;
            else total += value;
        }
        store(call->type, result, i, call->reduction == ncclAvg ? total / size : total);
    }
}

static void take(struct call *call) {
    struct communicator *own = call->communicator;
    size_t bytes = call->count * type_bytes[call->type];
    if (call->kind == RECEIVE || call->kind == BROADCAST) {
        enum channel channel = call->kind == RECEIVE ? TRANSFER : COLLECTIVE;
        collect(own, channel, call->peer, stand_in_write(call->stream, call->to, bytes), bytes);
    } else if (call->kind != SEND && gives_to(call, 0, own->rank)) {
        char *pieces = malloc(own->size * bytes);
        for (int peer = 0; peer < own->size; peer++) collect(own, COLLECTIVE, peer, pieces + peer * bytes, bytes);
        if (call->kind == ALL_GATHER) memcpy(stand_in_write(call->stream, call->to, own->size * bytes), pieces, own->size * bytes);
        else reduce(call, stand_in_write(call->stream, call->to, bytes), pieces);
        free(pieces);
    }
    stand_in_finish(call->stream);
}

static ncclResult_t form(struct call *call) {
    struct communicator *parent = call->communicator, made = {0};
    struct application own = call->application;
    ncclResult_t result = ncclSuccess;
    for (int peer = 0; peer < parent->size; peer++) {
        struct application other;
        collect(parent, COLLECTIVE, peer, &other, sizeof other);
        if (peer != parent->rank && other.process == own.process && other.device == own.device) result = ncclInvalidUsage;
        if (other.colour == own.colour) {
            made.size++;
            made.rank += other.key < own.key || (other.key == own.key && peer < parent->rank);
        }
    }
    snprintf(made.name, sizeof made.name, "%.200s.%d.%d", parent->name, parent->splits++, own.colour);
    bool wanted = result == ncclSuccess && own.colour != NCCL_SPLIT_NOCOLOR;
    *(void **)call->to = wanted ? memcpy(malloc(sizeof made), &made, sizeof made) : NULL;
    if (call->kind == JOIN) free(parent);
    return result;
}

ncclResult_t ncclGroupStart(void) {
    depth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    stand_in_require(depth > 0, "a group must have been started");
    if (--depth > 0) return ncclSuccess;
    ncclResult_t result = ncclSuccess;
    for (int i = 0; i < call_count; i++) {
        give(&calls[i]);
        stand_in_finish(calls[i].stream);
    }
    for (int i = 0; i < call_count; i++) {
        if (calls[i].kind > SPLIT) take(&calls[i]);
        else if (form(&calls[i]) != ncclSuccess) result = ncclInvalidUsage;
    }
    call_count = 0;
    return result;
}

static ncclResult_t add(struct call call) {
    stand_in_require(call_count < MOST_CALLS, "the stand-in's groups are small");
    stand_in_require(call.type >= 0 && call.type <= ncclBfloat16, "the type must exist");
    stand_in_require(call.peer >= 0 && call.peer < call.communicator->size, "the peer must exist");
    if (call.reduction > ncclAvg) {
        call.factor = call.communicator->factors[call.reduction - ncclAvg - 1];
        stand_in_require(call.factor.in_use, "the reduction must exist");
    }
    ncclGroupStart();
    calls[call_count++] = call;
    return ncclGroupEnd();
}

static ncclResult_t apply(enum kind kind, struct communicator *parent, int colour, int key, ncclComm_t *result) {
    struct application application = {colour, key, getpid()};
    ((int (*)(int *))stand_in_hip("hipGetDevice"))(&application.device);
    return add((struct call){kind, parent, .to = result, .application = application});
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    static _Atomic int count;
    memset(id, 0, sizeof *id);
    snprintf(id->internal, sizeof id->internal, P_tmpdir "/simulated-rccl-%d-%d", getpid(), count++);
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *result, int size, ncclUniqueId id, int rank) {
    stand_in_require(rank >= 0 && rank < size && size <= MOST_RANKS, "the rank must exist");
    stand_in_require(strstr(id.internal, "/simulated-rccl-") != NULL, "the identifier must be RCCL's");
    struct communicator *everyone = calloc(1, sizeof *everyone);
    *everyone = (struct communicator){.rank = rank, .size = size};
    strcpy(everyone->name, id.internal);
    return apply(JOIN, everyone, 0, rank, result);
}

ncclResult_t ncclCommSplit(ncclComm_t parent, int colour, int key, ncclComm_t *result, ncclConfig_t *config) {
    return apply(SPLIT, parent, colour, key, result);
}

ncclResult_t ncclCommCount(ncclComm_t communicator, int *count) {
    *count = ((struct communicator *)communicator)->size;
    return ncclSuccess;
}

ncclResult_t ncclCommUserRank(ncclComm_t communicator, int *rank) {
    *rank = ((struct communicator *)communicator)->rank;
    return ncclSuccess;
}

/* Nothing is ever under way once a group has ended. */
ncclResult_t ncclCommGetAsyncError(ncclComm_t communicator, ncclResult_t *error) {
    *error = ncclSuccess;
    return ncclSuccess;
}

ncclResult_t ncclCommFinalize(ncclComm_t communicator) {
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) {
    free(communicator);
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t communicator) {
    return ncclCommDestroy(communicator);
}

const char *ncclGetLastError(ncclComm_t communicator) {
    return "two ranks have the same GPU";
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t *result, void *scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t communicator) {
    struct factor *factors = ((struct communicator *)communicator)->factors;
    int free = 0;
    while (factors[free].in_use) stand_in_require(++free < MOST_OWN_REDUCTIONS, "reductions must be destroyed");
    factors[free] = (struct factor){true, residence == ncclScalarDevice ? scalar : NULL};
    if (residence == ncclScalarHostImmediate) memcpy(factors[free].bits, scalar, type_bytes[type]);
    *result = ncclAvg + 1 + free;
    return ncclSuccess;
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t reduction, ncclComm_t communicator) {
    stand_in_require(reduction > ncclAvg, "a built-in reduction cannot be destroyed");
    ((struct communicator *)communicator)->factors[reduction - ncclAvg - 1].in_use = false;
    return ncclSuccess;
}

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
                           ncclComm_t communicator, hipStream_t stream) {
    return add((struct call){ALL_REDUCE, communicator, from, to, count, type, reduction, 0, stream});
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
                               ncclComm_t communicator, hipStream_t stream) {
    return add((struct call){REDUCE_SCATTER, communicator, from, to, count, type, reduction, 0, stream});
}

ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t type, ncclRedOp_t reduction, int root,
                        ncclComm_t communicator, hipStream_t stream) {
    return add((struct call){REDUCE, communicator, from, to, count, type, reduction, root, stream});
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t communicator, hipStream_t stream) {
    return add((struct call){BROADCAST, communicator, from, to, count, type, 0, root, stream});
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type, ncclComm_t communicator,
                           hipStream_t stream) {
    return add((struct call){ALL_GATHER, communicator, from, to, count, type, 0, 0, stream});
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator,
                      hipStream_t stream) {
    return add((struct call){SEND, communicator, from, NULL, count, type, 0, peer, stream});
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator, hipStream_t stream) {
    return add((struct call){RECEIVE, communicator, NULL, to, count, type, 0, peer, stream});
}
