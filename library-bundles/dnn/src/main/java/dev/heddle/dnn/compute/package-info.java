/** cuDNN's arithmetic, as steps on a queue. The callers have checked all sizes. */
@NullMarked
package dev.heddle.dnn.compute;

import org.jspecify.annotations.NullMarked;
