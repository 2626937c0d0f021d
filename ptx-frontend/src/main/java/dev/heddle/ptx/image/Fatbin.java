package dev.heddle.ptx.image;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fatbin container: the same module as PTX and as machine code, for several architectures. */
final class Fatbin {
    static final long MAGIC = 0xBA55ED50L;

    private static final int HEADER_BYTES = 16;
    private static final int ENTRY_HEADER_BYTES = 64;

    private static final int PTX = 1;
    private static final int CUBIN = 2;
    /** Heddle's own kind of entry: one of the PTX units that {@link #ofUnits} has joined. */
    private static final int UNIT = 0x4855;

    private static final long LZ4 = 0x2000;
    private static final long ZSTD = 0x8000;
    private static final long ARCHITECTURE_SPECIFIC = 0x300000;

    /** An entry, header and all. */
    private record Entry(MemorySegment bytes) {
        long kind() {
            return Fields.read(bytes, 0, 2);
        }

        long flags() {
            return Fields.read(bytes, 40, 8);
        }

        /**
         * Lower is better. The host's code expects what a real device would run: the newest that is not above its
         * capability. Failing that, the oldest and most general is the least likely to use what Heddle lacks.
         */
        long rank(int capability) {
            long architecture = Fields.read(bytes, 28, 4);
            long distance = architecture <= capability ? capability - architecture : architecture;
            return 2 * distance + ((flags() & ARCHITECTURE_SPECIFIC) == 0 ? 0 : 1);
        }

        Payload payload(Codec zstd) {
            MemorySegment padded = bytes.asSlice(Fields.read(bytes, 4, 4));
            if ((flags() & (LZ4 | ZSTD)) == 0) {
                return Payload.plain(padded);
            }
            return new Payload(
                    Fields.slice(padded, 0, Fields.read(bytes, 16, 4)),
                    (flags() & LZ4) != 0 ? new Lz4() : zstd,
                    Fields.read(bytes, 56, 8));
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    Fatbin(MemorySegment image) {
        MemorySegment container = Fields.slice(image, 0, length(image));
        long offset = Fields.read(container, 6, 2);
        while (offset < container.byteSize()) {
            long headerBytes = Fields.read(container, offset + 4, 4);
            long payloadBytes = Fields.read(container, offset + 8, 8);
            if (headerBytes < 48 || payloadBytes < 0) {
                throw Fields.damaged();
            }
            entries.add(new Entry(Fields.slice(container, offset, headerBytes + payloadBytes)));
            offset += headerBytes + payloadBytes;
        }
    }

    /** The length of the container that an image starts with. */
    static long length(MemorySegment image) {
        long length = Fields.read(image, 6, 2) + Fields.read(image, 8, 8);
        if (Fields.read(image, 0, 4) != MAGIC || length < HEADER_BYTES) {
            throw Fields.damaged();
        }
        return length;
    }

    /** The PTX units of the module; none if there is only machine code. */
    List<Payload> units(int capability, Codec zstd) {
        List<Payload> units = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.kind() == UNIT) {
                units.add(entry.payload(zstd));
            }
        }
        if (!units.isEmpty()) {
            return units;
        }
        Entry ptx = best(PTX, capability);
        if (ptx != null) {
            return List.of(ptx.payload(zstd));
        }
        MemorySegment cubin = cubin(capability, zstd);
        return cubin == null ? List.of() : Cubin.units(cubin);
    }

    @Nullable
    MemorySegment cubin(int capability, Codec zstd) {
        Entry cubin = best(CUBIN, capability);
        return cubin == null ? null : MemorySegment.ofArray(cubin.payload(zstd).bytes());
    }

    private @Nullable Entry best(int kind, int capability) {
        Entry best = null;
        for (Entry entry : entries) {
            if (entry.kind() == kind && (best == null || entry.rank(capability) < best.rank(capability))) {
                best = entry;
            }
        }
        return best;
    }

    /** A container whose entries are to be linked with each other. */
    static byte[] ofUnits(List<byte[]> texts) {
        long total = HEADER_BYTES;
        for (byte[] text : texts) {
            total += ENTRY_HEADER_BYTES + text.length;
        }
        ByteBuffer image = ByteBuffer.allocate(Math.toIntExact(total)).order(ByteOrder.LITTLE_ENDIAN);
        image.putInt((int) MAGIC)
                .putShort((short) 1)
                .putShort((short) HEADER_BYTES)
                .putLong(total - HEADER_BYTES);
        for (byte[] text : texts) {
            int payload = image.position() + ENTRY_HEADER_BYTES;
            image.putInt(UNIT).putInt(ENTRY_HEADER_BYTES).putLong(text.length);
            image.position(payload).put(text);
        }
        return image.array();
    }
}
