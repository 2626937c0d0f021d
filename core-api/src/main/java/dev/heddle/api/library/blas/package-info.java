/**
 * What the rules of cuBLAS ask of a backend. A call is data: a {@link dev.heddle.api.library.blas.Routine} and a value for
 * each of its parameters. cuBLAS, rocBLAS and Fortran's BLAS order those alike, so nobody needs code for each routine.
 */
@NullMarked
package dev.heddle.api.library.blas;

import org.jspecify.annotations.NullMarked;
