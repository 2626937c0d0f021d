package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import java.util.function.LongConsumer;

/** A library's arithmetic, whose parts the workers share as they do a kernel's blocks. */
final class HostJob extends Job {
    private final LongConsumer part;
    private volatile long nanosPerPart;

    HostJob(CpuQueue queue, long parts, LongConsumer part) {
        super(queue, parts);
        this.part = part;
    }

    @Override
    long nanosPerUnit() {
        return nanosPerPart;
    }

    @Override
    boolean run(Runner runner, long first, long count) {
        long start = System.nanoTime();
        for (long i = first; i < first + count; i++) {
            part.accept(i);
        }
        nanosPerPart = Math.max(1, (System.nanoTime() - start) / count);
        return true;
    }

    /** The same for one part that is first in its queue: waking a worker would take longer than most of them do. */
    static Command inPlace(LongConsumer part) {
        Thread submitter = Thread.currentThread();
        return new Command() {
            @Override
            boolean start(CpuQueue queue) {
                if (queue.hasFailed() || !Thread.currentThread().equals(submitter)) {
                    return new HostJob(queue, 1, part).start(queue);
                }
                try {
                    part.accept(0);
                } catch (HeddleException e) {
                    queue.fail(e);
                }
                return true;
            }
        };
    }
}
