package dev.heddle.fft.provider;

import dev.heddle.api.library.WorkQueue;

/** Fourier transforms on one backend. Called by cuFFT's rules. Thread-safe. */
public interface FftProvider {
    /** Loads the library behind it, or fails with what the user should install. */
    void load();

    /**
     * Adds a transform, unnormalised. One that is not in place leaves its input as it is, unless it goes from complex to
     * real.
     */
    void enqueue(WorkQueue queue, Transform transform, long input, long output);
}
