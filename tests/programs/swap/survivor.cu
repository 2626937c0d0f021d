// An ordinary program that knows nothing of swaps. Four threads keep launching work, and compare every result with the
// host's. Each line of input is answered once all have done a whole further round.
#include <atomic>
#include <deque>
#include <iostream>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#include "../runtime/check.cuh"

constexpr int THREADS = 4, LANES = 32, SIDE = 16, LINKS = 5, KEPT = 3;

struct Step {
    __host__ __device__ virtual unsigned apply(unsigned x) const = 0;
};

struct Scale : Step {
    unsigned factor;
    __host__ __device__ explicit Scale(unsigned factor) : factor(factor) {}
    __host__ __device__ unsigned apply(unsigned x) const override { return x * factor + 1; }
};

struct Stir : Step {
    unsigned key;
    __host__ __device__ explicit Stir(unsigned key) : key(key) {}
    __host__ __device__ unsigned apply(unsigned x) const override { return (x ^ key) + (x >> 7); }
};

struct Node {
    Node *next;
    unsigned value;
};

struct State {
    Step *steps[LANES];
    unsigned values[LANES];
    Node *chain;   // From cudaMalloc, a node at a time.
    Node *history; // From malloc in kernels, the newest first.
    unsigned *results;
};

__device__ unsigned rounds[THREADS];
__device__ unsigned *rounds_pointer = rounds;
__constant__ unsigned salts[THREADS];
__managed__ unsigned launches[THREADS];

__host__ __device__ unsigned texel(unsigned x, unsigned y) { return x * 7919 + y * 104729; }

__global__ void create(State *state) {
    unsigned lane = threadIdx.x;
    state->steps[lane] = lane % 3 ? static_cast<Step *>(new Scale(2 * lane + 3)) : new Stir(lane * 2654435761u);
    state->values[lane] = lane;
}

__global__ void advance(State *state, cudaTextureObject_t texture, int thread) {
    unsigned x = state->steps[threadIdx.x]->apply(state->values[threadIdx.x]);
    x += tex2D<unsigned>(texture, x % SIDE, x / SIDE % SIDE) + salts[thread] + rounds_pointer[thread];
    for (Node *node = state->chain; node; node = node->next) x += node->value;
    for (Node *node = state->history; node; node = node->next) x ^= node->value;
    state->results[threadIdx.x] = state->values[threadIdx.x] = x;
}

__global__ void remember(State *state, int thread) {
    Node *node = static_cast<Node *>(malloc(sizeof(Node)));
    *node = {state->history, state->values[0]};
    state->history = node;
    for (int depth = 1; node && depth < KEPT; depth++) node = node->next;
    if (node) {
        free(node->next);
        node->next = nullptr;
    }
    rounds[thread]++;
    launches[thread]++;
}

// What the kernels do, on the host.
struct Model {
    unsigned salt, round = 0, values[LANES];
    std::deque<unsigned> history;

    explicit Model(unsigned salt) : salt(salt) {
        for (unsigned lane = 0; lane < LANES; lane++) values[lane] = lane;
    }

    void advance() {
        for (unsigned lane = 0; lane < LANES; lane++) {
            unsigned x = values[lane];
            x = lane % 3 ? Scale(2 * lane + 3).apply(x) : Stir(lane * 2654435761u).apply(x);
            x += texel(x % SIDE, x / SIDE % SIDE) + salt + round + LINKS * (LINKS + 1) / 2;
            for (unsigned earlier : history) x ^= earlier;
            values[lane] = x;
        }
        history.push_front(values[0]);
        if (history.size() > KEPT) history.pop_back();
        round++;
    }
};

static const unsigned SALTS[THREADS] = {11, 2222, 333333, 44444444};
static std::atomic<unsigned> done[THREADS];
static std::atomic<bool> ending;

static cudaTextureObject_t make_texture() {
    unsigned texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) texels[y][x] = texel(x, y);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    CUDA(cudaMallocArray(&resource.res.array.array, &format, SIDE, SIDE));
    CUDA(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, sizeof texels[0], sizeof texels[0], SIDE,
                             cudaMemcpyHostToDevice));
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static State *make_state(unsigned *results) {
    State state = {};
    state.results = results;
    for (unsigned link = 1; link <= LINKS; link++) {
        Node node = {state.chain, link};
        CUDA(cudaMalloc(&state.chain, sizeof node));
        CUDA(cudaMemcpy(state.chain, &node, sizeof node, cudaMemcpyHostToDevice));
    }
    State *on_device;
    CUDA(cudaMalloc(&on_device, sizeof state));
    CUDA(cudaMemcpy(on_device, &state, sizeof state, cudaMemcpyHostToDevice));
    create<<<1, LANES>>>(on_device);
    CUDA(cudaDeviceSynchronize());
    return on_device;
}

static void work(int thread, State *state, const unsigned *results, cudaTextureObject_t texture) {
    cudaStream_t stream;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    auto launch = [&] {
        advance<<<1, LANES, 0, stream>>>(state, texture, thread);
        remember<<<1, 1, 0, stream>>>(state, thread);
        CUDA(cudaGetLastError());
    };
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    launch();
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&replay, graph));

    Model model(SALTS[thread]);
    while (!ending) {
        launch();
        CUDA(cudaGraphLaunch(replay, stream));
        unsigned round;
        CUDA(cudaMemcpyFromSymbolAsync(&round, rounds, sizeof round, thread * sizeof round, cudaMemcpyDeviceToHost, stream));
        CUDA(cudaStreamSynchronize(stream));
        model.advance();
        model.advance();
        if (round != model.round || launches[thread] != round || !std::equal(results, results + LANES, model.values)) {
            printf("thread %d is wrong in round %u\n", thread, model.round);
            exit(1);
        }
        done[thread]++;
        usleep(1000);
    }
}

int main() {
    CUDA(cudaMemcpyToSymbol(salts, SALTS, sizeof SALTS));
    cudaTextureObject_t texture = make_texture();
    unsigned *results;
    CUDA(cudaMallocManaged(&results, THREADS * LANES * sizeof(unsigned)));
    State *states[THREADS];
    for (int thread = 0; thread < THREADS; thread++) states[thread] = make_state(results + thread * LANES);
    std::vector<std::thread> threads;
    for (int thread = 0; thread < THREADS; thread++)
        threads.emplace_back(work, thread, states[thread], results + thread * LANES, texture);

    for (std::string line; std::getline(std::cin, line);) {
        unsigned before[THREADS];
        std::copy(done, done + THREADS, before);
        for (int thread = 0; thread < THREADS; thread++)
            while (done[thread] < before[thread] + 2) usleep(500);
        std::cout << "exact" << std::endl;
    }
    ending = true;
    for (std::thread &thread : threads) thread.join();
}
