/* Does one of each thing that a trace records. With the argument "crash" it ends without running its exit handlers. */
#include <cufft.h>
#include <nvml.h>
#include <signal.h>

#include "../driver/expect.h"

static const char invalid_ptx[] = ".version 7.0\n.target sm_52\n.address_size 64\n.entry invalid() { frobnicate; }\n";
static const char unsupported_ptx[] =
    ".version 8.0\n.target sm_90a\n.address_size 64\n.entry newer() { wgmma.fence.sync.aligned; ret; }\n";

static void call_before_the_start(void) {
    int number;
    unsigned count;
    OK(cuDriverGetVersion(&number));
    EQUAL(cuDeviceGetCount(&number), CUDA_ERROR_NOT_INITIALIZED);
    OK(cufftGetVersion(&number));
    OK(nvmlInit_v2());
    TRUE(nvmlErrorString(NVML_SUCCESS));
    OK(nvmlDeviceGetCount_v2(&count));
}

static void fail(CUmodule sound) {
    CUmodule module;
    CUfunction function;
    EQUAL(cuModuleGetFunction(&function, sound, "a\"b\\c\n\033[2J\xc3\xa9"), CUDA_ERROR_NOT_FOUND);
    EQUAL(cuModuleLoadData(&module, invalid_ptx), CUDA_ERROR_INVALID_PTX);
    OK(cuModuleLoadData(&module, unsupported_ptx));
    CUresult result = cuModuleGetFunction(&function, module, "newer");
    EQUAL(result ? result : cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL), CUDA_ERROR_NOT_SUPPORTED);
    /* The call refuses the module before it looks at the name, which the trace must not follow either. */
    EQUAL(cuModuleGetFunction(&function, NULL, (const char *)8), CUDA_ERROR_INVALID_HANDLE);
}

static void transform(CUstream stream, CUdeviceptr data) {
    cufftHandle plan;
    EQUAL(cufftPlan1d(&plan, -1, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    OK(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
    OK(cufftSetStream(plan, stream));
    OK(cufftExecC2C(plan, (cufftComplex *)data, (cufftComplex *)data, CUFFT_FORWARD));
}

int main(int count, char **arguments) {
    CUcontext context;
    CUmodule module;
    CUstream stream;
    CUdeviceptr data;
    int warp;
    uint32_t first = 5;
    call_before_the_start();
    OK(cuInit(0));
    OK(cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuStreamCreate(&stream, 0));
    OK(cuMemAlloc(&data, 256));
    OK(cuMemsetD8(data, 0, 256));
    OK(cuMemcpyHtoD(data, &first, sizeof first));
    OK(launch_add(load_add(&module), stream, data, 6));
    EQUAL(word_at(data), 12);
    fail(module);
    transform(stream, data);
    OK(cuStreamSynchronize(stream));
    if (count > 1 && !strcmp(arguments[1], "crash")) raise(SIGKILL);
    return 0;
}
