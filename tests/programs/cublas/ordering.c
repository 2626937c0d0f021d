/* When a call reads its arguments: those on the host as it is made, and those on the device as its work runs. */
#include <pthread.h>

#include "call.h"

enum { N = 8, BATCH = 2 };

static Matrix new_batch(cudaDataType type) { return new_matrix(type, (Matrix){N, N, .ld = N, .batch = BATCH}); }

static int batched_gemm(cublasHandle_t on, const Array *alpha, uint64_t a, const Array *beta, uint64_t c,
                        cudaDataType type) {
    return API(cublasGemmBatchedEx, P(on), 0, 0, N, N, N, address_of(alpha), a, type, N, a, type, N, address_of(beta),
               c, type, N, BATCH, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

static void square_each(Number alpha, Matrix a, Number beta, Matrix c) {
    for (int i = 0; i < BATCH; i++) multiply(alpha, member(a, i), member(a, i), beta, member(c, i));
}

/* The work is captured while the device's scalars and pointers are still wrong, and runs twice when they are right. */
static void captured(cudaDataType type, bool on_host) {
    describe("a captured product of type %d with scalars on the %s", type, on_host ? "host" : "device");
    use(NARROW, on_host);
    Matrix a = new_batch(type), c = new_batch(type), decoy = new_batch(type);
    Array *alpha = new_factor(CUDA_R_32F, on_host ? 0.5 : 99), *beta = new_factor(CUDA_R_32F, 1);
    uint64_t a_pointers = pointers_to(a), right_pointers = pointers_to(c), c_pointers = pointers_to(decoy);
    Array *norm = new_scalar(CUDA_R_32F, NAN, false);
    Matrix x = new_vector(CUDA_R_32F, N, 1);
    upload();
    OK(cuStreamSynchronize(stream));

    CUgraph graph;
    CUgraphExec executable;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(batched_gemm(handle, alpha, a_pointers, beta, c_pointers, type));
    use(NARROW, false);
    OK(API(cublasSasum_v2, P(handle), N, address_of(x.array), 1, address_of(norm)));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&executable, graph, 0));
    OK(cuGraphDestroy(graph));

    alpha->model[0] = on_host ? 99 : 0.5;
    upload();
    for (int run = 0; run < 2; run++) {
        OK(cuMemcpyDtoDAsync(c_pointers, right_pointers, BATCH * sizeof(uint64_t), stream));
        OK(cuGraphLaunch(executable, stream));
        square_each(0.5, a, 1, c);
    }
    OK(cuMemcpyHtoDAsync(c_pointers, (char *)host_copy_of(norm) - (address_of(norm) - c_pointers),
                         BATCH * sizeof(uint64_t), stream));
    norm->model[0] = 0;
    for (int i = 0; i < N; i++) norm->model[0] += cabs(at(x, i, 0));
    verify();
    OK(cuGraphExecDestroy(executable));
}

/* Each call uses the result of the one before, which only the device has seen. */
static void chained(void) {
    describe("a chain through a scalar on the device");
    use(NARROW, false);
    Matrix x = new_vector(CUDA_R_64F, 33, 1), y = new_vector(CUDA_R_64F, 33, 1);
    Array *sum = new_factor(CUDA_R_64F, NAN);
    upload();
    for (int turn = 0; turn < 3; turn++) {
        OK(API(cublasDdot_v2, P(handle), x.rows, address_of(x.array), 1, address_of(y.array), 1, address_of(sum)));
        OK(API(cublasDaxpy_v2, P(handle), x.rows, address_of(sum), address_of(x.array), 1, address_of(y.array), 1));
        sum->model[0] = 0;
        for (int i = 0; i < x.rows; i++) sum->model[0] += at(x, i, 0) * at(y, i, 0);
        for (int i = 0; i < x.rows; i++) *slot(y, i, 0) += value_of(sum) * at(x, i, 0);
    }
    verify();
}

/* A host's scalar may change as soon as the call has returned, and a host's result is there by then. */
static void host_side(void) {
    describe("scalars on the host");
    use(NARROW, true);
    Matrix x = new_vector(CUDA_R_32F, 33, 1);
    upload();
    float factor, sum = NAN, wanted = 0;
    for (factor = 2; factor < 6; factor++) {
        OK(API(cublasSscal_v2, P(handle), x.rows, P(&factor), address_of(x.array), 1));
        assign(x, factor, x);
    }
    OK(API(cublasSasum_v2, P(handle), x.rows, address_of(x.array), 1, P(&sum)));
    for (int i = 0; i < x.rows; i++) wanted += cabs(at(x, i, 0));
    EXPECT(sum, wanted);
    verify();
}

typedef struct {
    CUcontext context;
    Array *alpha, *beta;
    uint64_t a, c;
} Task;

enum { THREADS = 3, REPEATS = 4 };

static void *work_on_own_stream(void *argument) {
    const Task *task = argument;
    cublasHandle_t own;
    OK(cuCtxSetCurrent(task->context));
    OK(API(cublasCreate_v2, P(&own)));
    OK(API(cublasSetStream_v2, P(own), P(CU_STREAM_PER_THREAD)));
    for (int i = 0; i < REPEATS; i++) OK(batched_gemm(own, task->alpha, task->a, task->beta, task->c, CUDA_R_16F));
    OK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    OK(API(cublasDestroy_v2, P(own)));
    return NULL;
}

static void threads(void) {
    describe("threads with their own handles");
    Task tasks[THREADS];
    Matrix a[THREADS], c[THREADS];
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        a[i] = new_batch(CUDA_R_16F);
        c[i] = new_batch(CUDA_R_16F);
        tasks[i] = (Task){NULL, new_scalar(CUDA_R_32F, 1, true), new_scalar(CUDA_R_32F, 1, true), pointers_to(a[i]),
                          pointers_to(c[i])};
        OK(cuCtxGetCurrent(&tasks[i].context));
    }
    upload();
    OK(cuStreamSynchronize(stream));
    for (int i = 0; i < THREADS; i++) pthread_create(&workers[i], NULL, work_on_own_stream, &tasks[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i], NULL);
        square_each(REPEATS, a[i], 1, c[i]);
    }
    verify();
}

void test_ordering(void) {
    for (int on_host = 0; on_host < 2; on_host++) {
        captured(CUDA_R_32F, on_host);
        captured(CUDA_R_16F, on_host);
    }
    chained();
    host_side();
    threads();
}
