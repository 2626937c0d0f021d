package dev.heddle.api.library.sparse;

/** A factor such as alpha: a number that was read from the host, or one that is still in device memory. */
public sealed interface Scalar {
    record Known(double real, double imaginary) implements Scalar {
        public static final Scalar ZERO = new Known(0, 0);
        public static final Scalar ONE = new Known(1, 0);
    }

    record OnDevice(Array place) implements Scalar {}

    default boolean isKnownAs(double number) {
        return this instanceof Known known && known.real == number && known.imaginary == 0;
    }
}
