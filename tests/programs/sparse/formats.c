/* cuSPARSE's conversions, sorts, sums, sparse vectors and incomplete factorisations against dense arithmetic. */
#include "matrices.h"

#define I32 CUSPARSE_INDEX_32I

static Storage csr(int base) {
    return (Storage){CUSPARSE_FORMAT_CSR, I32, base};
}

static void *blank(void) {
    static Number junk[MOST_ENTRIES];
    return keep(memset(junk, 0x55, sizeof junk), sizeof junk);
}

static void expect_csr(void *offsets, void *columns, void *values, cudaDataType type, const Entries *wanted, int rows) {
    expect_indices(offsets, I32, wanted->offsets, rows + 1);
    expect_indices(columns, I32, wanted->columns, wanted->nnz);
    expect_numbers(values, type, wanted->values, wanted->nnz);
}

static void dense_conversions(cudaDataType type, Storage storage, cusparseOrder_t order) {
    SCENE("dense conversions, type %d, format %d, index %d, order %d", type, storage.format, storage.index, order);
    bool coo = storage.format == CUSPARSE_FORMAT_COO;
    Matrix a = random_matrix(37, 14, type, 0.3), junk = filled(37, 14, NAN);
    Arrays wanted = arrays_of(&a, type, storage);
    void *major = blank(), *minor = blank(), *values = blank();
    cusparseDnMatDescr_t from = dense_matrix(&a, 1, type, order), back = dense_matrix(&junk, 1, type, order);
    cusparseSpMatDescr_t sparse = describe(37, 14, 0, coo ? NULL : major, NULL, NULL, type, storage);
    int64_t rows, columns, nnz;
    OK(cusparseDenseToSparse_bufferSize(handle, from, sparse, 0, &needed));
    OK(cusparseDenseToSparse_analysis(handle, from, sparse, 0, buffer));
    OK(cusparseSpMatGetSize(sparse, &rows, &columns, &nnz));
    EQUAL(nnz, wanted.host.nnz);
    OK((coo ? cusparseCooSetPointers : storage.format == CUSPARSE_FORMAT_CSR ? cusparseCsrSetPointers : cusparseCscSetPointers)(
        sparse, major, minor, values));
    OK(cusparseDenseToSparse_convert(handle, from, sparse, 0, buffer));
    expect_indices(major, storage.index, coo ? wanted.host.rows : wanted.host.offsets, wanted.major_count);
    expect_indices(minor, storage.index, wanted.host.columns, wanted.host.nnz);
    expect_numbers(values, type, wanted.host.values, wanted.host.nnz);
    OK(cusparseSparseToDense_bufferSize(handle, sparse, back, 0, &needed));
    OK(cusparseSparseToDense(handle, sparse, back, 0, buffer));
    expect_dense(back, &a, 1);
    OK(cusparseDestroyDnMat(from));
    OK(cusparseDestroySpMat(sparse));
    end_case();
}

static void index_conversions(cudaDataType type, int base, double density) {
    SCENE("index conversions, type %d, base %d, density %g", type, base, density);
    enum { ROWS = 35, COLUMNS = 9 };
    Matrix a = random_matrix(ROWS, COLUMNS, type, density), flipped = apply(CUSPARSE_OPERATION_TRANSPOSE, a);
    memset(a.at[ROWS - 1], 0, sizeof a.at[0]);
    for (int i = 0; i < COLUMNS; i++) flipped.at[i][ROWS - 1] = 0;
    Arrays in = arrays_of(&a, type, csr(base));
    Entries wanted = entries_in(&flipped, &flipped, base);
    int nnz = wanted.nnz;
    void *rows = blank(), *offsets = blank(), *values = blank();
    OK(cusparseXcsr2coo(handle, in.major, nnz, ROWS, rows, base));
    expect_indices(rows, I32, in.host.rows, nnz);
    OK(cusparseXcoo2csr(handle, rows, nnz, ROWS, offsets, base));
    expect_indices(offsets, I32, in.host.offsets, ROWS + 1);
#define TRANSPOSITION handle, ROWS, COLUMNS, nnz, in.values, in.major, in.minor, values, offsets, rows, type
    OK(cusparseCsr2cscEx2_bufferSize(TRANSPOSITION, CUSPARSE_ACTION_NUMERIC, base, CUSPARSE_CSR2CSC_ALG1, &needed));
    OK(cusparseCsr2cscEx2(TRANSPOSITION, CUSPARSE_ACTION_NUMERIC, base, CUSPARSE_CSR2CSC_ALG1, buffer));
    expect_csr(offsets, rows, values, type, &wanted, COLUMNS);
    end_case();
}

/* Indices are spread out, so that a sort has more than one digit to go through. */
static void sorts(int which, int spread) {
    SCENE("sort %d, spread %d", which, spread);
    enum { COO_BY_ROW, COO_BY_COLUMN, CSR, CSC, ROWS = 23, COLUMNS = 31 };
    Matrix a = random_matrix(ROWS, COLUMNS, CUDA_R_32F, 0.4);
    Entries sorted = entries_in(&a, &a, 0);
    int nnz = sorted.nnz, m = which < CSR ? ROWS * spread : ROWS, n = COLUMNS * spread;
    for (int i = 0; i < nnz; i++) sorted.rows[i] *= spread, sorted.columns[i] *= spread;
    Entries mixed = sorted;
    for (int i = 0; i < ROWS; i++) shuffle(&mixed, which < CSR ? 0 : sorted.offsets[i], sorted.offsets[i + 1]);
    int *major = which < CSR ? keep_indices(mixed.rows, I32, nnz) : keep_indices(mixed.offsets, I32, ROWS + 1);
    int *minor = keep_indices(mixed.columns, I32, nnz), *order = blank();
    cusparseMatDescr_t general = general_matrix(0);
    OK(cusparseCreateIdentityPermutation(handle, nnz, order));
    OK(which < CSR    ? cusparseXcoosort_bufferSizeExt(handle, m, n, nnz, major, minor, &needed)
       : which == CSR ? cusparseXcsrsort_bufferSizeExt(handle, m, n, nnz, major, minor, &needed)
                      : cusparseXcscsort_bufferSizeExt(handle, n, m, nnz, major, minor, &needed));
    OK(which == COO_BY_ROW      ? cusparseXcoosortByRow(handle, m, n, nnz, major, minor, order, buffer)
       : which == COO_BY_COLUMN ? cusparseXcoosortByColumn(handle, n, m, nnz, minor, major, order, buffer)
       : which == CSR           ? cusparseXcsrsort(handle, m, n, nnz, general, major, minor, order, buffer)
                                : cusparseXcscsort(handle, n, m, nnz, general, major, minor, order, buffer));
    if (which < CSR) expect_indices(major, I32, sorted.rows, nnz);
    expect_indices(minor, I32, sorted.columns, nnz);
    int sources[MOST_ENTRIES];
    for (int i = 0; i < nnz * nnz; i++) {
        if (mixed.rows[i % nnz] == sorted.rows[i / nnz] && mixed.columns[i % nnz] == sorted.columns[i / nnz]) sources[i / nnz] = i % nnz;
    }
    expect_indices(order, I32, sources, nnz);
    OK(cusparseDestroyMatDescr(general));
    end_case();
}

static void sparse_vectors(cudaDataType type, cusparseIndexType_t index, int base) {
    SCENE("sparse vectors, type %d", type);
    enum { SIZE = 39 };
    Matrix row = random_matrix(1, SIZE, type, 0.9), x = apply(CUSPARSE_OPERATION_TRANSPOSE, row), y = random_matrix(SIZE, 1, type, 1);
    Arrays in = arrays_of(&row, type, (Storage){CUSPARSE_FORMAT_CSR, index, base, true});
    cusparseSpVecDescr_t sparse;
    OK(cusparseCreateSpVec(&sparse, SIZE, in.host.nnz, in.minor, in.values, index, base, type));

    cusparseDnVecDescr_t dense = dense_vector(&y, type);
    int operation = is_complex(type) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : NO_TRANSPOSE;
    Matrix left = apply(CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, x);
    Number wanted = product(1, &left, &y, 0, NULL).at[0][0], dot;
    void *device_dot = blank();
    OK(cusparseSpVV_bufferSize(handle, operation, sparse, dense, &dot, type, &needed));
    OK(cusparseSpVV(handle, operation, sparse, dense, &dot, type, buffer));
    OK(cuCtxSynchronize());
    TRUE(cabs(get(&dot, type, 0) - wanted) < 1e-5);
    OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
    OK(cusparseSpVV(handle, operation, sparse, dense, device_dot, type, buffer));
    expect_numbers(device_dot, type, &wanted, 1);
    OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));

    Matrix one = filled(1, 1, 1), sum = product(2, &x, &one, -0.5, &y);
    OK(cusparseAxpby(handle, SCALAR(type, 2), sparse, SCALAR(type, -0.5), dense));
    expect_vector(dense, &sum);

    Matrix scattered = y;
    for (int i = 0; i < SIZE; i++) scattered.at[i][0] = x.at[i][0] != 0 ? x.at[i][0] : y.at[i][0];
    dense = dense_vector(&y, type);
    OK(cusparseScatter(handle, sparse, dense));
    expect_vector(dense, &scattered);

    for (int i = 0; i < in.host.nnz; i++) in.host.values[i] = y.at[in.host.columns[i] - base][0];
    dense = dense_vector(&y, type);
    OK(cusparseGather(handle, dense, sparse));
    expect_numbers(in.values, type, in.host.values, in.host.nnz);
    OK(cusparseDestroyDnVec(dense));
    OK(cusparseDestroySpVec(sparse));
    end_case();
}

static void sum(cudaDataType type, int base) {
    SCENE("csrgeam2, type %d", type);
    enum { ROWS = 33, COLUMNS = 11 };
    Matrix a = random_matrix(ROWS, COLUMNS, type, 0.3), b = random_matrix(ROWS, COLUMNS, type, 0.3), either = a, total = a;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        Number left = a.at[i / COLUMNS][i % COLUMNS], right = b.at[i / COLUMNS][i % COLUMNS];
        either.at[i / COLUMNS][i % COLUMNS] = left != 0 || right != 0;
        total.at[i / COLUMNS][i % COLUMNS] = 2 * left - 0.5 * right;
    }
    Arrays left = arrays_of(&a, type, csr(base)), right = arrays_of(&b, type, csr(base));
    Entries wanted = entries_in(&either, &total, base);
    cusparseMatDescr_t general = general_matrix(base);
    void *offsets = blank(), *columns = blank(), *values = blank(), *alpha = SCALAR(type, 2), *beta = SCALAR(type, -0.5);
    int nnz = -1;
#define SUM handle, ROWS, COLUMNS, alpha, general, left.host.nnz, left.values, left.major, left.minor, beta, general, \
            right.host.nnz, right.values, right.major, right.minor, general, values, offsets, columns
    OK(TYPED(type, csrgeam2_bufferSizeExt, SUM, &needed));
    OK(cusparseXcsrgeam2Nnz(handle, ROWS, COLUMNS, general, left.host.nnz, left.major, left.minor, general, right.host.nnz,
                            right.major, right.minor, general, offsets, &nnz, buffer));
    EQUAL(nnz, wanted.nnz);
    OK(TYPED(type, csrgeam2, SUM, buffer));
    expect_csr(offsets, columns, values, type, &wanted, ROWS);
    OK(cusparseDestroyMatDescr(general));
    end_case();
}

/* The forms that take a tolerance by value. */
#define WITH_TOLERANCE(type, name, tol, ...)                                        \
    ((type) == CUDA_R_32F   ? cusparseS##name(__VA_ARGS__, tol)                     \
     : (type) == CUDA_R_64F ? cusparseD##name(__VA_ARGS__, tol)                     \
     : (type) == CUDA_C_32F ? cusparseC##name(__VA_ARGS__, make_cuComplex(tol, 0))  \
                            : cusparseZ##name(__VA_ARGS__, make_cuDoubleComplex(tol, 0)))

static void counts_and_compression(cudaDataType type, int base) {
    SCENE("nnz and compression, type %d", type);
    enum { ROWS = 13, COLUMNS = 34 };
    const double tol = 0.45;
    Matrix a = random_matrix(ROWS, COLUMNS, type, 0.5), large = a;
    int per_line[2][MOST] = {0}, large_per_row[MOST] = {0}, total = -1;
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            /* Its compression of real numbers drops the negative ones. */
            if (on_nvidia() && !cimag(a.at[i][j])) a.at[i][j] = cabs(a.at[i][j]);
            per_line[CUSPARSE_DIRECTION_ROW][i] += a.at[i][j] != 0;
            per_line[CUSPARSE_DIRECTION_COLUMN][j] += a.at[i][j] != 0;
            large_per_row[i] += large.at[i][j] = cabs(a.at[i][j]) > tol;
        }
    }
    Arrays in = arrays_of(&a, type, csr(base));
    Packed packed = pack(&a, 1, CUSPARSE_ORDER_COL, 2);
    void *dense = keep_numbers(packed.values, type, packed.count), *counts = blank();
    cusparseMatDescr_t general = general_matrix(base);
    for (int direction = 0; direction < 2; direction++) {
        OK(TYPED(type, nnz, handle, direction, ROWS, COLUMNS, general, dense, packed.ld, counts, &total));
        EQUAL(total, in.host.nnz);
        expect_indices(counts, I32, per_line[direction], direction == CUSPARSE_DIRECTION_ROW ? ROWS : COLUMNS);
    }
    Entries wanted = entries_in(&large, &a, base);
    void *offsets = blank(), *columns = blank(), *values = blank();
    OK(WITH_TOLERANCE(type, nnz_compress, tol, handle, ROWS, general, in.values, in.major, counts, &total));
    EQUAL(total, wanted.nnz);
    expect_indices(counts, I32, large_per_row, ROWS);
    OK(WITH_TOLERANCE(type, csr2csr_compress, tol, handle, ROWS, COLUMNS, general, in.values, in.minor, in.major,
                      in.host.nnz, counts, values, columns, offsets));
    expect_csr(offsets, columns, values, type, &wanted, ROWS);
    OK(cusparseDestroyMatDescr(general));
    end_case();
}

enum { ORDER = 19, FLAWED_ROW = 1 };
typedef enum { SOUND, MISSING_DIAGONAL, ZERO_DIAGONAL, BOOSTED } Flaw;

/* Hermitian and diagonally dominant. Its flawed row has nothing but the diagonal. */
static Matrix definite_matrix(cudaDataType type) {
    Matrix a = random_matrix(ORDER, ORDER, type, 0.3);
    for (int i = 0; i < ORDER; i++) {
        a.at[i][FLAWED_ROW] = 0;
        for (int j = 0; j < i; j++) a.at[j][i] = conj(a.at[i][j]);
        a.at[i][i] = 16 + creal(sample(type));
    }
    return a;
}

static Matrix incomplete_lu(const Matrix *pattern, Matrix a) {
    for (int i = 0; i < ORDER; i++) {
        for (int k = 0; k < i; k++) {
            if (pattern->at[i][k] == 0) continue;
            a.at[i][k] /= a.at[k][k];
            for (int j = k + 1; j < ORDER; j++) a.at[i][j] -= pattern->at[i][j] != 0 ? a.at[i][k] * a.at[k][j] : 0;
        }
    }
    return a;
}

static Matrix incomplete_cholesky(const Matrix *pattern, Matrix a) {
    for (int i = 0; i < ORDER; i++) {
        for (int j = 0; j <= i; j++) {
            if (pattern->at[i][j] == 0) continue;
            for (int k = 0; k < j; k++) a.at[i][j] -= a.at[i][k] * conj(a.at[j][k]);
            a.at[i][j] = j < i ? a.at[i][j] / a.at[j][j] : sqrt(creal(a.at[i][i]));
        }
    }
    return a;
}

static void factorisation(cudaDataType type, int base, bool cholesky, Flaw flaw) {
    SCENE("factorisation, type %d, base %d, Cholesky %d, flaw %d", type, base, cholesky, flaw);
    Matrix pattern = definite_matrix(type);
    if (flaw == BOOSTED) pattern.at[ORDER - 1][FLAWED_ROW] = 1;
    if (flaw == MISSING_DIAGONAL) pattern.at[FLAWED_ROW][FLAWED_ROW] = 0;
    Matrix a = pattern;
    if (flaw != SOUND) a.at[FLAWED_ROW][FLAWED_ROW] = 0;
    Entries in = entries_in(&pattern, &a, base);
    void *offsets = keep_indices(in.offsets, I32, ORDER + 1), *columns = keep_indices(in.columns, I32, in.nnz);
    void *values = keep_numbers(in.values, type, in.nnz);
    cusparseMatDescr_t general = general_matrix(base);
    csrilu02Info_t lu;
    csric02Info_t ic;
    int bytes, position;
    OK(cusparseCreateCsrilu02Info(&lu));
    OK(cusparseCreateCsric02Info(&ic));
    if (flaw == BOOSTED) OK(TYPED(type, csrilu02_numericBoost, handle, lu, 1, &(double){0.01}, SCALAR(type, 4)));
#define FACTOR handle, ORDER, in.nnz, general, values, offsets, columns
#define STEP(suffix, ...) \
    (cholesky ? TYPED(type, csric02##suffix, FACTOR, ic, __VA_ARGS__) : TYPED(type, csrilu02##suffix, FACTOR, lu, __VA_ARGS__))
#define ZERO_PIVOT() (cholesky ? cusparseXcsric02_zeroPivot(handle, ic, &position) : cusparseXcsrilu02_zeroPivot(handle, lu, &position))
    OK(STEP(_bufferSize, &bytes));
    needed = bytes;
    OK(STEP(_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));
    EQUAL(ZERO_PIVOT(), flaw == MISSING_DIAGONAL ? CUSPARSE_STATUS_ZERO_PIVOT : 0);
    EQUAL(position, flaw == MISSING_DIAGONAL ? FLAWED_ROW + base : -1);
    if (flaw != MISSING_DIAGONAL) {
        OK(STEP(, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer));
        EQUAL(ZERO_PIVOT(), flaw == ZERO_DIAGONAL ? CUSPARSE_STATUS_ZERO_PIVOT : 0);
        EQUAL(position, flaw == ZERO_DIAGONAL ? FLAWED_ROW + base : -1);
    }
    if (flaw == BOOSTED) a.at[FLAWED_ROW][FLAWED_ROW] = 4;
    if (flaw == SOUND || flaw == BOOSTED) {
        Matrix factors = cholesky ? incomplete_cholesky(&pattern, a) : incomplete_lu(&pattern, a);
        Entries wanted = entries_in(&pattern, &factors, base);
        expect_numbers(values, type, wanted.values, wanted.nnz);
    }
    OK(cusparseDestroyCsrilu02Info(lu));
    OK(cusparseDestroyCsric02Info(ic));
    OK(cusparseDestroyMatDescr(general));
    end_case();
}

int main(void) {
    start_sparse();
    for (int i = 0; i < COUNT(storages); i++) {
        /* NVIDIA's library leaves a CSC matrix unsorted if it comes from rows. */
        bool by_rows = i % 2 && storages[i].format != CUSPARSE_FORMAT_CSC;
        if (!storages[i].unsorted) dense_conversions(all_types[i % 5], storages[i], by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    }
    for (int which = 0; which < 4; which++) sorts(which, which % 2 ? 1 : 5003);
    index_conversions(CUDA_R_32F, 1, 0);
    for (int t = 0; t < COUNT(full_types); t++) {
        cudaDataType type = full_types[t];
        index_conversions(type, t % 2, 0.4);
        sparse_vectors(type, t % 2 ? I32 : CUSPARSE_INDEX_64I, t / 2);
        sum(type, t % 2);
        counts_and_compression(type, t % 2);
        factorisation(type, t % 2, false, BOOSTED);
        for (Flaw flaw = SOUND; flaw < BOOSTED; flaw++) {
            factorisation(type, t % 2, false, flaw);
            factorisation(type, t % 2, true, flaw);
        }
    }
    OK(cusparseDestroy(handle));
    return finish();
}
