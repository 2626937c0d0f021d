/** What cuSPARSE's rules ask of a backend, and the operands that they describe it with. */
@NullMarked
package dev.heddle.api.library.sparse;

import org.jspecify.annotations.NullMarked;
