package dev.heddle.gpubackend;

import dev.heddle.api.backend.Device;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.os.NativeMemory;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The two words of pinned memory through which a queue's work and the host signal to each other. */
final class QueueWords {
    private static final int BYTES = 2 * Integer.BYTES;

    /** Hands out words from chunks that it keeps to the end, since freeing pinned memory waits for the whole device. */
    static final class Pool {
        private static final int CHUNK_BYTES = 4096;
        private static final long ENDING_NANOS = 1_000_000_000;

        private final Device device;
        private final Deque<Long> spare = new ArrayDeque<>();
        private final List<Long> chunks = new ArrayList<>();
        private int taken;
        private long next;
        private long end;

        Pool(Device device) {
            this.device = device;
        }

        synchronized QueueWords take() {
            long address = spare.isEmpty() ? fresh() : spare.pop();
            NativeMemory.putLong(address, 0);
            taken++;
            return new QueueWords(this, address);
        }

        private long fresh() {
            if (next == end) {
                next = device.allocatePinned(CHUNK_BYTES);
                end = next + CHUNK_BYTES;
                chunks.add(next);
            }
            next += BYTES;
            return next - BYTES;
        }

        private synchronized void giveBack(long address) {
            spare.push(address);
            taken--;
            notifyAll();
        }

        /** Frees the chunks once the queues have ended, unless one never does. */
        synchronized void close() {
            long deadline = System.nanoTime() + ENDING_NANOS;
            try {
                while (taken > 0 && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            while (taken == 0 && !chunks.isEmpty()) {
                device.freePinned(chunks.removeLast(), CHUNK_BYTES);
            }
        }
    }

    private final Pool pool;
    private final long address;
    private volatile boolean retired;
    private int finalStatus;

    private QueueWords(Pool pool, long address) {
        this.pool = pool;
        this.address = address;
    }

    /** The status word of {@link GpuArguments}. */
    long statusAddress() {
        return address;
    }

    /** Counts the host calls that have ended. */
    long gateAddress() {
        return address + Integer.BYTES;
    }

    /** What a trapping thread stored, or 0. Events still ask after their queue has gone. */
    int status() {
        // Read first, since the word may be another queue's by the time that this one is seen to be retired.
        int current = NativeMemory.getInt(address);
        VarHandle.acquireFence();
        return retired ? finalStatus : current;
    }

    synchronized void openGate(int ticket) {
        if (!retired) {
            // The device must see what the call wrote before it sees the gate open.
            VarHandle.fullFence();
            NativeMemory.putInt(gateAddress(), ticket);
        }
    }

    synchronized void retire() {
        finalStatus = status();
        retired = true;
        pool.giveBack(address);
    }
}
