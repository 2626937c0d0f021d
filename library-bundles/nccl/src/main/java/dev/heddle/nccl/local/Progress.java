package dev.heddle.nccl.local;

import dev.heddle.api.backend.Queue;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.os.NativeMemory;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Deque;

/** How far a rank's parts are done, as a word in pinned memory for which its queue waits. Its {@link Clique} guards it. */
final class Progress {
    private final long word;
    private final Deque<Part> unfinished = new ArrayDeque<>();
    private int parts;

    Progress(long word) {
        this.word = word;
        NativeMemory.putInt(word, 0);
    }

    Part begin(WorkQueue queue, int rank, Operation operation) {
        unfinished.add(new Part(queue, rank, ++parts, operation));
        return unfinished.getLast();
    }

    void holdUntilDone(Queue queue, Part part) {
        queue.awaitValue(word, Integer.BYTES, Queue.Condition.AT_LEAST, Integer.toUnsignedLong(part.number));
    }

    void finish(Part part) {
        part.done = true;
        while (!unfinished.isEmpty() && unfinished.getFirst().done) {
            VarHandle.releaseFence();
            NativeMemory.putInt(word, unfinished.remove().number);
        }
    }

    boolean isIdle() {
        return unfinished.isEmpty();
    }
}
