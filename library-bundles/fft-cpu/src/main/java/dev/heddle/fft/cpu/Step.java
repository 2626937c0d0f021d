package dev.heddle.fft.cpu;

/** A batch of transforms that one call computes. */
interface Step extends AutoCloseable {
    void run(long input, long output);

    @Override
    void close();
}
