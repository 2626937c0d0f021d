/*
 * Does what numba does for a kernel that synchronises its grid: links PTX with NVIDIA's device runtime, and waits with
 * a stray argument. FILE is a host object or library that defines scale().
 * Usage: grid_group libcudadevrt.a object|library FILE
 */
#include "../driver/expect.h"

enum { BLOCKS = 12, ROUNDS = 5 };

/* In each round every block adds to the total, and then all must see the whole sum. */
static const char ptx[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".extern .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope);\n"
    ".extern .func (.param .b32 error) cudaCGSynchronize(.param .b64 handle, .param .b32 flags);\n"
    ".extern .func (.param .b32 result) _Z5scalei(.param .b32 value);\n"
    ".visible .entry rounds(.param .u64 sums, .param .u32 count) {\n"
    "  .reg .b64 at, grid; .reg .b32 left, step, seen; .reg .pred p;\n"
    "  ld.param.u64 at, [sums]; ld.param.u32 left, [count];\n"
    "  call (grid), cudaCGGetIntrinsicHandle, (1);\n"
    "  call (step), _Z5scalei, (1);\n"
    "ROUND:\n"
    "  red.add.u32 [at], step;\n"
    "  call (seen), cudaCGSynchronize, (grid, 0);\n"
    "  ld.u32 seen, [at]; red.add.u32 [at+4], seen;\n"
    "  call (seen), cudaCGSynchronize, (grid, 0);\n"
    "  sub.u32 left, left, 1; setp.ne.u32 p, left, 0; @p bra ROUND;\n"
    "}\n";

CUresult cuCtxSynchronize_v2(CUcontext context);

int main(int count, char **words) {
    EQUAL(count, 4);
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));

    CUlinkState link;
    void *image;
    OK(cuLinkCreate(0, NULL, NULL, &link));
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)ptx, sizeof ptx, "rounds", 0, NULL, NULL));
    OK(cuLinkAddFile(link, CU_JIT_INPUT_LIBRARY, words[1], 0, NULL, NULL));
    CUjitInputType type = strcmp(words[2], "object") == 0 ? CU_JIT_INPUT_OBJECT : CU_JIT_INPUT_LIBRARY;
    OK(cuLinkAddFile(link, type, words[3], 0, NULL, NULL));
    char cut_short[] = "!<arch>\nmember.o/       0           0     0     644     4096      `\n";
    EQUAL(cuLinkAddData(link, CU_JIT_INPUT_LIBRARY, cut_short, sizeof cut_short, NULL, 0, NULL, NULL),
          CUDA_ERROR_INVALID_IMAGE);
    OK(cuLinkComplete(link, &image, NULL));

    CUmodule module;
    CUfunction kernel;
    CUdeviceptr sums;
    uint32_t rounds = ROUNDS, threads = BLOCKS * 64;
    OK(cuModuleLoadData(&module, image));
    OK(cuModuleGetFunction(&kernel, module, "rounds"));
    OK(cuMemAlloc(&sums, 8));
    OK(cuMemsetD32(sums, 0, 2));
    OK(cuLaunchCooperativeKernel(kernel, BLOCKS / 3, 3, 1, 16, 2, 2, 0, NULL, ARGUMENTS(&sums, &rounds)));
    OK(cuCtxSynchronize_v2((CUcontext)&rounds));
    EQUAL(word_at(sums), 7 * threads * ROUNDS);
    EQUAL(word_at(sums + 4), 7 * threads * threads * ROUNDS * (ROUNDS + 1) / 2);
}
