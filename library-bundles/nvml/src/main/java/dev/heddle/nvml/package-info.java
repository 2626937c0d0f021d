/** NVML: the machine's devices, and what their sensors read. */
@NullMarked
package dev.heddle.nvml;

import org.jspecify.annotations.NullMarked;
