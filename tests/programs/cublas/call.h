/* Calls of cuBLAS by symbol. One description of a call serves all the forms in which a routine is exported. */
#ifndef CALL_H
#define CALL_H

#include "model.h"

typedef enum { NARROW, WIDE, LEGACY, XT } Form;
typedef enum { SINGLE, POINTERS, STRIDED } Batching;

typedef struct {
    enum { END, SKIPPED, OPTION, SIZE, WORD, SCALAR, RESULT, OPERAND } kind;
    int64_t value;
    const char *letters; /* What the legacy API calls an option's values. */
    Array *scalar;
    Matrix matrix;
    bool typed; /* Its cudaDataType follows its address. */
} Argument;

typedef struct {
    int m, n, k, batch;
} Sizes;

extern const cudaDataType PRECISIONS[4];
extern const cublasOperation_t OPERATIONS[3];

extern cublasHandle_t handle;
extern void *xt_handle;
extern int major_version;
/* NVIDIA's library misses some bad arguments that its manual says it refuses, so those are not tried on it: a negative
 * number of members in a batch, and the ones that is_checked lists. Nor are the few cases where Heddle does more. */
extern bool on_nvidia;
extern Form form;
extern bool host_scalars;

void open_libraries(void);
void *symbol(const char *name);
bool has_symbol(const char *name);
void print_called_symbols(void);

int64_t call_words(const char *name, const int64_t words[24]);
/* Calls a function whose parameters are integers and pointers, and gives its status. */
#define API(name, ...) ((int)call_words(#name, (int64_t[24]){__VA_ARGS__}))
#define P(pointer) ((int64_t)(pointer))

/* Chooses the form of the calls that follow, and where their scalars are. */
void use(Form form, bool host_scalars);
/* Steps through a list, so that the cases of a routine differ without there being one for each combination. */
#define NEXT(...) ({ static int turn; const Number list[] = {__VA_ARGS__}; list[turn++ % COUNT(list)]; })
int next_increment(void);
Array *new_factor(cudaDataType type, Number value);
Array *next_alpha(cudaDataType type);
/* When beta is 0, the matrix that it scales is filled with NaN. */
Array *next_beta(cudaDataType type, Matrix scaled);
static inline Number value_of(const Array *scalar) { return scalar->model[0]; }

static inline Argument operation(cublasOperation_t value) { return (Argument){OPTION, value, "NTC"}; }
static inline Argument fill(cublasFillMode_t value) { return (Argument){OPTION, value, "LU"}; }
static inline Argument side(cublasSideMode_t value) { return (Argument){OPTION, value, "LR"}; }
static inline Argument diagonal(cublasDiagType_t value) { return (Argument){OPTION, value, "NU"}; }
static inline Argument size(int value) { return (Argument){SIZE, value}; }
static inline Argument members(int value) { return (Argument){on_nvidia ? WORD : SIZE, value}; }
static inline Argument word(int64_t value) { return (Argument){WORD, value}; }
static inline Argument scalar(Array *value) { return (Argument){SCALAR, .scalar = value}; }
static inline Argument result(Array *value) { return (Argument){RESULT, .scalar = value}; }
static inline Argument operand(Matrix value) { return (Argument){OPERAND, .matrix = value}; }

static inline Argument typed(Argument argument) {
    argument.typed = true;
    return argument;
}

/* "Sgemm" for CUDA_R_32F and "gemm". */
const char *named(cudaDataType type, const char *routine);
/* Whether the current form has the routine. */
bool exists(const char *routine);

typedef struct {
    Batching batching;
    bool level1; /* Any size and increment is valid. */
} Manner;

/* Uploads the operands, and calls a routine in the current form. The first time, it also spoils each argument in turn
 * and expects a refusal. */
void call_routine(const char *routine, Manner manner, const Argument *arguments);
#define CALL_AS(manner, routine, ...) call_routine(routine, manner, (Argument[]){__VA_ARGS__, {END}})
#define CALL(routine, ...) CALL_AS((Manner){SINGLE}, routine, __VA_ARGS__)
#define CALL1(routine, ...) CALL_AS((Manner){.level1 = true}, routine, __VA_ARGS__)
#define CALL_BATCH(batching, routine, ...) CALL_AS((Manner){batching}, routine, __VA_ARGS__)

void test_level1(void);
void test_level2(void);
void test_level3(void);
void test_mixed(void);
void test_large(void);
void large_mixed_products(void);
void test_factorisations(void);
void test_handles(void);
void test_transfers(void);
void test_ordering(void);
void test_lt(void);

#endif
