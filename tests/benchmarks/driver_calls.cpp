// Times the driver's calls on the CPU backend, and its copies and fills beside the C library's on all cores. See
// driver-calls.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cwchar>
#include <functional>
#include <omp.h>
#include <string>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

#define CU(call)                                                 \
    do {                                                         \
        if (CUresult error = (call)) {                           \
            fprintf(stderr, "%s failed: %d\n", #call, error);    \
            exit(1);                                             \
        }                                                        \
    } while (0)

using Work = std::function<void()>;
constexpr size_t KIB = 1024, MIB = 1024 * KIB;
// The bits of 1.0f: a word that memset cannot write.
constexpr unsigned ONE = 0x3f800000;

static const char PTX[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry bump(.param .u64 words) {
    .reg .b32 index, block, value;
    .reg .b64 address, offset;
    ld.param.u64 address, [words];
    mov.u32 index, %tid.x;
    mov.u32 block, %ctaid.x;
    mad.lo.u32 index, block, 256, index;
    mul.wide.u32 offset, index, 4;
    add.u64 address, address, offset;
    ld.global.u32 value, [address];
    add.u32 value, value, 1;
    st.global.u32 [address], value;
})";

static CUstream stream;

static double now() {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Microseconds for one piece of work, in the best of the batches that fit a time, each until the stream is idle.
static double best(const Work &work, double budget = 100000) {
    double least = 1e30;
    long batch = 1;
    double end = now() + budget;
    for (int batches = 0; batches < 3 || now() < end; batches++) {
        double start = now();
        for (long i = 0; i < batch; i++) work();
        CU(cuStreamSynchronize(stream));
        double time = now() - start;
        least = std::min(least, time / batch);
        if (time < 1000) batch *= 2;
    }
    return least;
}

static std::string size_name(size_t bytes) {
    return bytes >= MIB   ? std::to_string(bytes / MIB) + " MiB"
           : bytes >= KIB ? std::to_string(bytes / KIB) + " KiB"
                          : std::to_string(bytes) + " B";
}

static void row(const std::string &name, const Work &work, int calls = 1) {
    // The first turn has the JVM compile the call's path.
    best(work);
    printf("%-52s %10.2f\n", name.c_str(), best(work) / calls);
    fflush(stdout);
}

// The two take turns, so that both see the same load.
static void row(const std::string &name, const Work &work, const Work &peer) {
    double ours = 1e30, theirs = 1e30;
    for (int turn = 0; turn < 2; turn++) {
        ours = std::min(ours, best(work, 60000));
        theirs = std::min(theirs, best(peer, 60000));
        // The peer's threads spin for a moment when they run out of work.
        usleep(10000);
    }
    printf("%-52s %10.2f %10.2f %7.2f\n", name.c_str(), ours, theirs, theirs / ours);
    fflush(stdout);
}

static void on_all_cores(size_t bytes, const std::function<void(size_t, size_t)> &part) {
    if (bytes <= 256 * KIB) return part(0, bytes);
#pragma omp parallel
    {
        size_t share = (bytes / omp_get_num_threads() + 4096) & ~size_t(4095);
        size_t start = std::min(bytes, share * omp_get_thread_num());
        part(start, std::min(share, bytes - start));
    }
}

static char *host_memory(size_t bytes) {
    char *memory = static_cast<char *>(aligned_alloc(2 * MIB, bytes));
    madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<char *>(memset(memory, 1, bytes));
}

static void allocation() {
    CUdeviceptr address;
    for (size_t bytes : {size_t(256), 64 * KIB, MIB, 64 * MIB}) {
        row("cuMemAlloc, cuMemFree: " + size_name(bytes), [&] {
            CU(cuMemAlloc(&address, bytes));
            CU(cuMemFree(address));
        });
    }
    for (size_t bytes : {MIB, 16 * MIB, 128 * MIB}) {
        row("cuMemAlloc, cuMemsetD8, cuMemFree: " + size_name(bytes), [&] {
            CU(cuMemAlloc(&address, bytes));
            CU(cuMemsetD8(address, 1, bytes));
            CU(cuMemFree(address));
        });
    }
    for (size_t bytes : {size_t(256), 16 * MIB}) {
        row("cuMemAllocAsync, cuMemFreeAsync: " + size_name(bytes), [&] {
            CU(cuMemAllocAsync(&address, bytes, stream));
            CU(cuMemFreeAsync(address, stream));
        });
    }
}

static void events() {
    CUevent start, end;
    CU(cuEventCreate(&start, 0));
    CU(cuEventCreate(&end, 0));
    row("cuEventCreate, cuEventDestroy", [] {
        CUevent event;
        CU(cuEventCreate(&event, 0));
        CU(cuEventDestroy(event));
    });
    row("cuEventRecord", [&] { CU(cuEventRecord(start, stream)); });
    row("cuEventRecord, cuEventSynchronize, cuEventElapsedTime", [&] {
        float time;
        CU(cuEventRecord(end, stream));
        CU(cuEventSynchronize(end));
        CU(cuEventElapsedTime(&time, start, end));
    });
    row("cuStreamCreate, cuStreamDestroy", [] {
        CUstream other;
        CU(cuStreamCreate(&other, 0));
        CU(cuStreamDestroy(other));
    });
    row("cuLaunchHostFunc", [] { CU(cuLaunchHostFunc(stream, [](void *) {}, nullptr)); });
}

static void launches() {
    constexpr int NODES = 100;
    CUmodule module;
    CUfunction bump;
    CUdeviceptr words;
    CU(cuModuleLoadData(&module, PTX));
    CU(cuModuleGetFunction(&bump, module, "bump"));
    CU(cuMemAlloc(&words, MIB));
    void *arguments[] = {&words};
    for (unsigned blocks : {1, 64, 1024}) {
        std::string shape = ": " + std::to_string(blocks) + " x 256 threads";
        Work launch = [&] { CU(cuLaunchKernel(bump, blocks, 1, 1, 256, 1, 1, 0, stream, arguments, nullptr)); };
        row("cuLaunchKernel" + shape, launch);
        row("cuLaunchKernel, cuStreamSynchronize" + shape, [&] {
            launch();
            CU(cuStreamSynchronize(stream));
        });
        CUgraph graph;
        CUgraphExec replay;
        CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
        for (int node = 0; node < NODES; node++) launch();
        CU(cuStreamEndCapture(stream, &graph));
        CU(cuGraphInstantiate(&replay, graph, 0));
        row("cuGraphLaunch, for each of 100 nodes" + shape, [&] { CU(cuGraphLaunch(replay, stream)); }, NODES);
    }
}

static void transfers(size_t most) {
    char *from = host_memory(most), *to = host_memory(most);
    CUdeviceptr first, second;
    CU(cuMemAlloc(&first, most));
    CU(cuMemAlloc(&second, most));
    CU(cuMemsetD8(first, 1, most));
    CU(cuMemsetD8(second, 1, most));
    for (size_t bytes : {size_t(4), 64 * KIB, MIB, 16 * MIB, most}) {
        std::string size = ": " + size_name(bytes);
        Work copy = [&] { on_all_cores(bytes, [&](size_t at, size_t count) { memcpy(to + at, from + at, count); }); };
        Work fill = [&] { on_all_cores(bytes, [&](size_t at, size_t count) { memset(to + at, 7, count); }); };
        Work fill_words = [&] {
            on_all_cores(bytes, [&](size_t at, size_t count) { wmemset(reinterpret_cast<wchar_t *>(to + at), ONE, count / 4); });
        };
        row("cuMemcpyHtoD" + size, [&] { CU(cuMemcpyHtoD(first, from, bytes)); }, copy);
        row("cuMemcpyDtoH" + size, [&] { CU(cuMemcpyDtoH(to, first, bytes)); }, copy);
        row("cuMemcpyDtoDAsync" + size, [&] { CU(cuMemcpyDtoDAsync(second, first, bytes, stream)); }, copy);
        row("cuMemsetD8Async" + size, [&] { CU(cuMemsetD8Async(first, 7, bytes, stream)); }, fill);
        row("cuMemsetD32Async" + size, [&] { CU(cuMemsetD32Async(first, ONE, bytes / 4, stream)); }, fill_words);
    }
    for (size_t width : {size_t(16), 4 * KIB}) {
        size_t pitch = 2 * width, rows = 16 * MIB / pitch;
        CUDA_MEMCPY2D box = {};
        box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        box.srcDevice = first;
        box.dstDevice = second;
        box.srcPitch = box.dstPitch = pitch;
        box.WidthInBytes = width;
        box.Height = rows;
        auto on_each_row = [&](auto &&action) {
#pragma omp parallel for
            for (size_t y = 0; y < rows; y++) action(y * pitch);
        };
        std::string shape = ": 8 MiB in rows of " + size_name(width);
        row("cuMemcpy2DAsync" + shape, [&] { CU(cuMemcpy2DAsync(&box, stream)); },
            [&] { on_each_row([&](size_t at) { memcpy(to + at, from + at, width); }); });
        row("cuMemsetD2D32Async" + shape, [&] { CU(cuMemsetD2D32Async(first, pitch, ONE, width / 4, rows, stream)); },
            [&] { on_each_row([&](size_t at) { wmemset(reinterpret_cast<wchar_t *>(to + at), ONE, width / 4); }); });
    }
}

static double processor_milliseconds() {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static void idle(const char *name) {
    usleep(300000);
    double before = processor_milliseconds();
    usleep(500000);
    printf("%-52s %10.1f%% of a core\n", name, (processor_milliseconds() - before) / 5);
}

static void idling() {
    idle("Idle");
    unsigned *word;
    CU(cuMemAllocHost(reinterpret_cast<void **>(&word), sizeof *word));
    *word = 0;
    CU(cuStreamWaitValue32(stream, CUdeviceptr(word), 1, CU_STREAM_WAIT_VALUE_EQ));
    idle("While a stream waits for a value");
    __atomic_store_n(word, 1, __ATOMIC_RELEASE);
    CU(cuStreamSynchronize(stream));
}

int main(int count, char **arguments) {
    std::string part = count > 1 ? arguments[1] : "all";
    size_t most = std::max(16L, count > 2 ? atol(arguments[2]) : 512) * MIB;
    CUcontext context;
    CU(cuInit(0));
    CU(cuDevicePrimaryCtxRetain(&context, 0));
    CU(cuCtxSetCurrent(context));
    CU(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    printf("%d cores. Above a ratio of 1, Heddle is faster.\n", omp_get_max_threads());
    printf("%-52s %10s %10s %7s\n", "Microseconds", "Heddle", "libc", "ratio");
    if (part == "all" || part == "allocation") allocation();
    if (part == "all" || part == "events") events();
    if (part == "all" || part == "launches") launches();
    if (part == "all" || part == "transfers") transfers(most);
    if (part == "all" || part == "idle") idling();
}
