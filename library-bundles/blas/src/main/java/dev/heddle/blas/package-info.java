/** The rules of cuBLAS: its handles, the checks of its arguments, and the forms in which it exports each routine. */
@NullMarked
package dev.heddle.blas;

import org.jspecify.annotations.NullMarked;
