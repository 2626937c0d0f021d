package dev.heddle.api.library.nccl;

import dev.heddle.api.library.LibraryException;
import java.lang.foreign.MemorySegment;

/**
 * A vendor's library of collectives, named as the backend that it serves. Thread-safe, and without state: a communicator
 * is the vendor's own handle. It fails with a {@link LibraryException} that has one of NCCL's statuses.
 */
public interface CollectiveProvider {
    int ID_BYTES = 128;

    byte[] newId();

    /** The calls until {@link #endGroup} on this thread take effect only then, and none of them blocks. */
    void startGroup();

    void endGroup();

    /** In a group, and with the rank's device current. The group's end stores the communicator in the result. */
    void join(MemorySegment result, int size, byte[] id, int rank);

    /** Likewise. The result is 0 if the colour is {@code NCCL_SPLIT_NOCOLOR}. */
    void split(MemorySegment result, long parent, int colour, int key);

    int size(long communicator);

    int rank(long communicator);

    /** In a group. The stream is the vendor's. */
    void enqueue(long communicator, Operation operation, long stream);

    /** The status of work that has failed after it was enqueued, or 0. */
    int asyncError(long communicator);

    /** Waits for the communicator's work. */
    void finish(long communicator);

    void destroy(long communicator);

    /** Destroys the communicator without waiting for other ranks. */
    void abort(long communicator);
}
