package dev.heddle.embed;

import dev.heddle.api.Dim3;
import dev.heddle.api.frontend.Signature;
import java.util.List;

/** An entry point of a {@link KernelModule}. */
public final class Kernel {
    private final Lifetime lifetime;
    private final String name;
    private final long function;
    private final Signature signature;

    Kernel(Lifetime lifetime, String name, long function, Signature signature) {
        this.lifetime = lifetime;
        this.name = name;
        this.function = function;
        this.signature = signature;
    }

    /** Queues a launch of one dimension. */
    public void launch(int blocks, int threads, Argument... arguments) {
        launch(new Dim3(blocks, 1, 1), new Dim3(threads, 1, 1), 0, arguments);
    }

    /**
     * Queues a launch. A fault in it is thrown by the next call that waits.
     *
     * @throws IllegalArgumentException unless the arguments have the number and the sizes of the kernel's parameters
     */
    public void launch(Dim3 grid, Dim3 block, int dynamicSharedBytes, Argument... arguments) {
        lifetime.run(session -> session.launch(function, grid, block, dynamicSharedBytes, pack(arguments)));
    }

    private byte[] pack(Argument[] arguments) {
        List<Signature.Parameter> parameters = signature.parameters();
        if (arguments.length != parameters.size()) {
            throw new IllegalArgumentException(
                    name + " takes " + parameters.size() + " arguments, not " + arguments.length);
        }
        byte[] packed = new byte[signature.parameterBytes()];
        for (int i = 0; i < arguments.length; i++) {
            byte[] value = switch (arguments[i]) {
                case Buffer buffer ->
                    Bytes.of(buffer.addressWithin(lifetime), Long.BYTES).content();
                case Bytes bytes -> bytes.content();
            };
            Signature.Parameter parameter = parameters.get(i);
            if (parameter.bytes() != value.length) {
                throw new IllegalArgumentException(
                        "parameter " + i + " of " + name + " has " + parameter.bytes() + " bytes, not " + value.length);
            }
            System.arraycopy(value, 0, packed, parameter.offset(), value.length);
        }
        return packed;
    }
}
