/**
 * Writes the kernels that libraries bring, as PTX, so that they run on every backend.
 *
 * <p>A kernel is written anew for each launch, by Java code that has that launch's sizes and addresses at hand. Those
 * become arguments, so launches that differ only in them have the same text, which is compiled once.
 */
@NullMarked
package dev.heddle.kernels;

import org.jspecify.annotations.NullMarked;
