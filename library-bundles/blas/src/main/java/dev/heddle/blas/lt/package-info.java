/** The rules of cuBLASLt. */
@NullMarked
package dev.heddle.blas.lt;

import org.jspecify.annotations.NullMarked;
