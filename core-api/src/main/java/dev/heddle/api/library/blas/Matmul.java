package dev.heddle.api.library.blas;

import java.util.Optional;

/**
 * {@code d = activation(alpha op(a) op(b) + beta c + bias)}.
 *
 * @param product a {@code gemm} that has {@code d} for its C
 */
public record Matmul(Problem product, View c, Optional<View> bias, Activation activation) {
    public enum Activation {
        NONE,
        RELU,
        /** In its approximation by tanh. */
        GELU
    }

    public boolean hasEpilogue() {
        return bias.isPresent() || activation != Activation.NONE;
    }
}
