package dev.heddle.api.frontend;

import dev.heddle.api.Dim3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a launch must know about a kernel.
 *
 * <p>A launch's argument buffer holds the parameters and then, from {@link #bindingOffset}, eight bytes for each
 * binding. Compiled code therefore holds no addresses.
 *
 * @param staticSharedBytes shared memory that the kernel and its callees declare
 * @param localBytes local memory that they declare, per thread
 * @param maxThreads the product of {@code .maxntid}, or 0
 * @param requiredBlock {@code .reqntid}
 * @param ptxTarget the module's {@code .target}: 75 for sm_75
 */
public record Signature(
        List<Parameter> parameters,
        List<Binding> bindings,
        int staticSharedBytes,
        int localBytes,
        int maxThreads,
        @Nullable Dim3 requiredBlock,
        int ptxTarget) {

    public record Parameter(int offset, int bytes) {}

    public int parameterBytes() {
        return parameters.isEmpty()
                ? 0
                : parameters.getLast().offset() + parameters.getLast().bytes();
    }

    public int bindingOffset(int index) {
        return (parameterBytes() + 7 & -8) + 8 * index;
    }

    public int argumentBytes() {
        return bindingOffset(bindings.size());
    }

    /** Whether the blocks of a cooperative launch may wait for each other. */
    public boolean synchronizesGrid() {
        return bindings.stream().anyMatch(binding -> binding.kind() == Binding.Kind.GRID_WORKSPACE);
    }
}
