/**
 * Sparse arithmetic as kernels that suit the CPU. A block of one thread becomes a plain scalar loop, which irregular
 * accesses run fastest in. A block of one warp becomes vector code, and is used along the rows of dense operands.
 */
@NullMarked
package dev.heddle.sparse.cpu;

import org.jspecify.annotations.NullMarked;
