package dev.heddle.driver.library;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.LiveMemory;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.Region;
import dev.heddle.api.library.Operands;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.Driver;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Operands that are copied from a device whose queue is idle, and back. */
final class StagedOperands implements Operands, AutoCloseable {
    /** Memory is fetched in pieces of this size, and each only once, since the code may have changed it since. */
    private static final long PIECE_BYTES = 64 << 10;

    /** The host's copy of a run of device memory. Only the pieces that are fetched take memory. */
    private record Mirror(long start, long end, long copy, BitSet fetched) {}

    private record Written(long address, long copy, Extent extent, long pitch) {}

    private final Driver driver;
    private final Platform platform;
    private final Queue queue;
    private final TreeMap<Long, Mirror> mirrors = new TreeMap<>();
    private final Set<Written> written = new LinkedHashSet<>();

    StagedOperands(Driver driver, Queue queue) {
        this.driver = driver;
        this.platform = driver.host().platform();
        this.queue = queue;
    }

    @Override
    public long read(long address, long bytes) {
        if (bytes == 0) {
            return address;
        }
        Mirror mirror = mirrorOf(address, bytes);
        int first = (int) ((address - mirror.start) / PIECE_BYTES);
        int end = (int) Math.ceilDiv(address + bytes - mirror.start, PIECE_BYTES);
        for (int from = mirror.fetched.nextClearBit(first); from < end; from = mirror.fetched.nextClearBit(from)) {
            int next = mirror.fetched.nextSetBit(from);
            fetch(mirror, from, next < 0 ? end : Math.min(next, end));
        }
        return mirror.copy + address - mirror.start;
    }

    @Override
    public long write(long address, long bytes) {
        return write(address, bytes, 1, bytes);
    }

    @Override
    public long write(long address, long rowBytes, long rows, long pitch) {
        if (rows == 0 || rowBytes == 0) {
            return address;
        }
        long span = (rows - 1) * pitch + rowBytes;
        long copy = read(address, span);
        written.add(
                rows == 1 || pitch <= rowBytes
                        ? new Written(address, copy, Extent.linear(span), span)
                        : new Written(address, copy, new Extent(rowBytes, rows, 1), pitch));
        return copy;
    }

    void writeBack() {
        for (Written range : written) {
            long slice = range.pitch * range.extent.rows();
            queue.copy(
                    new Region(range.address, true, range.pitch, slice),
                    new Region(range.copy, false, range.pitch, slice),
                    range.extent);
        }
        queue.synchronize();
    }

    private void fetch(Mirror mirror, int firstPiece, int endPiece) {
        long offset = firstPiece * PIECE_BYTES;
        long bytes = Math.min(endPiece * PIECE_BYTES, mirror.end - mirror.start) - offset;
        queue.copy(Region.host(mirror.copy + offset), Region.device(mirror.start + offset), Extent.linear(bytes));
        queue.synchronize();
        mirror.fetched.set(firstPiece, endPiece);
    }

    private Mirror mirrorOf(long address, long bytes) {
        Map.Entry<Long, Mirror> below = mirrors.floorEntry(address);
        Mirror mirror = below != null && address < below.getValue().end ? below.getValue() : newMirror(address, bytes);
        if (bytes < 0 || bytes > mirror.end - address) {
            throw DirectOperands.illegal(address, bytes);
        }
        return mirror;
    }

    private Mirror newMirror(long address, long bytes) {
        LiveMemory.Range run = driver.memory().runAround(address);
        if (run == null) {
            throw DirectOperands.illegal(address, bytes);
        }
        long reserved = reservedBytes(run.start(), run.end());
        long copy = platform.reserve(0, reserved);
        Mirror mirror = new Mirror(run.start(), run.end(), copy, new BitSet());
        mirrors.put(run.start(), mirror);
        platform.protect(copy, reserved, Platform.Access.READ_WRITE);
        return mirror;
    }

    private long reservedBytes(long start, long end) {
        return Checks.alignUp(end - start, platform.pageSize());
    }

    @Override
    public void close() {
        mirrors.values().forEach(mirror -> platform.release(mirror.copy, reservedBytes(mirror.start, mirror.end)));
    }
}
