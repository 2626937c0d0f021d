/** cuBLAS on AMD GPUs, by rocBLAS, with rocSOLVER for factorisations and hipBLASLt for epilogues. */
@NullMarked
package dev.heddle.blas.rocm;

import org.jspecify.annotations.NullMarked;
