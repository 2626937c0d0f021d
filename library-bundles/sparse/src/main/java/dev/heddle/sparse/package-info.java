/** cuSPARSE's rules: descriptors, argument checks, and the reduction of formats and types to what a provider takes. */
@NullMarked
package dev.heddle.sparse;

import org.jspecify.annotations.NullMarked;
