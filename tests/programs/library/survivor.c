/* Makes its handles, its plan and a graph once. For each line of input it uses them all, and says whether they were right. */
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusparse.h>

#include "harness.h"

enum { POINTS = 12, FLOATS = 2 * POINTS };

static CUstream stream;
static cublasHandle_t blas;
static cufftHandle plan;
static cudnnHandle_t dnn;
static cudnnTensorDescriptor_t tensor;
static cudnnFilterDescriptor_t filter;
static cudnnConvolutionDescriptor_t convolution;
static cusparseHandle_t sparse;
static cusparseSpMatDescr_t diagonal;
static cusparseDnVecDescr_t convolved, solution;
static cusparseSpSVDescr_t analysis;
static float *input, *between, *output, *weight;
static const float one = 1;

/* The output becomes the input times POINTS, times 3 from cuBLAS, times the weight of 2, over the diagonal's 4. */
static void compute(void) {
    const float three = 3, zero = 0;
    OK(cufftExecC2C(plan, (cufftComplex *)input, (cufftComplex *)input, CUFFT_FORWARD));
    OK(cublasSscal(blas, FLOATS, &three, input, 1));
    OK(cufftExecC2C(plan, (cufftComplex *)input, (cufftComplex *)input, CUFFT_INVERSE));
    OK(cudnnConvolutionForward(dnn, &one, tensor, input, filter, weight, convolution,
                               CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, NULL, 0, &zero, tensor, between));
    OK(cusparseSpSV_solve(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, diagonal, convolved, solution, CUDA_R_32F,
                          CUSPARSE_SPSV_ALG_DEFAULT, analysis));
}

static void check(CUgraphExec graph) {
    float given[FLOATS], got[FLOATS];
    for (int i = 0; i < FLOATS; i++) given[i] = uniform();
    OK(cuMemcpyHtoDAsync((CUdeviceptr)input, given, sizeof given, stream));
    if (graph) OK(cuGraphLaunch(graph, stream));
    else compute();
    to_host(got, output, sizeof got);
    for (int i = 0; i < FLOATS; i++) NEAR(got[i], POINTS * 3 * 2 * given[i] / 4, 1e-3);
}

static void prepare(void) {
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cublasCreate(&blas));
    OK(cublasSetStream(blas, stream));
    OK(cufftPlan1d(&plan, POINTS, CUFFT_C2C, 1));
    OK(cufftSetStream(plan, stream));
    OK(cudnnCreate(&dnn));
    OK(cudnnSetStream(dnn, stream));
    OK(cudnnCreateTensorDescriptor(&tensor));
    OK(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 2, POINTS));
    OK(cudnnCreateFilterDescriptor(&filter));
    OK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, 1, 1));
    OK(cudnnCreateConvolutionDescriptor(&convolution));
    OK(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    input = device_bytes(FLOATS * sizeof(float));
    between = device_bytes(FLOATS * sizeof(float));
    output = device_bytes(FLOATS * sizeof(float));
    weight = to_device(&(float){2}, sizeof(float));
}

static void analyse_the_diagonal(void) {
    int indices[FLOATS + 1];
    float values[FLOATS];
    size_t bytes;
    for (int i = 0; i <= FLOATS; i++) indices[i] = i;
    for (int i = 0; i < FLOATS; i++) values[i] = 4;
    void *on_device = to_device(indices, sizeof indices);
    OK(cusparseCreate(&sparse));
    OK(cusparseSetStream(sparse, stream));
    OK(cusparseCreateCsr(&diagonal, FLOATS, FLOATS, FLOATS, on_device, on_device, to_device(values, sizeof values),
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    OK(cusparseCreateDnVec(&convolved, FLOATS, between, CUDA_R_32F));
    OK(cusparseCreateDnVec(&solution, FLOATS, output, CUDA_R_32F));
    OK(cusparseSpSV_createDescr(&analysis));
    OK(cusparseSpSV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, diagonal, convolved, solution, CUDA_R_32F,
                               CUSPARSE_SPSV_ALG_DEFAULT, analysis, &bytes));
    OK(cusparseSpSV_analysis(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, diagonal, convolved, solution, CUDA_R_32F,
                             CUSPARSE_SPSV_ALG_DEFAULT, analysis, device_bytes(bytes)));
}

int main(void) {
    start();
    prepare();
    analyse_the_diagonal();
    check(NULL);
    begin_capture(stream);
    compute();
    CUgraphExec graph = end_capture(stream);
    for (char line[16]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        check(graph);
        check(NULL);
        puts(harness_failures ? "wrong" : "right");
    }
    OK(cusparseDestroy(sparse));
    OK(cudnnDestroy(dnn));
    OK(cufftDestroy(plan));
    OK(cublasDestroy(blas));
    return finish();
}
