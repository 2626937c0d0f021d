#include "call.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 24, MOST_SYMBOLS = 1024, NAME_BYTES = 64 };

const cudaDataType PRECISIONS[4] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
const cublasOperation_t OPERATIONS[3] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};

cublasHandle_t handle;
void *xt_handle;
int major_version;
bool on_nvidia;
Form form;
bool host_scalars = true;

static void *libraries[2];
static char called[MOST_SYMBOLS][NAME_BYTES];
static int called_count;

/* The System V calling convention passes integers and floating-point values apart, so one type fits all functions. */
typedef struct {
    int64_t words[MOST_WORDS];
    double reals[4];
    int word_count, real_count;
    Array *returned;
    struct { int index; int64_t value; } spoilers[MOST_WORDS];
    int spoiler_count;
} Frame;

#define EIGHT(w, i) w[i], w[i + 1], w[i + 2], w[i + 3], w[i + 4], w[i + 5], w[i + 6], w[i + 7]
#define INVOKE(Result, function, w, r) \
    ((Result(*)(int64_t, ...))function)(EIGHT(w, 0), EIGHT(w, 8), EIGHT(w, 16), r[0], r[1], r[2], r[3])

void open_libraries(void) {
    for (int i = 0; i < 2; i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "libcublas%s.so.%d", i ? "Lt" : "", major_version);
        libraries[i] = dlopen(name, RTLD_NOW);
        if (!libraries[i]) {
            fail("%s", dlerror());
            exit(1);
        }
    }
}

static void *find(const char *name) { return dlsym(libraries[strncmp(name, "cublasLt", 8) == 0], name); }

bool has_symbol(const char *name) { return find(name) != NULL; }

static bool was_called(const char *name) {
    for (int i = 0; i < called_count; i++) {
        if (strcmp(called[i], name) == 0) return true;
    }
    return false;
}

void *symbol(const char *name) {
    if (!has_symbol(name)) {
        fail("there is no %s", name);
        exit(1);
    }
    if (!was_called(name)) strcpy(called[called_count++], name);
    return find(name);
}

void print_called_symbols(void) {
    for (int i = 0; i < called_count; i++) puts(called[i]);
}

int64_t call_words(const char *name, const int64_t words[MOST_WORDS]) {
    const double none[4] = {0};
    return INVOKE(int64_t, symbol(name), words, none);
}

void use(Form new_form, bool on_host) {
    form = new_form;
    host_scalars = on_host;
    OK(API(cublasSetPointerMode_v2, P(handle), on_host ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE));
}

int next_increment(void) { return creal(NEXT(1, -2, 3, 1, -1, 2, 1)); }

Array *new_factor(cudaDataType type, Number value) { return new_scalar(type, value, host_scalars); }

Array *next_alpha(cudaDataType type) { return new_factor(type, NEXT(1.5 - 0.5 * I, 1, -2 + I, 0.5, 0)); }

Array *next_beta(cudaDataType type, Matrix scaled) {
    Array *beta = new_factor(type, NEXT(0, -0.5 + 2 * I, 1));
    if (value_of(beta) == 0) set_all(scaled, CMPLX(NAN, NAN));
    return beta;
}

const char *named(cudaDataType type, const char *routine) {
    static char name[NAME_BYTES];
    snprintf(name, sizeof name, "%c%s", "SD??CZ"[type], routine);
    return name;
}

static void name_in_form(char name[NAME_BYTES], const char *routine) {
    snprintf(name, NAME_BYTES, "cublas%s_v2", routine);
    const char *version = has_symbol(name) && (form == NARROW || form == WIDE) ? "_v2" : "";
    snprintf(name, NAME_BYTES, "cublas%s%s%s%s", form == XT ? "Xt" : "", routine, version, form == WIDE ? "_64" : "");
}

bool exists(const char *routine) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "cublas%s_v2", routine);
    if (form == LEGACY && !has_symbol(name)) return false;
    name_in_form(name, routine);
    return has_symbol(name);
}

static void push(Frame *frame, int64_t word) { frame->words[frame->word_count++] = word; }

/* As compilers do, this leaves the upper half of an int's register without its sign. */
static void push_integer(Frame *frame, int value) { push(frame,
                                                         form == WIDE ? (int64_t)value : (int64_t)(uint32_t)value); }

/* Notes a value of the last word for which the call must be refused. */
static void spoil(Frame *frame, int64_t value) {
    frame->spoilers[frame->spoiler_count].index = frame->word_count - 1;
    frame->spoilers[frame->spoiler_count++].value = value;
}

static void push_operand(Frame *frame, Manner manner, const Argument *argument) {
    Matrix m = argument->matrix;
    /* cublasXt takes either kind of memory. */
    if (form == XT) m.array->on_host = creal(NEXT(1, 1, 1, 0, 1)) != 0;
    push(frame, manner.batching == POINTERS ? pointers_to(m) : address_of(m.array));
    if (argument->typed) push(frame, m.array->type);
    if (m.storage != PACKED) {
        push_integer(frame, m.ld);
        if (!manner.level1) spoil(frame, m.storage == VECTOR ? 0 : m.storage == BAND ? m.below + m.above : m.rows - 1);
    }
    if (manner.batching == STRIDED) push(frame, m.stride);
}

static void push_argument(Frame *frame, Manner manner, const Argument *argument) {
    switch (argument->kind) {
    case OPTION:
        push(frame, form == LEGACY ? argument->letters[argument->value] : argument->value);
        spoil(frame, 7);
        break;
    case SIZE:
        push_integer(frame, argument->value);
        if (!manner.level1) spoil(frame, -1);
        break;
    case SCALAR:
    case RESULT:
        if (form == LEGACY && argument->kind == RESULT) {
            frame->returned = argument->scalar;
        } else if (form == LEGACY) {
            encode(argument->scalar->type, &frame->reals[frame->real_count], value_of(argument->scalar));
            frame->real_count += argument->scalar->type == CUDA_C_64F ? 2 : 1;
        } else {
            push(frame, address_of(argument->scalar));
            if (argument->typed) push(frame, argument->scalar->type);
        }
        break;
    case OPERAND: push_operand(frame, manner, argument); break;
    case SKIPPED: break;
    default: push(frame, argument->value);
    }
}

static int invoke(const char *name, const Frame *frame) {
    if (form != LEGACY) return call_words(name, frame->words);
    if (frame->returned && frame->returned->type != CUDA_R_32I) {
        Number registers = INVOKE(Number, symbol(name), frame->words, frame->reals);
        memcpy(host_copy_of(frame->returned), &registers, bytes_of(frame->returned->type));
    } else {
        int returned = INVOKE(int, symbol(name), frame->words, frame->reals);
        if (frame->returned) memcpy(host_copy_of(frame->returned), &returned, sizeof returned);
    }
    return API(cublasGetError, 0);
}

static void expect_status(const char *name, Frame frame, int index, int64_t value, cublasStatus_t wanted) {
    frame.words[index] = value;
    int status = invoke(name, &frame);
    if (status != (int)wanted) fail("with %lld as argument %d, the status is %d, not %d", (long long)value, index,
                                    status, wanted);
}

static void describe_call(const char *name, const Argument *arguments) {
    char text[300] = "";
    for (const Argument *a = arguments; a->kind != END; a++) {
        char *end = text + strlen(text);
        if (a->kind == OPTION) sprintf(end, " %c", a->letters[a->value]);
        if (a->kind == SIZE) sprintf(end, " %d", (int)a->value);
        if (a->kind == SCALAR) sprintf(end, " %g", creal(value_of(a->scalar)));
        if (a->kind == OPERAND) sprintf(end, " [type %d, %d]", a->matrix.array->type, a->matrix.ld);
    }
    describe("%s%s, scalars on the %s", name, text, host_scalars ? "host" : "device");
}

static bool is_checked(const char *name) {
    return !on_nvidia || !(strstr(name, "gemv") || strstr(name, "trmm") || strstr(name, "getrs"));
}

void call_routine(const char *routine, Manner manner, const Argument *arguments) {
    char name[NAME_BYTES];
    name_in_form(name, routine);
    describe_call(name, arguments);
    Frame frame = {0};
    if (form != LEGACY) push(&frame, form == XT ? P(xt_handle) : P(handle));
    for (const Argument *argument = arguments; argument->kind != END; argument++) push_argument(&frame, manner,
                                                                                                argument);
    upload();
    if (form == XT) OK(cuStreamSynchronize(stream));
    if (!was_called(name) && (form == NARROW || form == WIDE) && is_checked(name)) {
        expect_status(name, frame, 0, 0, CUBLAS_STATUS_NOT_INITIALIZED);
        for (int i = 0; i < frame.spoiler_count; i++) {
            expect_status(name, frame, frame.spoilers[i].index, frame.spoilers[i].value, CUBLAS_STATUS_INVALID_VALUE);
        }
    }
    OK(invoke(name, &frame));
}
