/*
 * Keeps four threads busy until its input ends, and then checks that none of their work and no memory was lost.
 * It answers each line of input with the marks that the frontend, the code generator and the backend have left.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

#include "../driver/expect.h"

enum { THREADS = 4, WORDS = 1 << 18, FRONTEND = 111000, GENERATOR = 222000, BACKEND = 333000 };

static const char marks_ptx[] = ".version 7.0\n.target sm_52\n.address_size 64\n"
                                ".visible .entry marks(.param .u64 out, .param .u32 backend) {\n"
                                "  .reg .b32 r; .reg .b64 d;\n"
                                "  ld.param.u64 d, [out]; ld.param.u32 r, [backend];\n"
                                "  st.global.u32 [d], 111000; st.global.u32 [d+4], 222000; st.global.u32 [d+8], r;\n"
                                "  ret;\n"
                                "}\n";

static CUcontext context;
static CUfunction add;
static atomic_bool ending;
static uint32_t pattern[WORDS], returned[WORDS];

static void *work(void *launches) {
    CUstream stream;
    CUdeviceptr sum;
    uint32_t done = 0, seen;
    OK(cuCtxSetCurrent(context));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuMemAlloc(&sum, sizeof seen));
    OK(cuMemsetD32Async(sum, 0, 1, stream));
    do {
        /* Each adds 1 and the module's variable. */
        for (int i = 0; i < 3; i++, done++) OK(launch_add(add, stream, sum, 1));
        OK(cuMemcpyDtoHAsync(&seen, sum, sizeof seen, stream));
        OK(cuStreamSynchronize(stream));
        EQUAL(seen, 8 * done);
        usleep(1000);
    } while (!ending);
    *(uint32_t *)launches = done;
    return NULL;
}

static void print_marks(CUfunction marks, CUdeviceptr out) {
    uint32_t backend = BACKEND;
    int found[3];
    OK(cuLaunchKernel(marks, 1, 1, 1, 1, 1, 1, 0, NULL, ARGUMENTS(&out, &backend), NULL));
    OK(cuMemcpyDtoH(found, out, sizeof found));
    printf("%d %d %d\n", found[0] - FRONTEND, found[1] - GENERATOR, found[2] - BACKEND);
}

/* A child's exit handlers must leave the parent's socket alone. */
static void fork_and_exit(void) {
    pid_t child = fork();
    if (child == 0) exit(0);
    EQUAL(waitpid(child, NULL, 0), child);
}

int main(void) {
    CUmodule add_module, marks_module;
    CUfunction marks;
    CUdeviceptr memory, out, bias;
    setlinebuf(stdout);
    EQUAL(chdir("/"), 0);
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    add = load_add(&add_module);
    OK(cuModuleGetGlobal(&bias, NULL, add_module, "bias"));
    OK(cuMemsetD32(bias, 7, 1));
    OK(cuModuleLoadData(&marks_module, marks_ptx));
    OK(cuModuleGetFunction(&marks, marks_module, "marks"));
    OK(cuMemAlloc(&out, 3 * sizeof(int)));
    for (uint32_t i = 0; i < WORDS; i++) pattern[i] = i * 2654435761u;
    OK(cuMemAlloc(&memory, sizeof pattern));
    OK(cuMemcpyHtoD(memory, pattern, sizeof pattern));
    OK(cuCtxSynchronize());
    fork_and_exit();

    pthread_t threads[THREADS];
    uint32_t launches[THREADS], total = 0;
    for (int i = 0; i < THREADS; i++) EQUAL(pthread_create(&threads[i], NULL, work, &launches[i]), 0);
    print_marks(marks, out);
    for (char line[16]; fgets(line, sizeof line, stdin);) print_marks(marks, out);
    ending = 1;
    for (int i = 0; i < THREADS; i++) {
        EQUAL(pthread_join(threads[i], NULL), 0);
        total += launches[i];
    }
    OK(cuMemcpyDtoH(returned, memory, sizeof returned));
    EQUAL(memcmp(returned, pattern, sizeof pattern), 0);
    printf("%u launches\n", total);
    return 0;
}
