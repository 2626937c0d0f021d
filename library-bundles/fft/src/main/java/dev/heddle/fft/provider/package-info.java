/** What cuFFT's rules ask of a backend. */
@NullMarked
package dev.heddle.fft.provider;

import org.jspecify.annotations.NullMarked;
