/** Sparse kernels that suit every backend, and the means to write more. Indices in them have 64 bits and start at 0. */
@NullMarked
package dev.heddle.sparse.kernel;

import org.jspecify.annotations.NullMarked;
