package dev.heddle.cpu;

import dev.heddle.api.backend.Queue;
import dev.heddle.api.os.NativeMemory;
import java.lang.invoke.VarHandle;

/** Holds a queue until memory meets a condition. */
final class ValueWait extends Job implements Runner.Suspended {
    private final long address;
    private final int bytes;
    private final Queue.Condition condition;
    private final long operand;

    ValueWait(CpuQueue queue, long address, int bytes, Queue.Condition condition, long operand) {
        super(queue, 1);
        this.address = address;
        this.bytes = bytes;
        this.condition = condition;
        this.operand = operand;
    }

    @Override
    long nanosPerUnit() {
        return 1;
    }

    @Override
    boolean mayWait() {
        return true;
    }

    @Override
    boolean run(Runner runner, long first, long count) {
        runner.suspend(this);
        return false;
    }

    @Override
    public boolean onlyPolls() {
        return true;
    }

    @Override
    public boolean resume() {
        long memory = bytes == Long.BYTES ? NativeMemory.getLong(address) : NativeMemory.getInt(address);
        VarHandle.acquireFence();
        int unused = Long.SIZE - Byte.SIZE * bytes;
        boolean met = switch (condition) {
            case AT_LEAST -> (memory - operand) << unused >= 0;
            case EQUAL -> (memory ^ operand) << unused == 0;
            case AND -> (memory & operand) << unused != 0;
            case NOR -> ~(memory | operand) << unused != 0;
        };
        if (met) {
            finish(1);
        }
        return met;
    }
}
