/* cuSPARSE's products and triangular solves against dense arithmetic. */
#include "matrices.h"

static int operations(cudaDataType type) {
    return is_complex(type) ? 3 : 2;
}

/* Every third case has a beta of zero over NaN, and every other one its scalars on the device. */
typedef struct {
    Number alpha, beta, alpha_room, beta_room;
    void *alpha_at, *beta_at;
} Scalars;

static void choose(Scalars *s, cudaDataType type) {
    static int turn;
    bool on_device = ++turn % 2;
    s->alpha = sample(type);
    s->beta = turn % 3 ? sample(type) : 0;
    s->alpha_at = on_device ? keep_numbers(&s->alpha, type, 1) : scalar(&s->alpha_room, type, s->alpha);
    s->beta_at = on_device ? keep_numbers(&s->beta, type, 1) : scalar(&s->beta_room, type, s->beta);
    OK(cusparseSetPointerMode(handle, on_device ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST));
}

static Matrix old_result(const Scalars *s, int rows, int columns, cudaDataType type) {
    return s->beta == 0 ? filled(rows, columns, NAN) : random_matrix(rows, columns, type, 1);
}

static void spmv(cudaDataType type, cudaDataType result_type, Storage storage, int operation, double density) {
    SCENE("SpMV, types %d %d, format %d, index %d, operation %d", type, result_type, storage.format, storage.index, operation);
    cudaDataType compute = compute_type(type);
    Scalars s;
    choose(&s, compute);
    Matrix a = random_matrix(37, 31, type, density), x = random_matrix(31, 1, type, 1), y = old_result(&s, 37, 1, type);
    Matrix stored = apply(operation, a), wanted = product(s.alpha, &a, &x, s.beta, &y);
    cusparseSpMatDescr_t matrix = sparse_matrix(&stored, type, storage);
    cusparseDnVecDescr_t in = dense_vector(&x, type), out = dense_vector(&y, result_type);
    OK(cusparseSpMV_bufferSize(handle, operation, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, &needed));
    if (storage.base) OK(cusparseSpMV_preprocess(handle, operation, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, buffer));
    OK(cusparseSpMV(handle, operation, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, buffer));
    expect_vector(out, &wanted);
    OK(cusparseDestroyDnVec(in));
    OK(cusparseDestroySpMat(matrix));
    end_case();
}

static void spmm(cudaDataType type, Storage storage, int op_a, int op_b, int orders, int columns, int batch) {
    SCENE("SpMM, type %d, format %d, index %d, operations %d %d, orders %d, batch %d", type, storage.format, storage.index,
          op_a, op_b, orders, batch);
    cudaDataType compute = compute_type(type);
    Scalars s;
    choose(&s, compute);
    Matrix a = random_matrix(19, 13, type, 0.3), stored = apply(op_a, a), b[2], c[2], wanted[2];
    for (int i = 0; i < batch; i++) {
        b[i] = random_matrix(13, columns, type, 1);
        c[i] = old_result(&s, 19, columns, type);
        wanted[i] = product(s.alpha, &a, &b[i], s.beta, &c[i]);
        b[i] = apply(op_b, b[i]);
    }
    cusparseSpMatDescr_t matrix = sparse_matrix(&stored, type, storage);
    cusparseDnMatDescr_t in = dense_matrix(b, batch, type, 1 + orders % 2), out = dense_matrix(c, batch, type, 1 + orders / 2);
    if (batch > 1) OK(cusparseCsrSetStridedBatch(matrix, batch, 0, 0));
    OK(cusparseSpMM_bufferSize(handle, op_a, op_b, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, &needed));
    if (storage.base) OK(cusparseSpMM_preprocess(handle, op_a, op_b, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, buffer));
    OK(cusparseSpMM(handle, op_a, op_b, s.alpha_at, matrix, in, s.beta_at, out, compute, 0, buffer));
    expect_dense(out, wanted, batch);
    OK(cusparseDestroyDnMat(in));
    OK(cusparseDestroySpMat(matrix));
    end_case();
}

/* Two sparse matrices, the second being the first turned round, times one dense one. */
static void batch_of_sparse(Storage storage) {
    SCENE("a batch of sparse matrices, format %d", storage.format);
    enum { ROWS = 9 };
    bool coo = storage.format == CUSPARSE_FORMAT_COO;
    Matrix a[2] = {random_matrix(ROWS, 7, CUDA_R_32F, 0.4), {ROWS, 7}}, b = random_matrix(7, 5, CUDA_R_32F, 1), c[2], wanted[2];
    /* It gives all CSR matrices of a batch the offsets of the first. */
    bool same_rows = on_nvidia() && !coo;
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < 7; j++) a[1].at[i][j] = a[0].at[same_rows ? i : ROWS - 1 - i][6 - j];
    }
    Entries both = entries_in(a, a, 0), second = entries_in(a + 1, a + 1, 0);
    int nnz = both.nnz;
    memcpy(both.offsets + ROWS + 1, second.offsets, (ROWS + 1) * sizeof(int));
    memcpy(both.rows + nnz, second.rows, nnz * sizeof(int));
    memcpy(both.columns + nnz, second.columns, nnz * sizeof(int));
    memcpy(both.values + nnz, second.values, nnz * sizeof(Number));
    for (int i = 0; i < 2; i++) wanted[i] = product(2, &a[i], &b, 0, NULL), c[i] = filled(ROWS, 5, NAN);
    void *major = coo ? keep_indices(both.rows, storage.index, 2 * nnz) : keep_indices(both.offsets, storage.index, 2 * ROWS + 2);
    cusparseSpMatDescr_t matrix = describe(ROWS, 7, nnz, major, keep_indices(both.columns, storage.index, 2 * nnz),
                                           keep_numbers(both.values, CUDA_R_32F, 2 * nnz), CUDA_R_32F, storage);
    OK(coo ? cusparseCooSetStridedBatch(matrix, 2, nnz) : cusparseCsrSetStridedBatch(matrix, 2, ROWS + 1, nnz));
    cusparseDnMatDescr_t in = dense_matrix(&b, 1, CUDA_R_32F, CUSPARSE_ORDER_ROW), out = dense_matrix(c, 2, CUDA_R_32F, CUSPARSE_ORDER_ROW);
    OK(cusparseDnMatSetStridedBatch(in, 2, 0));
    OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
    OK(cusparseSpMM(handle, NO_TRANSPOSE, NO_TRANSPOSE, &(float){2}, matrix, in, &(float){0}, out, CUDA_R_32F, 0, buffer));
    expect_dense(out, wanted, 2);
    OK(cusparseDestroyDnMat(in));
    OK(cusparseDestroySpMat(matrix));
    end_case();
}

static void sddmm(cudaDataType type, Storage storage, int op_a, int op_b, int orders) {
    SCENE("SDDMM, type %d, index %d, operations %d %d, orders %d", type, storage.index, op_a, op_b, orders);
    cudaDataType compute = compute_type(type);
    Scalars s;
    choose(&s, compute);
    Matrix a = random_matrix(11, 35, type, 1), b = random_matrix(35, 9, type, 1), c = random_matrix(11, 9, type, 0.4);
    Matrix full = product(s.alpha, &a, &b, s.beta, &c);
    a = apply(op_a, a), b = apply(op_b, b);
    Entries wanted = entries_in(&c, &full, 0);
    cusparseDnMatDescr_t left = dense_matrix(&a, 1, type, 1 + orders % 2), right = dense_matrix(&b, 1, type, 1 + orders / 2);
    cusparseSpMatDescr_t out = sparse_matrix(&c, type, storage);
    OK(cusparseSDDMM_bufferSize(handle, op_a, op_b, s.alpha_at, left, right, s.beta_at, out, compute, 0, &needed));
    OK(cusparseSDDMM_preprocess(handle, op_a, op_b, s.alpha_at, left, right, s.beta_at, out, compute, 0, buffer));
    OK(cusparseSDDMM(handle, op_a, op_b, s.alpha_at, left, right, s.beta_at, out, compute, 0, buffer));
    void *values;
    OK(cusparseSpMatGetValues(out, &values));
    expect_numbers(values, type, wanted.values, wanted.nnz);
    OK(cusparseDestroyDnMat(left));
    OK(cusparseDestroyDnMat(right));
    OK(cusparseDestroySpMat(out));
    end_case();
}

static Matrix pattern_of(Matrix matrix) {
    for (int i = 0; i < MOST_ENTRIES; i++) matrix.at[i / MOST][i % MOST] = matrix.at[i / MOST][i % MOST] != 0;
    return matrix;
}

static void spgemm(cudaDataType type, Storage storage, cusparseSpGEMMAlg_t algorithm, double density) {
    SCENE("SpGEMM, type %d, index %d, algorithm %d, density %g", type, storage.index, algorithm, density);
    enum { ROWS = 17, COLUMNS = 21 };
    Matrix a = random_matrix(ROWS, 12, type, 0.25), b = random_matrix(12, COLUMNS, type, density);
    Matrix in_a = pattern_of(a), in_b = pattern_of(b), terms = product(1, &in_a, &in_b, 0, NULL), full = product(0.5, &a, &b, 0, NULL);
    Entries wanted = entries_in(&terms, &full, storage.base);
    void *alpha = SCALAR(type, 0.5), *beta = SCALAR(type, 0), *second = (char *)buffer + BUFFER_BYTES / 2;
    cusparseSpMatDescr_t left = sparse_matrix(&a, type, storage), right = sparse_matrix(&b, type, storage);
    cusparseSpMatDescr_t out = describe(ROWS, COLUMNS, 0, NULL, NULL, NULL, type, storage);
    cusparseSpGEMMDescr_t plan;
    OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
    OK(cusparseSpGEMM_createDescr(&plan));
#define OPERANDS handle, NO_TRANSPOSE, NO_TRANSPOSE, alpha, left, right, beta, out, type, algorithm, plan
    OK(cusparseSpGEMM_workEstimation(OPERANDS, &needed, NULL));
    OK(cusparseSpGEMM_workEstimation(OPERANDS, &needed, buffer));
    if (algorithm == CUSPARSE_SPGEMM_DEFAULT) {
        OK(cusparseSpGEMM_compute(OPERANDS, &needed, NULL));
    } else {
        int64_t counted, term_count = 0;
        size_t estimation_bytes;
        for (int i = 0; i < ROWS * COLUMNS; i++) term_count += creal(terms.at[i / COLUMNS][i % COLUMNS]);
        OK(cusparseSpGEMM_getNumProducts(plan, &counted));
        EQUAL(counted, term_count);
        OK(cusparseSpGEMM_estimateMemory(OPERANDS, 0.5, &estimation_bytes, NULL, NULL));
        TRUE(estimation_bytes <= BUFFER_BYTES / 2);
        OK(cusparseSpGEMM_estimateMemory(OPERANDS, 0.5, &estimation_bytes, second, &needed));
    }
    TRUE(needed <= BUFFER_BYTES / 2);
    OK(cusparseSpGEMM_compute(OPERANDS, &needed, second));
    int64_t rows, columns, nnz;
    OK(cusparseSpMatGetSize(out, &rows, &columns, &nnz));
    EQUAL(nnz, wanted.nnz);
    static const Number zeros[MOST_ENTRIES];
    void *offsets = keep(zeros, sizeof zeros), *indices = keep(zeros, sizeof zeros), *values = keep(zeros, sizeof zeros);
    OK(cusparseCsrSetPointers(out, offsets, indices, values));
    OK(cusparseSpGEMM_copy(OPERANDS));
    expect_indices(offsets, storage.index, wanted.offsets, ROWS + 1);
    expect_indices(indices, storage.index, wanted.columns, wanted.nnz);
    expect_numbers(values, type, wanted.values, wanted.nnz);
    OK(cusparseSpGEMM_destroyDescr(plan));
    OK(cusparseDestroySpMat(left));
    OK(cusparseDestroySpMat(right));
    OK(cusparseDestroySpMat(out));
    end_case();
}

/* The matrix has entries on both sides of its diagonal, of which a solve must ignore one. No columns means a vector. */
static void solve(cudaDataType type, Storage storage, int operation, int variant, int columns) {
    SCENE("solve, type %d, format %d, index %d, operation %d, variant %d, %d columns", type, storage.format, storage.index,
          operation, variant, columns);
    enum { N = 21 };
    cusparseFillMode_t fill = variant % 2;
    cusparseDiagType_t diagonal = variant / 2 % 2;
    Scalars s;
    choose(&s, type);
    Matrix a = random_matrix(N, N, type, 0.15), triangle = {N, N};
    for (int i = 0; i < N; i++) {
        a.at[i][i] = 3 + sample(type);
        for (int j = 0; j < N; j++) triangle.at[i][j] = (fill == CUSPARSE_FILL_MODE_LOWER ? j <= i : j >= i) ? a.at[i][j] : 0;
        if (diagonal == CUSPARSE_DIAG_TYPE_UNIT) triangle.at[i][i] = 1;
    }
    triangle = apply(operation, triangle);
    Matrix x = random_matrix(N, columns ? columns : 1, type, 1), b = product(1 / s.alpha, &triangle, &x, 0, NULL);
    Matrix blank = filled(N, x.columns, NAN);
    cusparseSpMatDescr_t matrix = sparse_matrix(&a, type, storage);
    OK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    OK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    bool in_place = variant % 3 == 0;
    if (columns) {
        int op_b = in_place ? 0 : variant / 4 % 2;
        b = apply(op_b, b);
        cusparseDnMatDescr_t in = dense_matrix(&b, 1, type, 1 + variant / 8 % 2);
        cusparseDnMatDescr_t out = in_place ? in : dense_matrix(&blank, 1, type, 1 + variant / 16 % 2);
        cusparseSpSMDescr_t plan;
        OK(cusparseSpSM_createDescr(&plan));
        OK(cusparseSpSM_bufferSize(handle, operation, op_b, s.alpha_at, matrix, in, out, type, 0, plan, &needed));
        OK(cusparseSpSM_analysis(handle, operation, op_b, s.alpha_at, matrix, in, out, type, 0, plan, buffer));
        OK(cusparseSpSM_solve(handle, operation, op_b, s.alpha_at, matrix, in, out, type, 0, plan));
        expect_dense(out, &x, 1);
        if (!in_place) OK(cusparseDestroyDnMat(in));
        OK(cusparseSpSM_destroyDescr(plan));
    } else {
        cusparseDnVecDescr_t in = dense_vector(&b, type), out = in_place ? in : dense_vector(&blank, type);
        cusparseSpSVDescr_t plan;
        OK(cusparseSpSV_createDescr(&plan));
        OK(cusparseSpSV_bufferSize(handle, operation, s.alpha_at, matrix, in, out, type, 0, plan, &needed));
        OK(cusparseSpSV_analysis(handle, operation, s.alpha_at, matrix, in, out, type, 0, plan, buffer));
        for (int i = in_place; i < 2; i++) OK(cusparseSpSV_solve(handle, operation, s.alpha_at, matrix, in, out, type, 0, plan));
        expect_vector(out, &x);
        if (!in_place) OK(cusparseDestroyDnVec(in));
        OK(cusparseSpSV_destroyDescr(plan));
    }
    OK(cusparseDestroySpMat(matrix));
    end_case();
}

/* A solve after all values have been doubled, and another after the diagonal has then been replaced. */
static void updated_solve(Storage storage, bool of_matrix) {
    SCENE("updated solve, format %d", storage.format);
    enum { N = 15 };
    cudaDataType type = CUDA_R_64F;
    Matrix a = random_matrix(N, N, type, 0.3), x = random_matrix(N, 1, type, 1), blank = filled(N, 1, NAN);
    for (int i = 0; i < N; i++) {
        for (int j = i; j < N; j++) a.at[i][j] = j == i ? 4 : 0;
    }
    cusparseSpMatDescr_t matrix = sparse_matrix(&a, type, storage);
    cusparseDnVecDescr_t in = dense_vector(&blank, type), out = dense_vector(&blank, type);
    void *right_side, *solution, *one = SCALAR(type, 1);
    OK(cusparseDnVecGetValues(in, &right_side));
    OK(cusparseDnVecGetValues(out, &solution));
    cusparseDnMatDescr_t in_matrix, out_matrix;
    OK(cusparseCreateDnMat(&in_matrix, N, 1, N, right_side, type, CUSPARSE_ORDER_COL));
    OK(cusparseCreateDnMat(&out_matrix, N, 1, N, solution, type, CUSPARSE_ORDER_COL));
    cusparseSpSVDescr_t vector_plan;
    cusparseSpSMDescr_t matrix_plan;
    OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
    OK(cusparseSpSV_createDescr(&vector_plan));
    OK(cusparseSpSM_createDescr(&matrix_plan));
#define SYSTEM(step, ...)                                                                                               \
    (of_matrix ? cusparseSpSM_##step(handle, 0, 0, one, matrix, in_matrix, out_matrix, type, 0, matrix_plan, ##__VA_ARGS__) \
               : cusparseSpSV_##step(handle, 0, one, matrix, in, out, type, 0, vector_plan, ##__VA_ARGS__))
    OK(SYSTEM(bufferSize, &needed));
    OK(SYSTEM(analysis, buffer));
    for (int i = 0; i < N * N; i++) a.at[i / N][i % N] *= 2;
    for (int is_diagonal = 0; is_diagonal < 2; is_diagonal++) {
        Number diagonal[N];
        for (int i = 0; i < N && is_diagonal; i++) diagonal[i] = a.at[i][i] = 5 + i;
        void *values = is_diagonal ? keep_numbers(diagonal, type, N) : arrays_of(&a, type, storage).values;
        OK(of_matrix ? cusparseSpSM_updateMatrix(handle, matrix_plan, values, is_diagonal)
                     : cusparseSpSV_updateMatrix(handle, vector_plan, values, is_diagonal));
        Matrix b = product(1, &a, &x, 0, NULL);
        void *stored = keep_numbers(pack(&b, 1, CUSPARSE_ORDER_COL, 0).values, type, N);
        OK(cuMemcpyDtoD((CUdeviceptr)right_side, (CUdeviceptr)stored, N * bytes_of(type)));
        OK(SYSTEM(solve));
        expect_numbers(solution, type, pack(&x, 1, CUSPARSE_ORDER_COL, 0).values, N);
    }
    OK(cusparseSpSV_destroyDescr(vector_plan) | cusparseSpSM_destroyDescr(matrix_plan));
    OK(cusparseDestroyDnMat(in_matrix) | cusparseDestroyDnMat(out_matrix));
    OK(cusparseDestroyDnVec(in) | cusparseDestroyDnVec(out) | cusparseDestroySpMat(matrix));
    end_case();
}

/* Each type takes `each` of the storages in turn, since every combination is a kernel to compile. */
int main(int count, char **arguments) {
    int each = count > 1 ? atoi(arguments[1]) : COUNT(storages), turn = 0;
    start_sparse();
    for (int t = 0; t < COUNT(all_types); t++) {
        cudaDataType type = all_types[t];
        for (int i = 0; i < each; i++) {
            Storage storage = storages[(t * each + i) * 3 % COUNT(storages)];
            for (int operation = 0; operation < operations(type); operation++, turn++) {
                spmv(type, turn % 2 ? type : compute_type(type), storage, operation, 0.3);
                spmm(type, storage, operation, turn / 3 % operations(type), turn % 4, turn % 5 ? 7 : 35, 1);
                if (t >= COUNT(full_types) || storage.format == CUSPARSE_FORMAT_CSC) continue;
                solve(type, storage, operation, turn, 0);
                solve(type, storage, operation, turn * 5 + 1, 3);
            }
        }
        for (int i = 0; i < 4 && type != CUDA_R_16BF; i++) sddmm(type, storages[t % 2], i % 2, i / 2, (t + i) % 4);
        if (t < COUNT(full_types)) spgemm(type, storages[t / 2], t % 2 ? CUSPARSE_SPGEMM_DEFAULT : CUSPARSE_SPGEMM_ALG3, 0.25);
    }
    spmv(CUDA_R_32F, CUDA_R_32F, storages[0], NO_TRANSPOSE, 0);
    spmv(CUDA_R_32F, CUDA_R_32F, storages[2], NO_TRANSPOSE, 0.95);
    spgemm(CUDA_R_32F, storages[0], CUSPARSE_SPGEMM_DEFAULT, 0);
    updated_solve(storages[0], false);
    updated_solve(storages[3], true);
    spmm(CUDA_R_32F, storages[0], NO_TRANSPOSE, NO_TRANSPOSE, 3, 7, 2);
    batch_of_sparse(storages[0]);
    batch_of_sparse(storages[4]);
    OK(cusparseDestroy(handle));
    return finish();
}
