package dev.heddle.cpu;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import java.lang.foreign.ValueLayout;

/** Makes the commands that copy and fill memory. */
final class Transfers {
    /** A shorter transfer takes less time than handing it to a worker. */
    private static final long IMMEDIATE_NANOS = 16_500;

    /** The C library bypasses the cache only for copies of many megabytes, so pieces are as large as can be. */
    private static final long LEAST_PIECE_BYTES = 64 << 10;

    private static final long BYTES_PER_NANOSECOND = 8;
    private static final long NANOS_PER_CALL = 20;

    private final NativeFunction memmove;
    private final NativeFunction memset;

    /** Fills with words of four bytes. */
    private final NativeFunction wmemset;

    Transfers(Platform platform) {
        memmove = new NativeFunction(platform.cFunction("memmove"));
        memset = new NativeFunction(platform.cFunction("memset"));
        wmemset = new NativeFunction(platform.cFunction("wmemset"));
    }

    /** A transfer in units of whole rows, or of pieces of rows if those are few and long. */
    private abstract static class Transfer extends Job {
        private final Extent extent;
        private final long pieceBytes;
        private final long piecesPerRow;

        Transfer(CpuQueue queue, Extent extent, long pieceBytes) {
            super(queue, Math.ceilDiv(extent.rowBytes(), pieceBytes) * extent.rows() * extent.slices());
            this.extent = extent;
            this.pieceBytes = pieceBytes;
            this.piecesPerRow = Math.ceilDiv(extent.rowBytes(), pieceBytes);
        }

        /** Does the same bytes of several rows of one slice. */
        abstract void move(long slice, long firstRow, long rows, long offset, long bytes);

        @Override
        final long nanosPerUnit() {
            return NANOS_PER_CALL + pieceBytes / BYTES_PER_NANOSECOND;
        }

        @Override
        final boolean run(Runner runner, long first, long count) {
            move(first, first + count);
            return true;
        }

        private void move(long first, long end) {
            for (long unit = first; unit < end; ) {
                long rowOfAll = unit / piecesPerRow;
                long row = rowOfAll % extent.rows();
                long rows = piecesPerRow == 1 ? Math.min(end - unit, extent.rows() - row) : 1;
                long offset = unit % piecesPerRow * pieceBytes;
                move(rowOfAll / extent.rows(), row, rows, offset, Math.min(pieceBytes, extent.rowBytes() - offset));
                unit += rows;
            }
        }

        /** This job, or a command that does the same on the spot if there is little to do. */
        final Command command() {
            if (remainingNanos() > IMMEDIATE_NANOS) {
                return this;
            }
            return new Command() {
                @Override
                boolean start(CpuQueue queue) {
                    if (!queue.hasFailed()) {
                        move(0, unclaimed());
                    }
                    return true;
                }
            };
        }
    }

    Command copy(CpuQueue queue, Region to, Region from, Extent box) {
        Extent extent = isDense(to, box) && isDense(from, box) ? flattened(box) : box;
        boolean overlaps = Math.abs(to.address() - from.address()) < extent.rowBytes();
        return new Transfer(queue, extent, overlaps ? extent.rowBytes() : pieceBytes(queue, extent)) {
            @Override
            void move(long slice, long firstRow, long rows, long offset, long bytes) {
                long target = address(to, slice, firstRow) + offset;
                long source = address(from, slice, firstRow) + offset;
                for (long row = 0; row < rows; row++) {
                    memmove.call(target + row * to.pitch(), source + row * from.pitch(), bytes);
                }
            }
        }.command();
    }

    Command fill(CpuQueue queue, Region to, Extent box, int pattern, int patternBytes) {
        int word = patternBytes == 1
                ? (pattern & 0xff) * 0x01010101
                : patternBytes == 2 ? (pattern & 0xffff) * 0x10001 : pattern;
        Extent extent = isDense(to, box) ? flattened(box) : box;
        return new Transfer(queue, extent, pieceBytes(queue, extent)) {
            @Override
            void move(long slice, long firstRow, long rows, long offset, long bytes) {
                long first = address(to, slice, firstRow) + offset;
                for (long row = 0; row < rows; row++) {
                    fill(first + row * to.pitch(), bytes, word);
                }
            }
        }.command();
    }

    private void fill(long address, long bytes, int word) {
        if (word == Integer.rotateLeft(word, Byte.SIZE)) {
            memset.call(address, word & 0xff, bytes);
            return;
        }
        wmemset.call(address, word, bytes / Integer.BYTES);
        if (bytes % Integer.BYTES != 0) {
            // Only a pattern of two bytes can leave a rest.
            NativeMemory.at(address + bytes - Short.BYTES, Short.BYTES)
                    .set(ValueLayout.JAVA_SHORT_UNALIGNED, 0, (short) word);
        }
    }

    private static boolean isDense(Region region, Extent box) {
        return (box.rows() == 1 || region.pitch() == box.rowBytes())
                && (box.slices() == 1 || region.slicePitch() == box.rowBytes() * box.rows());
    }

    private static Extent flattened(Extent box) {
        return Extent.linear(box.rowBytes() * box.rows() * box.slices());
    }

    private static long pieceBytes(CpuQueue queue, Extent extent) {
        long share = Math.ceilDiv(extent.rowBytes(), queue.pool().size() * LEAST_PIECE_BYTES) * LEAST_PIECE_BYTES;
        return Math.min(extent.rowBytes(), share);
    }

    private static long address(Region region, long slice, long row) {
        return region.address() + slice * region.slicePitch() + row * region.pitch();
    }
}
