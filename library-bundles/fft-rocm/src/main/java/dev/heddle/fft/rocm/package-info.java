/** Fourier transforms on AMD GPUs, by rocFFT. */
@NullMarked
package dev.heddle.fft.rocm;

import org.jspecify.annotations.NullMarked;
