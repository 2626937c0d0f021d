package dev.heddle.api.library.fft;

/** The domains and the direction of a transform. The spectrum of a real signal is cut off after its middle. */
public enum Kind {
    FORWARD,
    INVERSE,
    REAL_TO_COMPLEX,
    COMPLEX_TO_REAL;

    public boolean isForward() {
        return this == FORWARD || this == REAL_TO_COMPLEX;
    }

    public boolean isReal() {
        return this == REAL_TO_COMPLEX || this == COMPLEX_TO_REAL;
    }

    /** The scalars in an element of the input. */
    public int inParts() {
        return this == REAL_TO_COMPLEX ? 1 : 2;
    }

    public int outParts() {
        return this == COMPLEX_TO_REAL ? 1 : 2;
    }

    /** The number of input elements along a last axis of this length. */
    public long inLength(long length) {
        return this == COMPLEX_TO_REAL ? length / 2 + 1 : length;
    }

    public long outLength(long length) {
        return this == REAL_TO_COMPLEX ? length / 2 + 1 : length;
    }
}
