/* cuSPARSE's handles and descriptors, bad arguments, streams and graphs. */
#include "matrices.h"

#define I32 CUSPARSE_INDEX_32I
#define I64 CUSPARSE_INDEX_64I
#define INVALID CUSPARSE_STATUS_INVALID_VALUE
#define UNSUPPORTED CUSPARSE_STATUS_NOT_SUPPORTED

static const float one = 1, zero = 0;

static void *place(int i) {
    return (char *)buffer + 1024 * i;
}

static void library(void) {
    int version, major, minor, patch;
    cusparsePointerMode_t mode;
    OK(cusparseGetVersion(handle, &version));
    OK(cusparseGetProperty(MAJOR_VERSION, &major));
    OK(cusparseGetProperty(MINOR_VERSION, &minor));
    OK(cusparseGetProperty(PATCH_LEVEL, &patch));
    EQUAL(major, 12);
    EQUAL(version, major * 1000 + minor * 100 + patch);
    EQUAL(strcmp(cusparseGetErrorName(INVALID), "CUSPARSE_STATUS_INVALID_VALUE"), 0);
    EQUAL(strcmp(cusparseGetErrorString(INVALID), "invalid value"), 0);
    EQUAL(strcmp(cusparseGetErrorString(99), "unrecognized error code"), 0);
    OK(cusparseGetPointerMode(handle, &mode));
    EQUAL(mode, CUSPARSE_POINTER_MODE_HOST);
    EQUAL(cusparseSetPointerMode(handle, 2), INVALID);
    EQUAL(cusparseSetStream(NULL, NULL), INVALID);
    EQUAL(cusparseCreate(NULL), INVALID);
}

static void legacy_descriptor(void) {
    cusparseMatDescr_t descriptor = general_matrix(1);
    EQUAL(cusparseGetMatType(descriptor), CUSPARSE_MATRIX_TYPE_GENERAL);
    EQUAL(cusparseGetMatFillMode(descriptor), CUSPARSE_FILL_MODE_LOWER);
    EQUAL(cusparseGetMatDiagType(descriptor), CUSPARSE_DIAG_TYPE_NON_UNIT);
    OK(cusparseSetMatType(descriptor, CUSPARSE_MATRIX_TYPE_TRIANGULAR));
    OK(cusparseSetMatFillMode(descriptor, CUSPARSE_FILL_MODE_UPPER));
    OK(cusparseSetMatDiagType(descriptor, CUSPARSE_DIAG_TYPE_UNIT));
    EQUAL(cusparseSetMatType(descriptor, 4), INVALID);
    EQUAL(cusparseSetMatIndexBase(descriptor, 2), INVALID);
    EQUAL(cusparseGetMatType(descriptor), CUSPARSE_MATRIX_TYPE_TRIANGULAR);
    EQUAL(cusparseGetMatFillMode(descriptor), CUSPARSE_FILL_MODE_UPPER);
    EQUAL(cusparseGetMatDiagType(descriptor), CUSPARSE_DIAG_TYPE_UNIT);
    EQUAL(cusparseGetMatIndexBase(descriptor), CUSPARSE_INDEX_BASE_ONE);
    int total;
    EQUAL(cusparseSnnz(handle, 0, 2, 2, descriptor, place(0), 2, place(1), &total), CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
    OK(cusparseDestroyMatDescr(descriptor));
}

static void sparse_descriptor(cusparseFormat_t format, bool constant) {
    SCENE("descriptor of format %d", format);
    bool coo = format == CUSPARSE_FORMAT_COO, csr = format == CUSPARSE_FORMAT_CSR;
    cusparseSpMatDescr_t matrix;
    cusparseConstSpMatDescr_t fixed;
    int64_t rows, columns, nnz;
    void *major, *minor, *values;
    const void **fixed_major = (const void **)&major, **fixed_minor = (const void **)&minor, **fixed_values = (const void **)&values;
    cusparseIndexType_t offset_type = I64, index_type;
    cusparseIndexBase_t base;
    cudaDataType type;
    if (constant) {
        OK(coo ? cusparseCreateConstCoo(&fixed, 5, 7, 9, place(1), place(2), place(3), I64, 1, CUDA_C_32F)
               : (csr ? cusparseCreateConstCsr : cusparseCreateConstCsc)(&fixed, 5, 7, 9, place(1), place(2), place(3), I64, I64, 1, CUDA_C_32F));
        OK(coo ? cusparseConstCooGet(fixed, &rows, &columns, &nnz, fixed_major, fixed_minor, fixed_values, &index_type, &base, &type)
               : (csr ? cusparseConstCsrGet : cusparseConstCscGet)(fixed, &rows, &columns, &nnz, fixed_major, fixed_minor,
                                                                   fixed_values, &offset_type, &index_type, &base, &type));
    } else {
        fixed = matrix = describe(5, 7, 9, place(1), place(2), place(0), CUDA_C_32F, (Storage){format, I64, 1});
        OK(cusparseSpMatSetValues(matrix, place(3)));
        OK(coo ? cusparseCooGet(matrix, &rows, &columns, &nnz, &major, &minor, &values, &index_type, &base, &type)
               : (csr ? cusparseCsrGet : cusparseCscGet)(matrix, &rows, &columns, &nnz, &major, &minor, &values, &offset_type,
                                                         &index_type, &base, &type));
        if (!csr) EQUAL(cusparseCsrSetPointers(matrix, place(1), place(2), place(3)), INVALID);
    }
    TRUE(rows == 5 && columns == 7 && nnz == 9 && major == place(1) && minor == place(2) && values == place(3));
    TRUE(offset_type == I64 && index_type == I64 && base == 1 && type == CUDA_C_32F);
    cusparseFormat_t found;
    cusparseFillMode_t fill = -1;
    int batch;
    base = 0, values = NULL;
    OK(cusparseSpMatGetFormat(fixed, &found));
    OK(cusparseSpMatGetIndexBase(fixed, &base));
    OK(cusparseConstSpMatGetValues(fixed, fixed_values));
    OK(cusparseSpMatGetStridedBatch(fixed, &batch));
    OK(cusparseSpMatGetAttribute(fixed, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    TRUE(found == format && base == 1 && values == place(3) && batch == 1 && fill == CUSPARSE_FILL_MODE_LOWER);
    EQUAL(cusparseSpMatGetAttribute(fixed, CUSPARSE_SPMAT_FILL_MODE, &fill, 1), INVALID);
    OK(cusparseDestroySpMat(fixed));
}

static void other_descriptors(void) {
    SCENE("vectors and dense matrices");
    cusparseConstSpVecDescr_t sparse;
    cusparseConstDnVecDescr_t vector;
    cusparseConstDnMatDescr_t matrix;
    int64_t size, nnz, rows, columns, ld, stride;
    const void *indices, *values, *again;
    void *changed;
    cusparseIndexType_t index;
    cusparseIndexBase_t base;
    cusparseOrder_t order;
    cudaDataType type;
    int batch;

    OK(cusparseCreateConstSpVec(&sparse, 9, 4, place(1), place(2), I32, 1, CUDA_R_64F));
    OK(cusparseConstSpVecGet(sparse, &size, &nnz, &indices, &values, &index, &base, &type));
    OK(cusparseConstSpVecGetValues(sparse, &again));
    TRUE(size == 9 && nnz == 4 && indices == place(1) && values == place(2) && again == values && index == I32 && base == 1);
    OK(cusparseSpVecSetValues((cusparseSpVecDescr_t)sparse, place(3)));
    OK(cusparseSpVecGetValues((cusparseSpVecDescr_t)sparse, &changed));
    TRUE(changed == place(3));
    OK(cusparseSpVecGet((cusparseSpVecDescr_t)sparse, &size, &nnz, &changed, (void **)&values, &index, &base, &type));
    base = 0;
    OK(cusparseSpVecGetIndexBase(sparse, &base));
    TRUE(changed == place(1) && base == 1 && type == CUDA_R_64F);
    OK(cusparseDestroySpVec(sparse));

    OK(cusparseCreateConstDnVec(&vector, 6, place(1), CUDA_R_16F));
    OK(cusparseConstDnVecGet(vector, &size, &values, &type));
    OK(cusparseConstDnVecGetValues(vector, &again));
    OK(cusparseDnVecSetValues((cusparseDnVecDescr_t)vector, place(2)));
    OK(cusparseDnVecGetValues((cusparseDnVecDescr_t)vector, &changed));
    TRUE(size == 6 && values == place(1) && again == values && type == CUDA_R_16F && changed == place(2));
    OK(cusparseDestroyDnVec(vector));

    OK(cusparseCreateConstDnMat(&matrix, 3, 4, 5, place(1), CUDA_R_32F, CUSPARSE_ORDER_ROW));
    OK(cusparseConstDnMatGet(matrix, &rows, &columns, &ld, &values, &type, &order));
    OK(cusparseConstDnMatGetValues(matrix, &again));
    TRUE(rows == 3 && columns == 4 && ld == 5 && values == place(1) && again == values && order == CUSPARSE_ORDER_ROW);
    OK(cusparseDnMatSetValues((cusparseDnMatDescr_t)matrix, place(2)));
    OK(cusparseDnMatGetValues((cusparseDnMatDescr_t)matrix, &changed));
    OK(cusparseDnMatSetStridedBatch((cusparseDnMatDescr_t)matrix, 2, 20));
    EQUAL(cusparseDnMatSetStridedBatch((cusparseDnMatDescr_t)matrix, 0, 20), INVALID);
    OK(cusparseDnMatGetStridedBatch(matrix, &batch, &stride));
    TRUE(changed == place(2) && batch == 2 && stride == 20);
    OK(cusparseDestroyDnMat(matrix));
}

static void bad_descriptors(void) {
    SCENE("bad descriptors");
    cusparseSpMatDescr_t sparse;
    cusparseDnMatDescr_t dense;
    cusparseDnVecDescr_t vector;
    cusparseSpVecDescr_t sparse_vector;
    void *p = buffer;
    EQUAL(cusparseCreateCsr(NULL, 2, 2, 1, p, p, p, I32, I32, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, -2, 2, 1, p, p, p, I32, I32, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 2, -1, p, p, p, I32, I32, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 2, 5, p, p, p, I32, I32, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 2, 1, p, p, p, I32, I32, 2, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 2, 1, p, p, p, 9, 9, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 2, 1, p, p, p, I32, I32, 0, 99), INVALID);
    EQUAL(cusparseCreateCsr(&sparse, 2, 1LL << 33, 1, p, p, p, I32, I32, 0, CUDA_R_32F), INVALID);
    EQUAL(cusparseCreateDnMat(&dense, 4, 3, 3, p, CUDA_R_32F, CUSPARSE_ORDER_COL), INVALID);
    EQUAL(cusparseCreateDnMat(&dense, 4, 3, 4, p, CUDA_R_32F, 0), INVALID);
    EQUAL(cusparseCreateDnVec(&vector, -1, p, CUDA_R_32F), INVALID);
    OK(cusparseCreateDnVec(&vector, 1, NULL, CUDA_R_32F));
    OK(cusparseDestroyDnVec(vector));
    EQUAL(cusparseCreateSpVec(&sparse_vector, 2, 3, p, p, I32, 0, CUDA_R_32F), INVALID);
    OK(cusparseDestroySpMat(NULL));
    OK(cusparseDestroyDnVec(NULL));
    OK(cusparseDestroyMatDescr(NULL));
    EQUAL(cusparseXcoo2csr(handle, p, -1, 2, p, 0), INVALID);
    EQUAL(cusparseXcsr2coo(handle, p, 1, 2, p, 2), INVALID);
    EQUAL(cusparseCreateIdentityPermutation(handle, -1, p), INVALID);
    EQUAL(cusparseXcoosortByRow(handle, 2, 2, -1, p, p, p, p), INVALID);
}

static void operations(void) {
    SCENE("bad operations, streams and graphs");
    Matrix a = random_matrix(9, 6, CUDA_R_32F, 0.5), x = random_matrix(6, 1, CUDA_R_32F, 1), y = filled(9, 1, 7);
    cusparseSpMatDescr_t matrix = sparse_matrix(&a, CUDA_R_32F, storages[0]);
    cusparseDnVecDescr_t in = dense_vector(&x, CUDA_R_32F), wide = dense_vector(&x, CUDA_R_64F), out = dense_vector(&y, CUDA_R_32F);
    cusparseDnMatDescr_t b = dense_matrix(&x, 1, CUDA_R_32F, CUSPARSE_ORDER_ROW);
    EQUAL(cusparseSpMV(handle, 1, &one, matrix, in, &zero, out, CUDA_R_32F, 0, buffer), INVALID);
    EQUAL(cusparseSpMV(handle, 3, &one, matrix, in, &zero, out, CUDA_R_32F, 0, buffer), INVALID);
    EQUAL(cusparseSpMV(handle, 0, NULL, matrix, in, &zero, out, CUDA_R_32F, 0, buffer), INVALID);
    EQUAL(cusparseSpMV(handle, 0, &one, NULL, in, &zero, out, CUDA_R_32F, 0, buffer), INVALID);
    EQUAL(cusparseSpMV(handle, 0, &one, matrix, wide, &zero, out, CUDA_R_32F, 0, buffer), UNSUPPORTED);
    EQUAL(cusparseSpMV(handle, 0, &one, matrix, in, &zero, out, CUDA_R_64F, 0, buffer), UNSUPPORTED);
    EQUAL(cusparseSpMV_bufferSize(handle, 0, &one, matrix, in, &zero, out, CUDA_R_32F, 0, NULL), INVALID);
    EQUAL(cusparseSpMM(handle, 0, 0, &one, matrix, b, &zero, b, CUDA_R_32F, 0, buffer), INVALID);
    EQUAL(cusparseSparseToDense(handle, matrix, b, 0, buffer), INVALID);
    cusparseSpSVDescr_t plan;
    OK(cusparseSpSV_createDescr(&plan));
    EQUAL(cusparseSpSV_bufferSize(handle, 0, &one, matrix, in, out, CUDA_R_32F, 0, plan, &needed), INVALID);
    OK(cusparseSpSV_destroyDescr(plan));

    /* Three products add up: one behind a held stream, and two launches of a captured one. */
    CUstream stream, found;
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cusparseSetStream(handle, stream));
    OK(cusparseGetStream(handle, &found));
    TRUE(found == stream);
    OK(cusparseSpMV(handle, 0, &zero, matrix, in, &one, out, CUDA_R_32F, 0, buffer));
    void *sum;
    OK(cusparseDnVecGetValues(out, &sum));
    hold(stream);
    OK(cuMemsetD32Async((CUdeviceptr)sum, 0, y.rows, stream));
    float alpha = 1;
    OK(cusparseSpMV(handle, 0, &alpha, matrix, in, &one, out, CUDA_R_32F, 0, buffer));
    alpha = 2;
    let_go();
    begin_capture(stream);
    OK(cusparseSpMV(handle, 0, &alpha, matrix, in, &one, out, CUDA_R_32F, 0, buffer));
    CUgraphExec graph = end_capture(stream);
    alpha = 100;
    OK(cusparseDestroySpMat(matrix));
    for (int i = 0; i < 2; i++) OK(cuGraphLaunch(graph, stream));
    Matrix wanted = product(5, &a, &x, 0, NULL);
    expect_vector(out, &wanted);
    OK(cuGraphExecDestroy(graph));
    OK(cusparseSetStream(handle, NULL));
    OK(cuStreamDestroy(stream));
    end_case();
}

/* For each line of input, between which the backend changes, solves with an analysis and a graph from before. */
static void follow_swaps(void) {
    enum { N = 5 };
    Matrix a = filled(N, N, 0), x = random_matrix(N, 1, CUDA_R_32F, 1), blank = filled(N, 1, NAN);
    for (int i = 0; i < N; i++) a.at[i][0] = 1, a.at[i][i] = 2;
    Matrix b = product(1, &a, &x, 0, NULL);
    Packed wanted = pack(&x, 1, CUSPARSE_ORDER_COL, 0);
    cusparseSpMatDescr_t matrix = sparse_matrix(&a, CUDA_R_32F, storages[0]);
    cusparseDnVecDescr_t in = dense_vector(&b, CUDA_R_32F), out = dense_vector(&blank, CUDA_R_32F);
    cusparseSpSVDescr_t plan;
    CUstream stream;
    void *solution;
    OK(cusparseDnVecGetValues(out, &solution));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cusparseSetStream(handle, stream));
    OK(cusparseSpSV_createDescr(&plan));
    OK(cusparseSpSV_analysis(handle, 0, &one, matrix, in, out, CUDA_R_32F, 0, plan, buffer));
    begin_capture(stream);
    OK(cusparseSpSV_solve(handle, 0, &one, matrix, in, out, CUDA_R_32F, 0, plan));
    CUgraphExec graph = end_capture(stream);
    while (next_round()) {
        for (int captured = 0; captured < 2; captured++) {
            OK(cuMemsetD32Async((CUdeviceptr)solution, 0, N, stream));
            OK(captured ? (int)cuGraphLaunch(graph, stream)
                        : (int)cusparseSpSV_solve(handle, 0, &one, matrix, in, out, CUDA_R_32F, 0, plan));
            expect_numbers(solution, CUDA_R_32F, wanted.values, N);
        }
    }
}

/* NVIDIA's library does not check that the matrix that a product is added to has the product's pattern. */
static void check_patterns(void) {
    Matrix diagonal = filled(2, 2, 0), crosswise = diagonal, full = filled(2, 2, 1);
    diagonal.at[0][0] = diagonal.at[1][1] = crosswise.at[0][1] = crosswise.at[1][0] = 3;
    const Matrix *summands[] = {&crosswise, &full, &diagonal};
    cusparseSpMatDescr_t a = sparse_matrix(&diagonal, CUDA_R_32F, storages[0]), c;
    cusparseSpGEMMDescr_t plan;
    OK(cusparseSpGEMM_createDescr(&plan));
    for (int i = 0; i < COUNT(summands); i++) {
        c = sparse_matrix(summands[i], CUDA_R_32F, storages[0]);
        EQUAL(cusparseSpGEMM_compute(handle, 0, 0, &one, a, a, &one, c, CUDA_R_32F, 0, plan, &needed, buffer),
              summands[i] == &diagonal ? 0 : UNSUPPORTED);
    }
    void *values;
    OK(cusparseSpGEMM_copy(handle, 0, 0, &one, a, a, &one, c, CUDA_R_32F, 0, plan));
    OK(cusparseSpMatGetValues(c, &values));
    expect_numbers(values, CUDA_R_32F, (Number[]){12, 12}, 2);
}

int main(int count, char **arguments) {
    start_sparse();
    if (count > 1 && strcmp(arguments[1], "swaps") == 0) {
        follow_swaps();
        return finish();
    }
    if (count > 1 && strcmp(arguments[1], "patterns") == 0) {
        check_patterns();
        return finish();
    }
    library();
    legacy_descriptor();
    for (int i = 0; i < 6; i++) sparse_descriptor(1 + i % 3, i / 3);
    other_descriptors();
    operations();
    bad_descriptors();
    OK(cusparseDestroy(handle));
    return finish();
}
