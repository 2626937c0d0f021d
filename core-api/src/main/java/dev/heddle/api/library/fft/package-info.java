/** What cuFFT's rules ask of a backend. */
@NullMarked
package dev.heddle.api.library.fft;

import org.jspecify.annotations.NullMarked;
