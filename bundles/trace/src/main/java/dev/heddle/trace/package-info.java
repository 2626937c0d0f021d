/** Writes {@code heddle run --trace}'s files. docs/troubleshooting.md describes them. */
@NullMarked
package dev.heddle.trace;

import org.jspecify.annotations.NullMarked;
