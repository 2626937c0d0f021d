package dev.heddle.api.backend;

/** A kernel on one device. Thread-safe. */
public interface LoadedKernel extends AutoCloseable {
    /** The registers of a thread, as CUDA's occupancy rules count them: 1 to 255. */
    int registers();

    /** How many such blocks one multiprocessor can hold at once, as far as the hardware limits that. */
    int residentBlocks(int threads, int dynamicSharedBytes);

    /** Gets the code for launches of this shape now, and fails as such a launch would for want of it. */
    default void prepare(Launch launch) {}

    @Override
    void close();
}
