package dev.heddle.driver.library;

import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.memory.Allocation;
import dev.heddle.driver.stream.Stream;
import java.util.ArrayList;
import java.util.List;

/** A queue's temporary memory. Its work runs in order, so each piece of work can have the same block. */
final class Scratch {
    private static final long ALIGNMENT = 256;
    private static final long LEAST_BYTES = 64 << 10;

    /** A larger block is given up after its work, so that one huge call does not cost the program memory for good. */
    private static final long MOST_KEPT_BYTES = 256 << 20;

    private final Context context;

    /** Usually one. The work's earlier requests may still lie in those before the last. */
    private final List<Allocation> blocks = new ArrayList<>();

    private long used;
    private long asked;

    Scratch(Context context) {
        this.context = context;
    }

    long take(long bytes) {
        Checks.require(bytes >= 0 && bytes <= context.device().properties().totalMemory(), Result.OUT_OF_MEMORY);
        long aligned = Checks.alignUp(bytes, ALIGNMENT);
        asked += aligned;
        if (blocks.isEmpty() || used + aligned > blocks.getLast().bytes()) {
            // Room for all that this work has asked for lets the next one like it do with this block alone.
            long roomy = Math.max(LEAST_BYTES, Long.highestOneBit(asked) << 1);
            long size = roomy <= MOST_KEPT_BYTES ? roomy : Math.max(aligned, LEAST_BYTES);
            Allocation block =
                    new Allocation(context.device(), context, context.device().allocate(size), size);
            context.driver().memory().add(block);
            blocks.add(block);
            used = 0;
        }
        used += aligned;
        return blocks.getLast().address() + used - aligned;
    }

    void endWork(Stream stream) {
        while (blocks.size() > 1 || (!blocks.isEmpty() && blocks.getFirst().bytes() > MOST_KEPT_BYTES)) {
            Allocation block = blocks.removeFirst();
            context.driver().memory().remove(block);
            context.device().pools().retire(block.address(), block.bytes(), stream);
        }
        used = 0;
        asked = 0;
    }

    void close() {
        for (Allocation block : blocks) {
            context.driver().memory().remove(block);
            context.device().backend().free(block.address(), block.bytes());
        }
        blocks.clear();
    }
}
