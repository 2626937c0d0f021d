/**
 * cuDNN's graph API, for graphs of convolutions and pointwise operations in any arrangement. Operations run one after
 * the other, with virtual tensors in scratch memory.
 */
@NullMarked
package dev.heddle.dnn.graph;

import org.jspecify.annotations.NullMarked;
