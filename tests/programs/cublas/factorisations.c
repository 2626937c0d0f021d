/* Batched LU, inverse, QR and least squares. */
#include "call.h"

enum { N = 7, RIGHT_SIDES = 3, BATCH = 3 };

/* Arrays of pointers run backwards through their batch, and pivots and infos follow them. */
static Matrix listed(Matrix batch, int index) { return member(batch, BATCH - 1 - index); }

/* Each column has one heavy element, so that no rounding decides a pivot. */
static Matrix new_regular(cudaDataType type, int rows, bool shuffled) {
    Matrix a = new_matrix(type, (Matrix){rows, N, .batch = BATCH});
    for (int index = 0; index < BATCH; index++) {
        for (int j = 0; j < N; j++) *slot(member(a, index), shuffled ? (3 * j + index + 1) % N : j, j) += 12;
    }
    return a;
}

static Argument address(const Array *array) { return word(array ? address_of(array) : 0); }

/* Returns the number of the first column without a pivot, or 0. */
static int factorise(Matrix a, Number *pivots) {
    int singular = 0;
    for (int k = 0; k < N; k++) {
        int pivot = k;
        for (int i = k; i < N && pivots; i++) pivot = cabs(at(a, i, k)) > cabs(at(a, pivot, k)) ? i : pivot;
        if (pivots) pivots[k] = pivot + 1;
        for (int j = 0; j < N; j++) {
            Number kept = at(a, k, j);
            *slot(a, k, j) = at(a, pivot, j);
            *slot(a, pivot, j) = kept;
        }
        if (at(a, k, k) == 0 && !singular) singular = k + 1;
        for (int i = k + 1; i < N && at(a, k, k) != 0; i++) {
            *slot(a, i, k) /= at(a, k, k);
            for (int j = k + 1; j < N; j++) *slot(a, i, j) -= at(a, i, k) * at(a, k, j);
        }
    }
    return singular;
}

static void make_singular(Matrix a) {
    for (int i = 0; i < N; i++) *slot(a, i, N - 1) = 0;
}

static void invert(Matrix a, Matrix inverse) {
    for (int j = 0; j < N; j++) {
        for (int i = 0; i < N; i++) *slot(inverse, i, j) = i == j;
    }
    solve(a, inverse);
}

static void getrf(cudaDataType type, bool pivoting) {
    Matrix a = new_regular(type, N, pivoting);
    make_singular(listed(a, 1));
    Array *pivots = pivoting ? new_array(CUDA_R_32I, N * BATCH) : NULL, *info = new_array(CUDA_R_32I, BATCH);
    CALL_BATCH(POINTERS, named(type, "getrfBatched"), size(N), operand(a), address(pivots), address(info),
               members(BATCH));
    for (int i = 0; i < BATCH; i++) info->model[i] = factorise(listed(a, i), pivots ? pivots->model + i * N : NULL);
    verify();
}

static void getrs(cudaDataType type, bool pivoting, cublasOperation_t op) {
    Matrix a = new_regular(type, N, pivoting), b = new_matrix(type, (Matrix){N, RIGHT_SIDES, .batch = BATCH}),
        originals[BATCH];
    Array *pivots = pivoting ? new_array(CUDA_R_32I, N * BATCH) : NULL, *info = new_scalar(CUDA_R_32I, 9, true);
    for (int i = 0; i < BATCH; i++) {
        originals[i] = snapshot(listed(a, i));
        factorise(listed(a, i), pivots ? pivots->model + i * N : NULL);
    }
    CALL_BATCH(POINTERS, named(type, "getrsBatched"), operation(op), size(N), size(RIGHT_SIDES), operand(a),
               address(pivots), operand(b), address(info), members(BATCH));
    for (int i = 0; i < BATCH; i++) solve(applied(op, originals[i]), listed(b, i));
    info->model[0] = 0;
    verify();
}

static void inverse(cudaDataType type, bool pivoting, bool factorised) {
    Matrix a = new_regular(type, N, pivoting), c = new_matrix(type, (Matrix){N, N, .ld = N + 1, .batch = BATCH}),
        originals[BATCH];
    make_singular(listed(a, 1));
    Array *pivots = pivoting ? new_array(CUDA_R_32I, N * BATCH) : NULL, *info = new_array(CUDA_R_32I, BATCH);
    for (int i = 0; i < BATCH; i++) {
        originals[i] = snapshot(listed(a, i));
        if (factorised) factorise(listed(a, i), pivots ? pivots->model + i * N : NULL);
    }
    if (factorised) {
        CALL_BATCH(POINTERS, named(type, "getriBatched"), size(N), operand(a), address(pivots), operand(c),
                   address(info), members(BATCH));
    } else {
        CALL_BATCH(POINTERS, named(type, "matinvBatched"), size(N), operand(a), operand(c), address(info),
                   members(BATCH));
    }
    for (int i = 0; i < BATCH; i++) {
        info->model[i] = i == 1 ? N : 0;
        i == 1 ? leave_unspecified(listed(c, i), 0) : invert(originals[i], listed(c, i));
    }
    verify();
}

/* Householder's method, with LAPACK's conventions. */
static void reflect(Matrix a, Matrix tau) {
    for (int k = 0; k < a.columns; k++) {
        double squares = 0;
        for (int i = k; i < a.rows; i++) squares += pow(cabs(at(a, i, k)), 2);
        Number head = at(a, k, k);
        double beta = -copysign(sqrt(squares), creal(head));
        *slot(tau, k, 0) = (beta - head) / beta;
        for (int i = k + 1; i < a.rows; i++) *slot(a, i, k) /= head - beta;
        *slot(a, k, k) = 1;
        for (int j = k + 1; j < a.columns; j++) {
            Number sum = 0;
            for (int i = k; i < a.rows; i++) sum += conj(at(a, i, k)) * at(a, i, j);
            for (int i = k; i < a.rows; i++) *slot(a, i, j) -= conj(at(tau, k, 0)) * at(a, i, k) * sum;
        }
        *slot(a, k, k) = beta;
    }
}

static void geqrf(cudaDataType type) {
    Matrix a = new_regular(type, N + 4, false), tau = new_matrix(type, (Matrix){N, 1, VECTOR, .ld = 1, .batch = BATCH});
    Array *info = new_scalar(CUDA_R_32I, 9, true);
    CALL_BATCH(POINTERS, named(type, "geqrfBatched"), size(a.rows), size(N), operand(a), word(pointers_to(tau)),
               address(info), members(BATCH));
    for (int i = 0; i < BATCH; i++) reflect(member(a, i), member(tau, i));
    info->model[0] = 0;
    verify();
}

static void gels(cudaDataType type, bool with_infos) {
    Matrix a = new_regular(type, N + 4, true), c = new_matrix(type, (Matrix){a.rows, RIGHT_SIDES, .batch = BATCH});
    Array *info = new_scalar(CUDA_R_32I, 9, true), *infos = with_infos ? new_array(CUDA_R_32I, BATCH) : NULL;
    CALL_BATCH(POINTERS, named(type, "gelsBatched"), word(CUBLAS_OP_N), size(a.rows), size(N), size(RIGHT_SIDES),
               operand(a), operand(c), address(info), address(infos), members(BATCH));
    for (int i = 0; i < BATCH; i++) {
        Matrix adjoint = applied(CUBLAS_OP_C, member(a, i)), normal = snapshot(member(a, i)), solution = member(c, i);
        normal.rows = solution.rows = N;
        multiply(1, adjoint, member(a, i), 0, normal);
        multiply(1, adjoint, member(c, i), 0, solution);
        solve(normal, solution);
        leave_unspecified(member(a, i), 0);
        leave_unspecified(member(c, i), N);
        if (infos) infos->model[i] = 0;
    }
    info->model[0] = 0;
    verify();
}

/* Some of these routines also give the position of a bad argument, as LAPACK does. */
static void refusals(void) {
    int64_t any = address_of(new_array(CUDA_R_64I, 64));
    int info = 0;
    upload();
    describe("refusals");
    EXPECT(API(cublasSgetrsBatched, P(handle), 0, -1, 1, any, 4, any, any, 4, P(&info), 1),
           CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(info, -2);
    EXPECT(API(cublasSgetrsBatched, P(handle), 0, 4, 1, any, 4, any, any, 3, P(&info), 1), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(info, -8);
    EXPECT(API(cublasSgeqrfBatched, P(handle), 4, 4, any, 3, any, P(&info), 1), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(info, -4);
    EXPECT(API(cublasSgelsBatched, P(handle), 0, 4, 4, -1, any, 4, any, 4, P(&info), any, 1),
           CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(info, -2);
    EXPECT(API(cublasSgelsBatched, P(handle), 0, 3, 4, 1, any, 4, any, 4, P(&info), any, 1),
           CUBLAS_STATUS_NOT_SUPPORTED);
    EXPECT(API(cublasSgelsBatched, P(handle), CUBLAS_OP_T, 4, 4, 1, any, 4, any, 4, P(&info), any, 1),
           CUBLAS_STATUS_NOT_SUPPORTED);
    EXPECT(API(cublasSmatinvBatched, P(handle), 33, any, 33, any, 33, any, 1), CUBLAS_STATUS_INVALID_VALUE);
    verify();
}

void test_factorisations(void) {
    for (int p = 0; p < COUNT(PRECISIONS); p++) {
        cudaDataType type = PRECISIONS[p];
        for (int pivoting = 0; pivoting < 2; pivoting++) {
            getrf(type, pivoting);
            for (int i = 0; i < COUNT(OPERATIONS); i++) getrs(type, pivoting, OPERATIONS[i]);
            inverse(type, pivoting, true);
            gels(type, pivoting);
        }
        inverse(type, true, false);
        geqrf(type);
    }
    refusals();
}
