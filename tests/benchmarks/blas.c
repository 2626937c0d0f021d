/*
 * Times products through cuBLAS beside a yardstick, in turns. For f32 and f64 that is OpenBLAS called directly, with
 * one thread or all if faster. For the narrow types it is the same product in f32 through cuBLAS.
 */
#define _GNU_SOURCE
#include <cublas_v2.h>
#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "library_timing.h"

typedef struct {
    const char *group;
    cudaDataType type;
    const char *operations;
    int m, n, k, batch;
} Case;

static const Case cases[] = {
    {"products", CUDA_R_32F, "NN", 64, 64, 64, 1},
    {"products", CUDA_R_32F, "NN", 256, 256, 256, 1},
    {"products", CUDA_R_32F, "TN", 500, 500, 500, 1},
    {"products", CUDA_R_32F, "NN", 1024, 1024, 1024, 1},
    {"products", CUDA_R_32F, "NT", 2048, 2048, 2048, 1},
    {"products", CUDA_R_32F, "TN", 4096, 16, 2048, 1},
    {"products", CUDA_R_32F, "TN", 4096, 1, 2048, 1},
    {"products", CUDA_R_64F, "NN", 256, 256, 256, 1},
    {"products", CUDA_R_64F, "NT", 1000, 1000, 1000, 1},
    {"halves", CUDA_R_16F, "NN", 256, 256, 256, 1},
    {"halves", CUDA_R_16F, "TN", 1024, 1024, 1024, 1},
    {"halves", CUDA_R_16BF, "NT", 1024, 1024, 1024, 1},
    {"halves", CUDA_R_16F, "TN", 4096, 16, 2048, 1},
    {"halves", CUDA_R_16F, "TN", 4096, 256, 2048, 1},
    {"halves", CUDA_R_16F, "TN", 128, 128, 64, 96},
    {"halves", CUDA_R_8I, "TN", 1024, 1024, 1024, 1},
    {"batches", CUDA_R_32F, "NN", 4, 4, 4, 20000},
    {"batches", CUDA_R_32F, "NN", 16, 16, 16, 4000},
    {"batches", CUDA_R_32F, "TN", 128, 128, 64, 96},
};

enum { ROUNDS = 5, WARM_UP_CALLS = 3000, BYTES = 32 << 20 };
/* OpenBLAS's idle threads spin for 2^28 cycles, and would take processors from Heddle's. */
static const int PAUSE_MICROSECONDS = 150000;

typedef void Gemm(const char *, const char *, const int *, const int *, const int *, const void *, const void *,
                  const int *, const void *, const int *, const void *, void *, const int *);

static Case current;
static cublasHandle_t handle;
static char *host[3], *device[3];
static Gemm *sgemm, *dgemm;

static int lda(void) { return current.operations[0] == 'N' ? current.m : current.k; }
static int ldb(void) { return current.operations[1] == 'N' ? current.k : current.n; }

static const void *one(cudaDataType type) {
    static const double in_f64 = 1;
    static const float in_f32 = 1;
    static const int in_i32 = 1;
    return type == CUDA_R_64F ? (const void *)&in_f64 : type == CUDA_R_8I ? (const void *)&in_i32 : &in_f32;
}

static const double ZERO = 0;

static void run_peer(void) {
    Case c = current;
    size_t bytes = c.type == CUDA_R_64F ? 8 : 4;
    for (size_t i = 0; i < c.batch; i++) {
        (c.type == CUDA_R_64F ? dgemm : sgemm)(c.operations, c.operations + 1, &c.m, &c.n, &c.k, one(c.type),
                                               host[0] + i * c.m * c.k * bytes, &(int){lda()},
                                               host[1] + i * c.k * c.n * bytes, &(int){ldb()}, &ZERO,
                                               host[2] + i * c.m * c.n * bytes, &c.m);
    }
}

static void run_in(cudaDataType in) {
    Case c = current;
    cublasComputeType_t compute = in == CUDA_R_64F ? CUBLAS_COMPUTE_64F : in == CUDA_R_8I ? CUBLAS_COMPUTE_32I
        : CUBLAS_COMPUTE_32F;
    require(cublasGemmStridedBatchedEx(handle, c.operations[0] == 'T', c.operations[1] == 'T', c.m, c.n, c.k, one(in),
                                       device[0], in, lda(), c.m * c.k, device[1], in, ldb(), c.k * c.n, &ZERO,
                                       device[2], in == CUDA_R_8I ? CUDA_R_32I : in, c.m, c.m * c.n, c.batch, compute,
                                       CUBLAS_GEMM_DEFAULT),
            "the product");
}

static void run_cublas(void) { run_in(current.type); }
static void run_in_f32(void) { run_in(CUDA_R_32F); }

/* Programs that care about speed have made thousands of calls, so the JVM has compiled their path. */
static void warm_up(void) {
    current = (Case){"", CUDA_R_16F, "NN", 8, 8, 8, 2};
    for (int i = 0; i < WARM_UP_CALLS; i++) {
        run_cublas();
        run_in_f32();
    }
    require(cuCtxSynchronize(), "the wait");
}

static bool is_chosen(const char *group, int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], group) == 0) return true;
    }
    return argc == 2;
}

static const char *name_of(cudaDataType type) {
    return type == CUDA_R_64F ? "f64" : type == CUDA_R_32F ? "f32" : type == CUDA_R_16F ? "f16" : type == CUDA_R_8I
        ? "i8" : "bf16";
}

int main(int argc, char **argv) {
    cpu_set_t processors;
    sched_getaffinity(0, sizeof processors, &processors);
    start();
    require(cublasCreate(&handle), "cublasCreate");
    for (int i = 0; i < 3; i++) {
        /* These bytes are an ordinary number in every type. */
        host[i] = memset(aligned_alloc(4096, BYTES), 0x3c, BYTES);
        require(cuMemAlloc((CUdeviceptr *)&device[i], BYTES) || cuMemsetD8((CUdeviceptr)device[i], 0x3c, BYTES),
                "allocation");
    }
    void *peer = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
    require(!peer, "loading OpenBLAS");
    void (*set_threads)(int) = dlsym(peer, "openblas_set_num_threads");
    char *(*configuration)(void) = dlsym(peer, "openblas_get_config");
    sgemm = dlsym(peer, "sgemm_");
    dgemm = dlsym(peer, "dgemm_");
    warm_up();

    printf("%s\n%-4s %-3s %-16s %6s %-9s %10s %11s %7s %6s\n", configuration(), "type", "ops", "m x n x k", "batch",
           "yardstick", "us", "Heddle, us", "GFLOPS", "share");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Case c = current = cases[i];
        if (!is_chosen(c.group, argc, argv)) continue;
        bool direct = c.type == CUDA_R_32F || c.type == CUDA_R_64F;
        double theirs = INFINITY, ours = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            for (int all = 0; all <= direct; all++) {
                set_threads(all ? CPU_COUNT(&processors) : 1);
                theirs = fmin(theirs, time_round(direct ? run_peer : run_in_f32, !direct));
            }
            if (direct) usleep(PAUSE_MICROSECONDS);
            ours = fmin(ours, time_round(run_cublas, true));
        }
        char sizes[40];
        snprintf(sizes, sizeof sizes, "%dx%dx%d", c.m, c.n, c.k);
        printf("%-4s %-3s %-16s %6d %-9s %10.1f %11.1f %7.1f %6.2f\n", name_of(c.type), c.operations, sizes, c.batch,
               direct ? "OpenBLAS" : "f32", theirs * 1e6, ours * 1e6, 2e-9 * c.m * c.n * c.k * c.batch / ours,
               theirs / ours);
    }
    return 0;
}
