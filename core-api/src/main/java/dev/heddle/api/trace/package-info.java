/** The record that {@code heddle run --trace} keeps. */
@NullMarked
package dev.heddle.api.trace;

import org.jspecify.annotations.NullMarked;
