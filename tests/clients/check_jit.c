/* Builds a kernel with NVIDIA's NVRTC and nvJitLink in each way that ends in a cubin, and runs it. */
#include "../programs/driver/expect.h"

#include <nvJitLink.h>
#include <nvrtc.h>

#define CALLER                                               \
    "__device__ int offset = 3; __device__ int square(int);" \
    "extern \"C\" __global__ void kernel(int *x) { *x = square(*x) + offset; }"
#define CALLEE "__device__ int square(int x) { return x * x; }"

struct code {
    char *bytes;
    size_t size;
};

static struct code compile(const char *source, nvJitLinkInputType type) {
    const char *options[] = {"-arch=sm_86", "-rdc=true", "-dlto"};
    nvrtcProgram program;
    OK(nvrtcCreateProgram(&program, source, "unit.cu", 0, NULL, NULL));
    OK(nvrtcCompileProgram(program, type == NVJITLINK_INPUT_LTOIR ? 3 : 2, options));
    struct code code;
    OK((type == NVJITLINK_INPUT_LTOIR ? nvrtcGetLTOIRSize
        : type == NVJITLINK_INPUT_PTX ? nvrtcGetPTXSize
                                      : nvrtcGetCUBINSize)(program, &code.size));
    code.bytes = malloc(code.size);
    OK((type == NVJITLINK_INPUT_LTOIR ? nvrtcGetLTOIR
        : type == NVJITLINK_INPUT_PTX ? nvrtcGetPTX
                                      : nvrtcGetCUBIN)(program, code.bytes));
    OK(nvrtcDestroyProgram(&program));
    return code;
}

/* Takes the caller from memory, and the callee from a file. */
static void *link_both(nvJitLinkInputType caller_type, nvJitLinkInputType callee_type) {
    struct code caller = compile(CALLER, caller_type), callee = compile(CALLEE, callee_type);
    FILE *file = fopen("callee", "wb");
    EQUAL(fwrite(callee.bytes, 1, callee.size, file), callee.size);
    OK(fclose(file));

    const char *options[] = {"-arch=sm_86", "-lto"};
    nvJitLinkHandle link;
    OK(nvJitLinkCreate(&link, caller_type == NVJITLINK_INPUT_LTOIR ? 2 : 1, options));
    OK(nvJitLinkAddData(link, caller_type, caller.bytes, caller.size, "caller"));
    OK(nvJitLinkAddFile(link, callee_type, "callee"));
    OK(nvJitLinkComplete(link));
    size_t size;
    OK(nvJitLinkGetLinkedCubinSize(link, &size));
    void *cubin = malloc(size);
    OK(nvJitLinkGetLinkedCubin(link, cubin));
    OK(nvJitLinkDestroy(&link));
    return cubin;
}

static void run(const void *cubin) {
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr memory;
    int value = 7;
    OK(cuModuleLoadData(&module, cubin));
    OK(cuModuleGetFunction(&kernel, module, "kernel"));
    OK(cuMemAlloc(&memory, sizeof value));
    OK(cuMemcpyHtoD(memory, &value, sizeof value));
    OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, ARGUMENTS(&memory), NULL));
    OK(cuMemcpyDtoH(&value, memory, sizeof value));
    EQUAL(value, 7 * 7 + 3);
}

int main(void) {
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));

    run(compile(CALLER CALLEE, NVJITLINK_INPUT_CUBIN).bytes);
    run(link_both(NVJITLINK_INPUT_CUBIN, NVJITLINK_INPUT_CUBIN));
    run(link_both(NVJITLINK_INPUT_PTX, NVJITLINK_INPUT_PTX));
    run(link_both(NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_LTOIR));
    run(link_both(NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_PTX));
}
