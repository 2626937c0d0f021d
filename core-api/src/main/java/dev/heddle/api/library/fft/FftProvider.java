package dev.heddle.api.library.fft;

import dev.heddle.api.library.WorkQueue;

/** Fourier transforms on one backend. Called by cuFFT's rules. Thread-safe. */
public interface FftProvider {
    /** Loads the library behind it, or fails with what the user should install. */
    void load();

    /**
     * Whether it leaves alone what lies between the elements of an array, as cuFFT does. If not, it gets only dense
     * arrays to write to.
     */
    boolean keepsGaps();

    /**
     * Adds a transform, unnormalised. One that is not in place leaves its input as it is, unless it goes from complex to
     * real.
     */
    void enqueue(WorkQueue queue, Transform transform, long input, long output);
}
