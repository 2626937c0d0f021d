/* The Fourier transform by its definition. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <complex.h>
#include <cufftXt.h>
#include <stdbool.h>

#include "../library/harness.h"

/* Multiples of 1/64 from -1 to 1, which every precision holds exactly. */
static inline double sample(void) {
    return round(uniform() * 64) / 64;
}

/* The unnormalised transform of a dense n[0] x n[1] x n[2] array, by the definition, an axis at a time. */
static inline void reference_transform(double complex *data, const long long n[3], int sign) {
    long long total = n[0] * n[1] * n[2], stride = 1;
    for (int axis = 2; axis >= 0; stride *= n[axis--]) {
        long long length = n[axis];
        double complex *roots = malloc(length * sizeof *roots), *line = malloc(length * sizeof *line);
        for (long long k = 0; k < length; k++) roots[k] = cexp(sign * 2 * M_PI * I * k / length);
        for (long long first = 0; first < total; first++) {
            if (first / stride % length != 0) continue;
            for (long long k = 0; k < length; k++) {
                line[k] = 0;
                for (long long j = 0; j < length; j++) line[k] += data[first + j * stride] * roots[j * k % length];
            }
            for (long long k = 0; k < length; k++) data[first + k * stride] = line[k];
        }
        free(roots);
        free(line);
    }
}

#endif
