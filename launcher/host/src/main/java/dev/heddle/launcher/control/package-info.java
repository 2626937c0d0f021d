/** The control socket of {@code heddle run --control}, from both ends. */
@NullMarked
package dev.heddle.launcher.control;

import org.jspecify.annotations.NullMarked;
