/**
 * The rules of cuDNN's classic API. No call needs a workspace from the program: what a call needs, it takes from the
 * queue's scratch memory.
 */
@NullMarked
package dev.heddle.dnn;

import org.jspecify.annotations.NullMarked;
