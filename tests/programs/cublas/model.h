/* Operands that exist twice: in device memory, and as a model in double precision that plain code computes on.
 * A case makes operands, calls the library, applies the reference to the model, and has verify() compare all of both,
 * so padding and inputs are checked too. */
#ifndef MODEL_H
#define MODEL_H

#include <complex.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

typedef double complex Number;

typedef struct {
    cudaDataType type;
    int count;
    Number *model;
    bool *unspecified; /* Elements that the library may leave in any state. */
    size_t offset;
    bool on_host;
    bool single_precision; /* Of doubles that are only as exact as floats. */
} Array;

typedef enum { FULL, BAND, PACKED, VECTOR } Storage;
typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } Structure;

/* A view of an array. Members that a case leaves zero describe one general matrix. */
typedef struct {
    int rows, columns;
    Storage storage;
    Structure structure;
    cublasFillMode_t fill;
    cublasDiagType_t diagonal;
    int below, above; /* Of a band. */
    int ld;           /* For a vector, its increment. */
    int batch, stride;
    bool row_major;
    cublasOperation_t operation;
    Array *array;
    int origin;
} Matrix;

extern CUstream stream;

void start_model(void);
void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
int failures(void);
/* Names the current case in reports of failure. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define EXPECT(got, wanted) expect_equal((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#define OK(call) EXPECT(call, 0)
void expect_equal(long long got, long long wanted, const char *what, const char *file, int line);

int bytes_of(cudaDataType type);
bool is_complex(cudaDataType type);
cudaDataType real_of(cudaDataType type);
void encode(cudaDataType type, void *to, Number value);

/* An array of NaN. */
Array *new_array(cudaDataType type, int count);
Array *new_scalar(cudaDataType type, Number value, bool on_host);
/* Gives a shape an array, with random elements, padding of NaN, and a heavy diagonal if it is triangular. */
Matrix new_matrix(cudaDataType type, Matrix shape);
Matrix new_general(cudaDataType type, int rows, int columns);
Matrix new_vector(cudaDataType type, int length, int increment);
/* A device array of the addresses of a batch's matrices, which lie in memory in the reverse order. */
uint64_t pointers_to(Matrix batch);
uint64_t address_of(const Array *array);
/* Where the host has a copy of an array, which upload() fills. */
void *host_copy_of(const Array *array);

Matrix member(Matrix batch, int index);
Matrix applied(cublasOperation_t operation, Matrix matrix);
/* Where an element is stored, or NULL. */
Number *slot(Matrix matrix, int row, int column);
Number at(Matrix matrix, int row, int column);
void set_all(Matrix matrix, Number value);
void leave_unspecified(Matrix matrix, int first_row);

/* The stored part of c = alpha a b + beta c. As in BLAS, a factor of 0 keeps its operands from being read. */
void multiply(Number alpha, Matrix a, Matrix b, Number beta, Matrix c);
/* Solves a x = b in place, for any regular a. */
void solve(Matrix a, Matrix b);
void assign(Matrix to, Number factor, Matrix from);
/* A general matrix with the same elements, of which the library knows nothing. */
Matrix snapshot(Matrix matrix);

void upload(void);
/* Waits for the stream, compares memory with the model, and frees all operands. */
void verify(void);

#endif
