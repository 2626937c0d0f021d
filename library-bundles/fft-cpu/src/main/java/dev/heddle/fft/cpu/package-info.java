/** Fourier transforms on the host, by Intel's oneMKL, on the CPU backend's workers. */
@NullMarked
package dev.heddle.fft.cpu;

import org.jspecify.annotations.NullMarked;
