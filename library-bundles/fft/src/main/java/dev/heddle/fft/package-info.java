/** cuFFT's rules: plans, their layouts, and the repacking of what a provider cannot take as it is. */
@NullMarked
package dev.heddle.fft;

import org.jspecify.annotations.NullMarked;
