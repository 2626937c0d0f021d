// Swaps itself between the CPU and a GPU backend through its own control socket. See swap-pause.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <string>
#include <sys/socket.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "../programs/runtime/check.cuh"

using Clock = std::chrono::steady_clock;
constexpr int ROUNDS = 3;

__global__ void tick(unsigned *ticks) { ++*ticks; }

static double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

static void fail(const char *message) {
    fprintf(stderr, "swap-pause: %s\n", message);
    exit(1);
}

static void swap(const std::string &backend) {
    static FILE *control = [] {
        sockaddr_un address = {AF_UNIX, {}};
        snprintf(address.sun_path, sizeof address.sun_path, "/tmp/heddle-%d-%d/control", getuid(), getpid());
        int socket = ::socket(AF_UNIX, SOCK_STREAM, 0);
        for (int tries = 0; connect(socket, reinterpret_cast<sockaddr *>(&address), sizeof address) != 0; usleep(10000))
            if (++tries == 500) fail("there is no control socket");
        return fdopen(socket, "r");
    }();
    dprintf(fileno(control), "swap %s\n", backend.c_str());
    std::string message;
    char line[1000] = "";
    while (fgets(line, sizeof line, control) && line[0] == ' ') message += line;
    if (strcmp(line, "ok\n") != 0) fail(message.c_str());
}

// The longest that a thread waits for one small kernel while the swap goes on. That includes the first launch after it.
static double pause_of_swap(const std::string &backend, unsigned *ticks) {
    std::atomic<bool> swapped{false};
    std::thread asking([&] {
        swap(backend);
        swapped = true;
    });
    double longest = 0;
    for (bool last = false; !last; usleep(500)) {
        last = swapped;
        Clock::time_point start = Clock::now();
        tick<<<1, 1>>>(ticks);
        CUDA(cudaDeviceSynchronize());
        longest = std::max(longest, milliseconds_since(start));
    }
    asking.join();
    return longest;
}

static double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

static void measure(const std::string &gpu, size_t pieces, size_t bytes, unsigned *ticks) {
    size_t total = pieces * bytes;
    std::vector<char> host(total, 1);
    std::vector<double> up, down, to_gpu, to_cpu;

    // The yardstick is one copy of as many bytes, to or from host memory that is already in use.
    swap(gpu);
    void *whole;
    CUDA(cudaMalloc(&whole, total));
    for (int round = 0; round < ROUNDS; round++) {
        Clock::time_point start = Clock::now();
        CUDA(cudaMemcpy(whole, host.data(), total, cudaMemcpyHostToDevice));
        up.push_back(milliseconds_since(start));
        start = Clock::now();
        CUDA(cudaMemcpy(host.data(), whole, total, cudaMemcpyDeviceToHost));
        down.push_back(milliseconds_since(start));
    }
    CUDA(cudaFree(whole));

    std::vector<char *> live(pieces);
    for (size_t i = 0; i < pieces; i++) {
        CUDA(cudaMalloc(&live[i], bytes));
        CUDA(cudaMemset(live[i], i % 100, bytes));
    }
    for (int round = 0; round < ROUNDS; round++) {
        to_cpu.push_back(pause_of_swap("cpu", ticks));
        to_gpu.push_back(pause_of_swap(gpu, ticks));
    }
    for (size_t i = 0; i < pieces; i++) {
        CUDA(cudaMemcpy(host.data(), live[i], bytes, cudaMemcpyDeviceToHost));
        if (size_t(std::count(host.data(), host.data() + bytes, char(i % 100))) != bytes) fail("memory has changed");
        CUDA(cudaFree(live[i]));
    }
    auto row = [&](const std::string &to, double pause, double copy) {
        printf("%8zu %10zu %-8s %9.1f %9.1f %9.2f\n", total >> 20, pieces, to.c_str(), pause, copy, pause / (2 * copy + 200));
        fflush(stdout);
    };
    row("cpu", median(to_cpu), median(down));
    row(gpu, median(to_gpu), median(up));
}

int main(int count, char **arguments) {
    if (count != 3) fail("usage: swap_pause BACKEND MEBIBYTES");
    size_t most = size_t(atol(arguments[2])) << 20;
    unsigned *ticks;
    CUDA(cudaMalloc(&ticks, sizeof *ticks));
    // These fill the kernel cache.
    pause_of_swap(arguments[1], ticks);
    pause_of_swap("cpu", ticks);

    printf("Medians of %d. The share is the pause over twice the copy plus 200 ms, and should be at most 1.\n", ROUNDS);
    printf("%8s %10s %-8s %9s %9s %9s\n", "MiB", "pieces", "to", "pause ms", "copy ms", "share");
    measure(arguments[1], 1, 1 << 20, ticks);
    measure(arguments[1], 1, most, ticks);
    measure(arguments[1], most >> 17, 1 << 17, ticks);
}
