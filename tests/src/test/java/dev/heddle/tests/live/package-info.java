/** Bundles that change under a running program, the control socket, and embedding. */
@NullMarked
package dev.heddle.tests.live;

import org.jspecify.annotations.NullMarked;
