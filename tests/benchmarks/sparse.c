/* Times cuSPARSE beside oneMKL's sparse BLAS, in turns, on CSR matrices of floats. */
#include <cusparse.h>
#include <string.h>

#include "library_timing.h"

/* From mkl_spblas.h, which is not installed. */
enum { PLAIN = 10, TRANSPOSED = 11, GENERAL = 20, TRIANGULAR = 23, LOWER = 40, NON_UNIT = 50, ROW_MAJOR = 101 };
typedef struct {
    int type, mode, diagonal;
} Shape;
int mkl_sparse_s_create_csr(void **, int, int, int, int *, int *, int *, float *);
int mkl_sparse_s_mv(int, float, void *, Shape, const float *, float, float *);
int mkl_sparse_s_mm(int, float, void *, Shape, int, const float *, int, int, float, float *, int);
int mkl_sparse_s_trsv(int, float, void *, Shape, const float *, float *);

enum { SIDES = 64, ROUNDS = 7 };
static const float one = 1, zero = 0;
static const Shape general = {GENERAL}, triangle = {TRIANGULAR, LOWER, NON_UNIT};

static cusparseHandle_t handle;
static cusparseSpMatDescr_t matrix;
static cusparseDnVecDescr_t x, y;
static cusparseDnMatDescr_t b, c;
static cusparseSpSVDescr_t analysis;
static void *peer, *buffer;
static float *in, *out;

/* The CPU backend's managed memory is ordinary memory, so both libraries work on the same arrays. */
static void *allocate(size_t count) {
    CUdeviceptr address;
    require(cuMemAllocManaged(&address, count * sizeof(float), CU_MEM_ATTACH_GLOBAL), "allocation");
    return memset((void *)address, 0, count * sizeof(float));
}

static void our_spmv(void) {
    require(cusparseSpMV(handle, 0, &one, matrix, x, &zero, y, CUDA_R_32F, 0, buffer), "SpMV");
}

static void our_transposed(void) {
    require(cusparseSpMV(handle, 1, &one, matrix, x, &zero, y, CUDA_R_32F, 0, buffer), "SpMV");
}

static void our_spmm(void) {
    require(cusparseSpMM(handle, 0, 0, &one, matrix, b, &zero, c, CUDA_R_32F, 0, buffer), "SpMM");
}

static void our_solve(void) {
    require(cusparseSpSV_solve(handle, 0, &one, matrix, x, y, CUDA_R_32F, 0, analysis), "SpSV");
}

static void their_spmv(void) {
    require(mkl_sparse_s_mv(PLAIN, 1, peer, general, in, 0, out), "mv");
}

static void their_transposed(void) {
    require(mkl_sparse_s_mv(TRANSPOSED, 1, peer, general, in, 0, out), "mv");
}

static void their_spmm(void) {
    require(mkl_sparse_s_mm(PLAIN, 1, peer, general, ROW_MAJOR, in, SIDES, SIDES, 0, out, SIDES), "mm");
}

static void their_solve(void) {
    require(mkl_sparse_s_trsv(PLAIN, 1, peer, triangle, in, out), "trsv");
}

/* Each row has its diagonal and about `per_row` other entries, at random within a band. */
static void describe(int order, int per_row, int band) {
    int *offsets = allocate(order + 1), *columns = allocate(4L * order * per_row), nnz = 0;
    float *values = allocate(4L * order * per_row);
    for (int row = 0; row < order; offsets[++row] = nnz) {
        for (int column = row > band ? row - band : 0, last = -1; column < order && column <= row + band;) {
            if (last < row && column > row) column = row;
            values[nnz] = column == row ? per_row : 0.5;
            last = columns[nnz++] = column;
            column += 1 + rand() % (4 * band / per_row);
        }
    }
    in = allocate((size_t)order * SIDES), out = allocate((size_t)order * SIDES);
    for (long i = 0; i < (long)order * SIDES; i++) in[i] = 1;
    require(mkl_sparse_s_create_csr(&peer, 0, order, order, offsets, offsets + 1, columns, values) ||
                cusparseCreateCsr(&matrix, order, order, nnz, offsets, columns, values, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F) ||
                cusparseCreateDnVec(&x, order, in, CUDA_R_32F) || cusparseCreateDnVec(&y, order, out, CUDA_R_32F) ||
                cusparseCreateDnMat(&b, order, SIDES, SIDES, in, CUDA_R_32F, CUSPARSE_ORDER_ROW) ||
                cusparseCreateDnMat(&c, order, SIDES, SIDES, out, CUDA_R_32F, CUSPARSE_ORDER_ROW) ||
                cusparseSpSV_createDescr(&analysis) ||
                cusparseSpSV_analysis(handle, 0, &one, matrix, x, y, CUDA_R_32F, 0, analysis, buffer),
            "describing the operands");
    printf("%d rows, %d entries, band %d\n", order, nnz, band);
}

static void compare(const char *name, void (*our_run)(void), void (*their_run)(void)) {
    double ours = INFINITY, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        theirs = fmin(theirs, time_round(their_run, false));
        ours = fmin(ours, time_round(our_run, true));
    }
    printf("  %-18s oneMKL %9.1f us, Heddle %9.1f us, share %.2f\n", name, theirs * 1e6, ours * 1e6, theirs / ours);
}

int main(void) {
    static const int matrices[][3] = {{2000, 10, 1000}, {100000, 6, 100}, {20000, 50, 10000}};
    start();
    require(cusparseCreate(&handle), "cusparseCreate");
    buffer = allocate(1024);
    for (int i = 0; i < 3; i++) {
        describe(matrices[i][0], matrices[i][1], matrices[i][2]);
        compare("SpMV", our_spmv, their_spmv);
        compare("SpMV, transposed", our_transposed, their_transposed);
        compare("SpMM, 64 columns", our_spmm, their_spmm);
        compare("SpSV", our_solve, their_solve);
    }
    return 0;
}
