package dev.heddle.api.library;

/**
 * A kernel that a library brings. It is compiled and cached as a program's kernels are.
 *
 * @param module PTX text with {@code .target sm_80} or lower. Keep the string, since the driver finds the module by it.
 */
public record PtxKernel(String module, String name) {}
