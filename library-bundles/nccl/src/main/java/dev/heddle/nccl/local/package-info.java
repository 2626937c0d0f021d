/** Exchanges between the devices of one process, which need nothing of a backend but queues, copies and kernels. */
@NullMarked
package dev.heddle.nccl.local;

import org.jspecify.annotations.NullMarked;
