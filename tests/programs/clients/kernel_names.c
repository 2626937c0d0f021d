/* Runs kernels with names that a compiler or an object file might also use. */
#include "../driver/expect.h"

int main(void) {
    CUcontext context;
    CUdeviceptr out;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuMemAlloc(&out, 4));
    const char *names[] = {"kernel", "main", "memset", "exit", "entry", "rax"};
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        char ptx[512];
        snprintf(ptx, sizeof ptx,
                 ".version 7.0\n.target sm_52\n.address_size 64\n"
                 ".visible .entry %s(.param .u64 out) { .reg .b64 d; ld.param.u64 d, [out]; st.u32 [d], %u; }\n",
                 names[i], i + 1);
        CUmodule module;
        CUfunction kernel;
        OK(cuModuleLoadData(&module, ptx));
        OK(cuModuleGetFunction(&kernel, module, names[i]));
        OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, ARGUMENTS(&out), NULL));
        EQUAL(word_at(out), i + 1);
    }
}
