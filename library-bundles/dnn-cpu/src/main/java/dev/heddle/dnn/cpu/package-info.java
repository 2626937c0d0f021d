/** cuDNN's convolutions on the host, through the oneDNN that is installed with Heddle. */
@NullMarked
package dev.heddle.dnn.cpu;

import org.jspecify.annotations.NullMarked;
