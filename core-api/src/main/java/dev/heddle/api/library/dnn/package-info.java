/** What a backend supplies to cuDNN: convolution. All else is bound by memory, and runs as Heddle's own kernels. */
@NullMarked
package dev.heddle.api.library.dnn;

import org.jspecify.annotations.NullMarked;
