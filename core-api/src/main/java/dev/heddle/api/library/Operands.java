package dev.heddle.api.library;

/**
 * Device memory, for host code. The code declares each range before it touches it, and uses the address that it gets
 * back, until it ends. It may declare a range at any time, such as after reading a pointer out of another.
 *
 * <p>On the CPU the address is the same one, and a range that would crash the process fails as a kernel's bad access
 * does. On a GPU it is that of a copy, in which the ranges of one allocation keep their distances, and so may overlap.
 * An empty range is never checked.
 */
public interface Operands {
    long read(long address, long bytes);

    /** A range that the code may read and write. */
    long write(long address, long bytes);

    /** Likewise for rows with gaps between them, which other streams may be writing to. */
    long write(long address, long rowBytes, long rows, long pitch);
}
