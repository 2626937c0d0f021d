/* A handle's state, and the helpers that copy. */
#include <cublasXt.h>
#include <string.h>

#include "call.h"

/* A setting starts as 0, keeps a valid value, and refuses an invalid one. */
static void setting(const char *setter, const char *getter, cublasHandle_t own, int valid, int invalid) {
    int value = -1;
    describe("%s", setter);
    OK((int)call_words(getter, (int64_t[24]){P(own), P(&value)}));
    EXPECT(value, 0);
    OK((int)call_words(setter, (int64_t[24]){P(own), valid}));
    EXPECT((int)call_words(setter, (int64_t[24]){P(own), invalid}), CUBLAS_STATUS_INVALID_VALUE);
    OK((int)call_words(getter, (int64_t[24]){P(own), P(&value)}));
    EXPECT(value, valid);
    EXPECT((int)call_words(getter, (int64_t[24]){P(own), 0}), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT((int)call_words(getter, (int64_t[24]){0, P(&value)}), CUBLAS_STATUS_NOT_INITIALIZED);
    EXPECT((int)call_words(setter, (int64_t[24]){0, valid}), CUBLAS_STATUS_NOT_INITIALIZED);
}

static void expect_text(const char *function, int status, const char *wanted) {
    const char *text = (const char *)call_words(function, (int64_t[24]){status});
    if (strcmp(text, wanted) != 0) fail("%s(%d) is \"%s\", not \"%s\"", function, status, text, wanted);
}

static void versions(void) {
    int version = 0, legacy = 0, parts[3], lt_part = -1;
    describe("versions");
    OK(API(cublasGetVersion_v2, P(handle), P(&version)));
    OK(API(cublasGetVersion, P(&legacy)));
    for (int i = 0; i < 3; i++) {
        OK(API(cublasGetProperty, i, P(&parts[i])));
        OK(API(cublasLtGetProperty, i, P(&lt_part)));
        EXPECT(lt_part, parts[i]);
    }
    EXPECT(parts[0], major_version);
    EXPECT(version, 10000 * parts[0] + 100 * parts[1] + parts[2]);
    EXPECT(legacy, version);
    EXPECT(API(cublasLtGetVersion, 0), version);
    EXPECT(API(cublasGetCudartVersion, 0) / 1000, major_version);
    EXPECT(API(cublasLtGetCudartVersion, 0) / 1000, major_version);
    EXPECT(API(cublasGetProperty, 3, P(&version)), CUBLAS_STATUS_INVALID_VALUE);
    expect_text("cublasGetStatusName", CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE");
    expect_text("cublasLtGetStatusName", CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS");
    expect_text("cublasGetStatusString", CUBLAS_STATUS_SUCCESS, "success");
    expect_text("cublasLtGetStatusString", CUBLAS_STATUS_SUCCESS, "success");
}

static void xt_settings(void) {
    int value = 0;
    describe("cublasXt");
    OK(API(cublasXtSetBlockDim, P(xt_handle), 512));
    EXPECT(API(cublasXtSetBlockDim, P(xt_handle), 0), CUBLAS_STATUS_INVALID_VALUE);
    OK(API(cublasXtGetBlockDim, P(xt_handle), P(&value)));
    EXPECT(value, 512);
    OK(API(cublasXtSetPinningMemMode, P(xt_handle), CUBLASXT_PINNING_ENABLED));
    OK(API(cublasXtGetPinningMemMode, P(xt_handle), P(&value)));
    EXPECT(value, CUBLASXT_PINNING_ENABLED);
    OK(API(cublasXtSetPinningMemMode, P(xt_handle), CUBLASXT_PINNING_DISABLED));
    /* NVIDIA adds to what is there. */
    value = 0;
    OK(API(cublasXtGetNumBoards, 1, P(&(int){0}), P(&value)));
    EXPECT(value, 1);
    OK(API(cublasXtMaxBoards, P(&value)));
    EXPECT(value > 0, true);
    OK(API(cublasXtSetCpuRatio, P(xt_handle), CUBLASXT_GEMM, CUBLASXT_FLOAT));
    OK(API(cublasXtSetCpuRoutine, P(xt_handle), CUBLASXT_GEMM, CUBLASXT_FLOAT, 0));
}

static void legacy_state(void) {
    CUdeviceptr memory = 0;
    size_t bytes = 0;
    describe("the legacy API");
    OK(API(cublasAlloc, 100, 8, P(&memory)));
    OK(cuMemGetAddressRange(NULL, &bytes, memory));
    EXPECT(bytes, 800);
    (void)API(cublasStrsv, 'L', 'N', 'N', -1, memory, 4, memory, 1);
    EXPECT(API(cublasGetError, 0), CUBLAS_STATUS_INVALID_VALUE);
    OK(API(cublasGetError, 0));
    OK(API(cublasFree, memory));
    EXPECT(API(cublasAlloc, 0, 8, P(&memory)), CUBLAS_STATUS_INVALID_VALUE);
}

void test_handles(void) {
    cublasHandle_t own;
    CUstream current = stream;
    CUdeviceptr workspace;
    OK(API(cublasCreate_v2, P(&own)));
    OK(API(cublasGetStream_v2, P(own), P(&current)));
    EXPECT(current, NULL);
    OK(API(cublasSetStream_v2, P(own), P(stream)));
    OK(API(cublasGetStream_v2, P(own), P(&current)));
    EXPECT(current, stream);
    OK(cuMemAlloc(&workspace, 1 << 20));
    OK(API(cublasSetWorkspace_v2, P(own), workspace, 1 << 20));
    OK(API(cublasSetWorkspace_v2, P(own), workspace + 4, 1024));
    OK(API(cublasSetWorkspace_v2, P(own), 0, 0));

    setting("cublasSetPointerMode_v2", "cublasGetPointerMode_v2", own, CUBLAS_POINTER_MODE_DEVICE, 2);
    setting("cublasSetAtomicsMode", "cublasGetAtomicsMode", own, CUBLAS_ATOMICS_ALLOWED, 2);
    setting("cublasSetMathMode", "cublasGetMathMode", own,
            CUBLAS_TF32_TENSOR_OP_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 100);
    setting("cublasSetSmCountTarget", "cublasGetSmCountTarget", own, 1, -1);
    setting("cublasSetEmulationStrategy", "cublasGetEmulationStrategy", own, CUBLAS_EMULATION_STRATEGY_EAGER, 3);
    /* The header lacks it, but cuSOLVER calls it. */
    setting("cublasSetEnvironmentMode", "cublasGetEnvironmentMode", own, 1, 77);

    OK(API(cublasDestroy_v2, P(own)));
    EXPECT(API(cublasDestroy_v2, 0), CUBLAS_STATUS_NOT_INITIALIZED);
    OK(cuMemFree(workspace));
    versions();
    xt_settings();
    legacy_state();
}

static int transfer(bool to_device, bool asynchronous, Matrix from, Matrix to, int element_bytes) {
    char name[64];
    bool vector = from.storage == VECTOR;
    stpcpy(stpcpy(stpcpy(stpcpy(name, to_device ? "cublasSet" : "cublasGet"), vector ? "Vector" : "Matrix"),
                  asynchronous ? "Async" : ""), form == WIDE ? "_64" : "");
    describe("%s of %d by %d, from a step of %d to one of %d", name, from.rows, from.columns, from.ld, to.ld);
    int64_t words[24] = {from.rows, from.columns, element_bytes, address_of(from.array), from.ld, address_of(to.array),
                         to.ld, P(stream)};
    return vector ? call_words(name, (int64_t[24]){from.rows, words[2], words[3], words[4], words[5], words[6],
                                                   words[7]})
                  : call_words(name, words);
}

static void copy(bool to_device, bool asynchronous, Matrix from, Matrix to) {
    int bytes = bytes_of(from.array->type);
    from.array->on_host = to_device;
    to.array->on_host = !to_device;
    upload();
    OK(cuStreamSynchronize(stream));
    Matrix flat = to, negative = from;
    flat.ld = 0;
    negative.rows = -1;
    EXPECT(transfer(to_device, asynchronous, from, flat, bytes), CUBLAS_STATUS_INVALID_VALUE);
    if (from.storage != VECTOR) {
        EXPECT(transfer(to_device, asynchronous, negative, to, bytes), CUBLAS_STATUS_INVALID_VALUE);
    }
    EXPECT(transfer(to_device, asynchronous, from, to, 0), CUBLAS_STATUS_INVALID_VALUE);
    OK(transfer(to_device, asynchronous, from, to, bytes));
    OK(cuCtxSynchronize());
    assign(to, 1, from);
    verify();
}

void test_transfers(void) {
    for (int i = 0; i < 4; i++) {
        cudaDataType type = PRECISIONS[i];
        copy(i % 2, i / 2, new_vector(type, 13, 1), new_vector(type, 13, 1));
        copy(i % 2, i / 2, new_vector(type, 13, 3), new_vector(type, 13, 2));
        copy(i % 2, i / 2, new_general(type, 5, 7), new_matrix(type, (Matrix){5, 7, .ld = 6}));
        copy(i % 2, i / 2, new_general(type, 5, 0), new_general(type, 5, 0));
    }
    /* This comes last, because NVIDIA's next asynchronous copy of a matrix would report the same failure again. */
    if (form == WIDE) {
        Matrix negative = new_vector(CUDA_R_32F, 1, 1);
        negative.rows = -1;
        upload();
        EXPECT(transfer(false, false, negative, negative, sizeof(float)), CUBLAS_STATUS_MAPPING_ERROR);
        verify();
    }
}
