/**
 * cuBLAS on the CPU. OpenBLAS runs on one thread at a time, and problems are cut into pieces for the backend's workers:
 * a second pool of threads would spin against the first whenever kernels and library calls take turns.
 */
@NullMarked
package dev.heddle.blas.cpu;

import org.jspecify.annotations.NullMarked;
