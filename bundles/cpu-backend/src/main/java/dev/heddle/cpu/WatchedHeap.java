package dev.heddle.cpu;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Memory for a {@link Sanitizer}. Each block has a gap behind it and stays unused for a while once it is freed, so that a
 * stray access seldom lands in another. Thread-safe.
 */
final class WatchedHeap {
    private static final long GAP_BYTES = 4096;
    private static final long MOST_HELD_BYTES = 256 << 20;

    record Block(long start, long end, boolean freed) {
        long footprint() {
            return end - start + GAP_BYTES;
        }
    }

    private final Heap heap;
    private final NavigableMap<Long, Block> blocks = new TreeMap<>();
    private final Deque<Block> held = new ArrayDeque<>();
    private long heldBytes;

    WatchedHeap(Heap heap) {
        this.heap = heap;
    }

    synchronized long allocate(long bytes) {
        if (bytes + GAP_BYTES > heap.available()) {
            holdAtMost(0);
        }
        long address = heap.allocate(bytes + GAP_BYTES);
        blocks.put(address, new Block(address, address + bytes, false));
        return address;
    }

    synchronized void free(long address, long bytes) {
        Block block = new Block(address, address + bytes, true);
        blocks.put(address, block);
        held.add(block);
        heldBytes += block.footprint();
        holdAtMost(MOST_HELD_BYTES);
    }

    synchronized Optional<Block> around(long address) {
        return Optional.ofNullable(blocks.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(block -> address < block.end());
    }

    private void holdAtMost(long bytes) {
        while (heldBytes > bytes) {
            Block oldest = held.remove();
            heldBytes -= oldest.footprint();
            blocks.remove(oldest.start());
            heap.free(oldest.start(), oldest.footprint());
        }
    }
}
