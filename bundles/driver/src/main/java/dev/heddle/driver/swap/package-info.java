/**
 * Moves a running program to another backend, or to new bundles.
 *
 * <p>In a swappable run the rest of the driver sees devices, queues, events, kernels and modules of this package. Each
 * passes calls on to the present backend or frontend, and remembers enough to be made again on another. Contexts,
 * graphs, pools and textures are built from these, and so need not know. Other runs load none of these classes.
 *
 * <p>The {@link dev.heddle.driver.swap.Gate} orders a swap with the program's calls, so what only a swap changes is read
 * without locks.
 */
@NullMarked
package dev.heddle.driver.swap;

import org.jspecify.annotations.NullMarked;
