package dev.heddle.api.library.dnn;

/** How a window moves along one dimension of an image. Both ends have the same padding. */
public record Axis(int padding, int stride, int dilation) {
    /** How many places a window of some size has in an input. It is not positive if the window does not fit. */
    public long places(long input, long window) {
        return Math.floorDiv(input + 2L * padding - (window - 1) * dilation - 1, stride) + 1;
    }
}
