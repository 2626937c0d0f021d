/** Sparse arithmetic on AMD GPUs, by rocSPARSE. */
@NullMarked
package dev.heddle.sparse.rocm;

import org.jspecify.annotations.NullMarked;
