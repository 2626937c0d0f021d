/* Routines on vectors, with their Ex forms. */
#include <stdio.h>

#include "call.h"

enum { N = 37 };

/* The types of a case. In an Ex form they are passed, and the name has no letters for them. */
typedef struct {
    cudaDataType vector, execution;
    bool ex;
} Types;

static Argument as(Types types, Argument argument) { return types.ex ? typed(argument) : argument; }

static const char *name_for(Types types, const char *ex_name, const char *real_name, const char *single_complex_name,
                            const char *double_complex_name) {
    if (types.ex) return ex_name;
    if (!is_complex(types.vector)) return named(types.vector, real_name);
    return types.vector == CUDA_C_32F ? single_complex_name : double_complex_name;
}

static Argument execution(Types types) { return types.ex ? word(types.execution) : (Argument){END}; }

static Array *new_result(cudaDataType type) { return new_scalar(type, NAN, host_scalars); }

static double taxicab(Number value) { return fabs(creal(value)) + fabs(cimag(value)); }

static void axpy(Types t, int n) {
    Matrix x = new_vector(t.vector, n, next_increment()), y = new_vector(t.vector, n, next_increment());
    Array *alpha = next_alpha(t.execution);
    CALL1(t.ex ? "AxpyEx" : named(t.vector, "axpy"), size(n), as(t, scalar(alpha)), as(t, operand(x)),
          as(t, operand(y)), execution(t));
    for (int i = 0; i < n; i++) *slot(y, i, 0) += value_of(alpha) * at(x, i, 0);
    verify();
}

static void scal(Types t, int n, bool real_factor) {
    Matrix x = new_vector(t.vector, n, next_increment());
    Array *alpha = next_alpha(real_factor ? real_of(t.execution) : t.execution);
    const char *name = real_factor ? name_for(t, "", "", "Csscal", "Zdscal") : name_for(t, "ScalEx", "scal", "Cscal",
                                                                                        "Zscal");
    CALL1(name, size(n), as(t, scalar(alpha)), as(t, operand(x)), execution(t));
    if (x.ld > 0) assign(x, value_of(alpha), x);
    verify();
}

static void copy_and_swap(Types t, int n) {
    Matrix x = new_vector(t.vector, n, creal(NEXT(1, 0, -3, 2))), y = new_vector(t.vector, n, next_increment());
    CALL1(t.ex ? "CopyEx" : named(t.vector, "copy"), size(n), as(t, operand(x)), as(t, operand(y)));
    assign(y, 1, x);
    verify();

    x = new_vector(t.vector, n, next_increment());
    y = new_vector(t.vector, n, next_increment());
    CALL1(t.ex ? "SwapEx" : named(t.vector, "swap"), size(n), as(t, operand(x)), as(t, operand(y)));
    Matrix old_x = snapshot(x);
    assign(x, 1, y);
    assign(y, 1, old_x);
    verify();
}

static void dot(Types t, int n, bool conjugate) {
    Matrix x = new_vector(t.vector, n, next_increment()), y = new_vector(t.vector, n, next_increment());
    Array *sum = new_result(t.vector);
    const char *name = conjugate ? name_for(t, "DotcEx", "dot", "Cdotc", "Zdotc") : name_for(t, "DotEx", "dot", "Cdotu",
                                                                                             "Zdotu");
    CALL1(name, size(n), as(t, operand(x)), as(t, operand(y)), as(t, result(sum)), execution(t));
    sum->model[0] = 0;
    for (int i = 0; i < n; i++) sum->model[0] += (conjugate ? conj(at(x, i, 0)) : at(x, i, 0)) * at(y, i, 0);
    verify();
}

static void norm(Types t, int n, bool euclidean) {
    if (on_nvidia && t.ex && !euclidean && t.vector != CUDA_R_32F && t.vector != CUDA_R_64F) return;
    Matrix x = new_vector(t.vector, n, next_increment());
    Array *length = new_result(real_of(t.vector));
    const char *name = euclidean ? name_for(t, "Nrm2Ex", "nrm2", "Scnrm2", "Dznrm2") : name_for(t, "AsumEx", "asum",
                                                                                                "Scasum", "Dzasum");
    t.execution = real_of(t.execution);
    CALL1(name, size(n), as(t, operand(x)), as(t, result(length)), execution(t));
    double sum = 0;
    for (int i = 0; i < n && x.ld > 0; i++) sum += euclidean ? pow(cabs(at(x, i, 0)), 2) : taxicab(at(x, i, 0));
    length->model[0] = euclidean ? sqrt(sum) : sum;
    verify();
}

/* The elements are so coarse that the extreme is tied, and its first index must win. */
static void extreme(Types t, int n, bool greatest) {
    Matrix x = new_vector(t.vector, n, next_increment());
    Array *index = new_result(form == WIDE ? CUDA_R_64I : CUDA_R_32I);
    char name[16];
    snprintf(name, sizeof name, "I%.*sa%s%s", !t.ex, t.ex ? "" : &"sd??cz"[t.vector], greatest ? "max" : "min",
             t.ex ? "Ex" : "");
    CALL1(name, size(n), as(t, operand(x)), result(index));
    int best = 0;
    for (int i = 0; i < n; i++) {
        double difference = taxicab(at(x, i, 0)) - taxicab(at(x, best, 0));
        if (greatest ? difference > 0 : difference < 0) best = i;
    }
    index->model[0] = n > 0 && x.ld > 0 ? best + 1 : 0;
    verify();
}

static void transform_pairs(Matrix x, Matrix y, Number h11, Number h21, Number h12, Number h22) {
    for (int i = 0; i < x.rows; i++) {
        Number old_x = at(x, i, 0), old_y = at(y, i, 0);
        *slot(x, i, 0) = h11 * old_x + h12 * old_y;
        *slot(y, i, 0) = h21 * old_x + h22 * old_y;
    }
}

static void rot(Types t, int n, bool real_sine) {
    Matrix x = new_vector(t.vector, n, next_increment()), y = new_vector(t.vector, n, next_increment());
    Array *c = new_factor(real_of(t.vector), 0.75);
    Array *s = new_factor(real_sine ? real_of(t.vector) : t.vector, 0.5 - 0.25 * I);
    const char *name = real_sine ? name_for(t, "RotEx", "rot", "Csrot", "Zdrot") : named(t.vector, "rot");
    CALL1(name, size(n), as(t, operand(x)), as(t, operand(y)), scalar(c), as(t, scalar(s)), execution(t));
    transform_pairs(x, y, value_of(c), -conj(value_of(s)), value_of(s), value_of(c));
    verify();
}

static Array *new_rotation_parameters(cudaDataType type) {
    Array *parameters = new_array(type, 5);
    parameters->on_host = host_scalars;
    return parameters;
}

static Argument type_word(Types t) { return t.ex ? word(t.vector) : (Argument){SKIPPED}; }

static void rotm(Types t, int flag) {
    cudaDataType type = t.vector;
    Matrix x = new_vector(type, N, next_increment()), y = new_vector(type, N, next_increment());
    Array *p = new_rotation_parameters(type);
    const double h[4][4] = {{1, 0, 0, 1}, {0.5, -2, 1.5, 3}, {1, -2, 1.5, 1}, {0.5, -1, 1, 3}};
    const double stored[5] = {flag, 0.5, -2, 1.5, 3};
    for (int i = 0; i < 5; i++) p->model[i] = stored[i];
    CALL1(t.ex ? "RotmEx" : named(type, "rotm"), size(N), as(t, operand(x)), as(t, operand(y)), word(address_of(p)),
          type_word(t), execution(t));
    transform_pairs(x, y, h[flag + 2][0], h[flag + 2][1], h[flag + 2][2], h[flag + 2][3]);
    verify();
}

static void rotg(Types t, Number first, Number second) {
    cudaDataType type = t.vector;
    if (on_nvidia && t.ex && is_complex(type)) return;
    Array *a = new_factor(type, first), *b = new_factor(type, second);
    Array *c = new_result(real_of(type)), *s = new_result(type);
    Argument b_argument = form == LEGACY && is_complex(type) ? scalar(b) : word(address_of(b));
    CALL1(t.ex ? "RotgEx" : named(type, "rotg"), word(address_of(a)), b_argument, type_word(t), word(address_of(c)),
          word(address_of(s)), type_word(t), execution(t));
    Number x = value_of(a), y = value_of(b);
    Number leader = is_complex(type) || cabs(x) > cabs(y) ? x : y;
    Number r = leader / cabs(leader) * hypot(cabs(x), cabs(y));
    a->model[0] = r;
    c->model[0] = creal(x / r);
    s->model[0] = conj(y / r);
    if (!is_complex(type)) b->model[0] = cabs(x) > cabs(y) ? value_of(s) : 1 / value_of(c);
    verify();
}

static void rotmg(Types t, double x, double y) {
    cudaDataType type = t.vector;
    const double d1 = 2, d2 = 3;
    Array *first = new_factor(type, d1), *second = new_factor(type, d2), *x1 = new_factor(type, x);
    Array *y1 = new_factor(type, y);
    Array *p = new_rotation_parameters(type);
    CALL1(t.ex ? "RotmgEx" : named(type, "rotmg"), word(address_of(first)), type_word(t), word(address_of(second)),
          type_word(t), word(address_of(x1)), type_word(t), word(address_of(y1)), type_word(t), word(address_of(p)),
          type_word(t), execution(t));
    bool x_leads = d1 * x * x > d2 * y * y;
    double u = 1 + (x_leads ? d2 * y * y / (d1 * x * x) : d1 * x * x / (d2 * y * y));
    first->model[0] = (x_leads ? d1 : d2) / u;
    second->model[0] = (x_leads ? d2 : d1) / u;
    x1->model[0] = (x_leads ? x : y) * u;
    const double parameters[2][5] = {{1, d1 * x / (d2 * y), NAN, NAN, x / y}, {0, NAN, -y / x, d2 * y / (d1 * x), NAN}};
    for (int i = 0; i < 5; i++) {
        p->model[i] = parameters[x_leads][i];
        p->unspecified[i] = isnan(parameters[x_leads][i]);
    }
    verify();
}

static void vector_routines(Types t) {
    const int lengths[] = {N, 1, 0, 5, 2 * N};
    for (int i = 0; i < COUNT(lengths); i++) {
        int n = lengths[i];
        axpy(t, n);
        scal(t, n, false);
        copy_and_swap(t, n);
        for (int variant = 0; variant < 2; variant++) {
            dot(t, n, variant);
            norm(t, n, variant);
            extreme(t, n, variant);
        }
        if (!t.ex || !is_complex(t.vector)) rot(t, n, true);
        if (!t.ex && is_complex(t.vector)) {
            scal(t, n, true);
            rot(t, n, false);
        }
    }
}

/* Unlike beta elsewhere, scal's factor multiplies even when it is 0. */
static void scal_keeps_nan(cudaDataType type) {
    Matrix x = new_vector(type, N, 1);
    set_all(x, CMPLX(NAN, NAN));
    CALL1(named(type, "scal"), size(N), scalar(new_factor(type, 0)), operand(x));
    verify();
}

static void rotations(Types t) {
    bool real = !is_complex(t.vector);
    for (int flag = -2; flag < 2 && real; flag++) rotm(t, flag);

    /* These have no 64-bit form, but their scalars may be on the device. */
    Form wanted = form;
    form = form == WIDE ? NARROW : form;
    rotg(t, 3 + I, -4 + 2 * I);
    rotg(t, -2 - I, 0.5);
    if (real) {
        rotmg(t, 4, 1);
        rotmg(t, 1, -2);
    }
    form = wanted;
}

void test_level1(void) {
    for (int i = 0; i < COUNT(PRECISIONS); i++) {
        cudaDataType type = PRECISIONS[i];
        for (int ex = 0; ex <= (form != LEGACY); ex++) {
            vector_routines((Types){type, type, ex});
            rotations((Types){type, type, ex});
        }
        scal_keeps_nan(type);
    }
    if (form != LEGACY) {
        vector_routines((Types){CUDA_R_16F, CUDA_R_32F, true});
        vector_routines((Types){CUDA_R_16BF, CUDA_R_32F, true});
    }
}
