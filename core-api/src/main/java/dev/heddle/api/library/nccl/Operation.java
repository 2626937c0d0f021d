package dev.heddle.api.library.nccl;

import org.jspecify.annotations.Nullable;

/**
 * One rank's part in an exchange. The arguments mean what they do in NCCL's function of the same name.
 *
 * @param reduction absent where data only moves, and then the elements are bytes
 * @param peer the root or the other end, and 0 where there is neither
 */
public record Operation(
        Kind kind,
        long from,
        long to,
        long count,
        Element element,
        @Nullable Reduction reduction,
        int peer) {
    /** All other collectives are made of sends and receives. */
    public enum Kind {
        ALL_REDUCE,
        REDUCE,
        REDUCE_SCATTER,
        BROADCAST,
        ALL_GATHER,
        SEND,
        RECEIVE;

        public boolean isCollective() {
            return this != SEND && this != RECEIVE;
        }
    }

    public long bytes() {
        return count * element.bytes();
    }
}
