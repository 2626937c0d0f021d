/* rocBLAS, as far as Heddle calls it. A call that the real one would refuse ends the program. */
#ifndef HANDLE_H
#define HANDLE_H

#include "matrix.h"
#include "rocblas.binding.h"

/* Where the pointer mode says. The host cannot touch the GPU's memory, nor the GPU the host's, so a wrong mode shows. */
const void *scalars(const Handle *handle, Type type, const void *address, int count);
void *results(const Handle *handle, Type type, void *address, int count);
Number factor(const Handle *handle, Type type, const void *address);

rocblas_status done(const Handle *handle);

bool is_left(rocblas_side side);
/* Gives a square matrix a structure, of which one half is stored. */
Matrix half(Matrix square, Structure structure, rocblas_fill fill);
Matrix triangle(Matrix square, rocblas_fill fill, rocblas_operation operation, rocblas_diagonal diagonal);

/* How a batch's operands are passed: by pointers, or else with these strides. */
typedef struct {
    int count;
    bool by_pointers;
    int64_t a, b, c;
} Batch;

#define SINGLE ((Batch){1})

void check_batch(Batch batch);
/* c = alpha a b + beta c for each member, with factors of one type. */
rocblas_status product(Handle *handle, Type factors, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c,
                       Batch batch);

#endif
