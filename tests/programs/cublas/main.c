/* Tests of cuBLAS and cuBLASLt against plain reference code. They run on NVIDIA's libraries too.
 * Usage: main [--nvidia] MAJOR_VERSION [GROUP...]. It prints the symbols that it has called. */
#include <stdlib.h>
#include <string.h>

#include "call.h"

static const struct {
    const char *name;
    void (*run)(void);
    Form last_form;
} GROUPS[] = {
    {"handles", test_handles, NARROW},
    {"transfers", test_transfers, WIDE},
    {"level1", test_level1, LEGACY},
    {"level2", test_level2, LEGACY},
    {"level3", test_level3, XT},
    {"mixed", test_mixed, WIDE},
    {"factorisations", test_factorisations, NARROW},
    {"ordering", test_ordering, NARROW},
    {"lt", test_lt, NARROW},
    {"large", test_large, NARROW},
};

static bool is_chosen(const char *group, int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], group) == 0) return true;
    }
    return argc == 2;
}

int main(int argc, char **argv) {
    CUcontext context;
    on_nvidia = strcmp(argv[1], "--nvidia") == 0;
    argc -= on_nvidia;
    argv += on_nvidia;
    major_version = atoi(argv[1]);
    open_libraries();
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    start_model();
    OK(API(cublasCreate_v2, P(&handle)));
    if (failures()) return 1;
    OK(API(cublasSetStream_v2, P(handle), P(stream)));
    OK(API(cublasInit, 0));
    OK(API(cublasSetKernelStream, P(stream)));
    OK(API(cublasXtCreate, P(&xt_handle)));
    OK(API(cublasXtDeviceSelect, P(xt_handle), 1, P(&(int){0})));

    for (int i = 0; i < COUNT(GROUPS); i++) {
        for (Form each = NARROW; each <= GROUPS[i].last_form && is_chosen(GROUPS[i].name, argc, argv); each++) {
            describe("%s", GROUPS[i].name);
            use(each, each != WIDE);
            GROUPS[i].run();
        }
    }

    OK(API(cublasXtDestroy, P(xt_handle)));
    OK(API(cublasShutdown, 0));
    OK(API(cublasDestroy_v2, P(handle)));
    print_called_symbols();
    return failures() != 0;
}
