/** NCCL on AMD GPUs, through the user's RCCL. */
@NullMarked
package dev.heddle.nccl.rocm;

import org.jspecify.annotations.NullMarked;
