package dev.heddle.api.library.dnn;

/** Which tensor of a convolution is computed from the other two. */
public enum Pass {
    /** The output. */
    FORWARD,
    /** The input's gradient, from the output's. */
    DATA,
    /** The filter's gradient, from the output's. */
    FILTER;

    public <T> T result(T x, T w, T y) {
        return switch (this) {
            case FORWARD -> y;
            case DATA -> x;
            case FILTER -> w;
        };
    }
}
