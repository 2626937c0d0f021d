/** cuDNN's convolutions on AMD GPUs, through the user's MIOpen. */
@NullMarked
package dev.heddle.dnn.rocm;

import org.jspecify.annotations.NullMarked;
