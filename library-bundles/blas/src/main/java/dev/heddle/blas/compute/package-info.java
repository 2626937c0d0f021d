/** Puts checked problems on a queue, and makes up with kernels for what the provider lacks. */
@NullMarked
package dev.heddle.blas.compute;

import org.jspecify.annotations.NullMarked;
