/* What all libraries share: their work keeps its place in a stream, and is a node like any other in a graph. */
#include <cublas_v2.h>
#include <cufft.h>

#include "harness.h"

enum { POINTS = 16, FLOATS = 2 * POINTS, BYTES = FLOATS * sizeof(float), MOST_NODES = 32 };

static CUstream stream, side;
static cublasHandle_t blas;
static cufftHandle plan;
static float *data;

/* Multiplies the data by the factor and by POINTS, with both libraries. */
static void scale(float factor) {
    OK(cufftExecC2C(plan, (cufftComplex *)data, (cufftComplex *)data, CUFFT_FORWARD));
    OK(cublasSscal(blas, FLOATS, &factor, data, 1));
    OK(cufftExecC2C(plan, (cufftComplex *)data, (cufftComplex *)data, CUFFT_INVERSE));
}

static void count_up(float *values) {
    for (int i = 0; i < FLOATS; i++) values[i] = i + 1;
}

static void expect_values(const float *values, float factor) {
    for (int i = 0; i < FLOATS; i++) NEAR(values[i] / factor, i + 1, 1e-3);
}

static void reset(void) {
    float values[FLOATS];
    count_up(values);
    OK(cuMemcpyHtoD((CUdeviceptr)data, values, BYTES));
    OK(cuCtxSynchronize());
}

static void expect_and_reset(float factor) {
    float values[FLOATS];
    to_host(values, data, BYTES);
    expect_values(values, factor);
    reset();
}

static void keeps_its_place_in_the_stream(void) {
    SCENE("order");
    float *pinned;
    OK(cuMemAllocHost((void **)&pinned, BYTES));
    count_up(pinned);
    /* The first calls may compile or load something, and so outlast the hold. */
    scale(1);
    OK(cuMemsetD8Async((CUdeviceptr)data, 0, BYTES, stream));
    OK(cuStreamSynchronize(stream));
    hold(stream);
    OK(cuMemcpyHtoDAsync((CUdeviceptr)data, pinned, BYTES, stream));
    scale(2);
    OK(cuMemcpyDtoHAsync(pinned, (CUdeviceptr)data, BYTES, stream));
    let_go();
    OK(cuStreamSynchronize(stream));
    expect_values(pinned, 2 * POINTS);
    OK(cuMemFreeHost(pinned));
    reset();
}

static CUgraph captured(float factor) {
    CUgraph graph = NULL;
    begin_capture(stream);
    scale(factor);
    OK(cuStreamEndCapture(stream, &graph));
    return graph;
}

static CUgraphExec instantiated(CUgraph graph) {
    CUgraphExec executable = NULL;
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    return executable;
}

static void launch_and_expect(CUgraphExec executable, float factor) {
    OK(cuGraphLaunch(executable, side));
    expect_and_reset(factor);
}

static void runs_at_each_launch_and_not_before(void) {
    SCENE("capture");
    CUgraph graph = captured(3);
    expect_and_reset(1);
    CUgraphExec executable = instantiated(graph);
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(executable, side));
    launch_and_expect(executable, 9 * POINTS * POINTS);
    OK(cuGraphExecDestroy(executable));
}

/* As llama.cpp does: it reads each kernel node's parameters, and writes them back. */
static void shows_as_kernels(void) {
    SCENE("query");
    CUgraph graph = captured(5);
    CUgraphExec earlier = instantiated(graph);
    CUgraphNode nodes[MOST_NODES];
    size_t count = MOST_NODES, edges = 0;
    OK(cuGraphGetNodes(graph, nodes, &count));
    OK(cuGraphGetEdges(graph, NULL, NULL, NULL, &edges));
    TRUE(count >= 3 && edges == count - 1);
    for (size_t i = 0; i < count; i++) {
        CUgraphNodeType type;
        CUDA_KERNEL_NODE_PARAMS parameters;
        OK(cuGraphNodeGetType(nodes[i], &type));
        EQUAL(type, CU_GRAPH_NODE_TYPE_KERNEL);
        OK(cuGraphKernelNodeGetParams(nodes[i], &parameters));
        TRUE(parameters.func && parameters.gridDimX > 0 && parameters.blockDimX > 0);
        OK(cuGraphExecKernelNodeSetParams(earlier, nodes[i], &parameters));
        OK(cuGraphKernelNodeSetParams(nodes[i], &parameters));
    }
    launch_and_expect(earlier, 5 * POINTS);
    launch_and_expect(instantiated(graph), 5 * POINTS);
}

static void outlives_its_graph_in_a_clone_or_a_parent(void) {
    SCENE("clone");
    CUgraph graph = captured(7), clone, parent;
    CUgraphNode child;
    OK(cuGraphClone(&clone, graph));
    OK(cuGraphCreate(&parent, 0));
    OK(cuGraphAddChildGraphNode(&child, parent, NULL, 0, graph));
    OK(cuGraphDestroy(graph));
    launch_and_expect(instantiated(clone), 7 * POINTS);
    launch_and_expect(instantiated(parent), 7 * POINTS);
}

static void takes_new_arguments_from_an_update(void) {
    SCENE("update");
    CUgraphExec executable = instantiated(captured(2));
    launch_and_expect(executable, 2 * POINTS);
    CUgraphExecUpdateResultInfo outcome;
    OK(cuGraphExecUpdate(executable, captured(11), &outcome));
    EQUAL(outcome.result, CU_GRAPH_EXEC_UPDATE_SUCCESS);
    launch_and_expect(executable, 11 * POINTS);
}

static void cannot_give_the_host_a_result_during_a_capture(void) {
    SCENE("blocking call");
    float norm;
    CUgraph graph;
    OK(cublasSnrm2(blas, FLOATS, data, 1, &norm));
    begin_capture(stream);
    TRUE(cublasSnrm2(blas, FLOATS, data, 1, &norm) != CUBLAS_STATUS_SUCCESS);
    EQUAL(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

int main(void) {
    start();
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuStreamCreate(&side, CU_STREAM_NON_BLOCKING));
    OK(cublasCreate(&blas));
    OK(cublasSetStream(blas, stream));
    OK(cufftPlan1d(&plan, POINTS, CUFFT_C2C, 1));
    OK(cufftSetStream(plan, stream));
    data = device_bytes(BYTES);
    reset();
    keeps_its_place_in_the_stream();
    runs_at_each_launch_and_not_before();
    shows_as_kernels();
    outlives_its_graph_in_a_clone_or_a_parent();
    takes_new_arguments_from_an_update();
    cannot_give_the_host_a_result_during_a_capture();
    return finish();
}
