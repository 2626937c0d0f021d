package dev.heddle.ptx;

import static dev.heddle.ptx.Fixture.HEADER;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;

/** Writes fatbins and ELF files. */
@SuppressWarnings("ByteBufferBackingArray") // All buffers here come from ByteBuffer.allocate.
final class MadeUpImages {
    static final int PTX = 1;
    static final int CUBIN = 2;
    static final int LZ4 = 0x2000;
    static final int ZSTD = 0x8000;

    static byte[] entry(int kind, int architecture, int flags, byte[] contents) {
        byte[] stored = contents;
        if (flags != 0) {
            Compressor codec = flags == LZ4 ? new Lz4Compressor() : new ZstdCompressor();
            stored = new byte[codec.maxCompressedLength(contents.length)];
            stored = Arrays.copyOf(stored, codec.compress(contents, 0, contents.length, stored, 0, stored.length));
        }
        int padded = (stored.length + 7) & -8;
        ByteBuffer entry =
                buffer(80 + padded).putInt(kind).putInt(80).putLong(padded).putInt(stored.length);
        return entry.putInt(28, architecture)
                .putLong(40, flags)
                .putLong(56, contents.length)
                .put(80, stored)
                .array();
    }

    static byte[] ptx(int architecture, int flags, String items) {
        return entry(PTX, architecture, flags, (HEADER + items + "\0").getBytes(StandardCharsets.UTF_8));
    }

    static byte[] fatbin(byte[]... entries) {
        int size = Stream.of(entries).mapToInt(entry -> entry.length).sum();
        ByteBuffer image = buffer(16 + size)
                .putInt(0xBA55ED50)
                .putShort((short) 1)
                .putShort((short) 16)
                .putLong(size);
        Stream.of(entries).forEach(image::put);
        return image.array();
    }

    static byte[] cubin(String section, String contents) {
        return elf(190, section, contents.getBytes(StandardCharsets.UTF_8));
    }

    static byte[] hostObject(String section, byte[] contents) {
        return elf(62, section, contents);
    }

    /** A static library of one object. */
    static byte[] archive(byte[] object) {
        byte[] head = "!<arch>\n%-48s%-10d`\n".formatted("a.o/", object.length).getBytes(StandardCharsets.US_ASCII);
        return buffer(head.length + object.length).put(head).put(object).array();
    }

    /** An ELF file with a section of names and one other. */
    private static byte[] elf(int machine, String section, byte[] contents) {
        int names = section.length() + 1;
        byte[] data = buffer(names + contents.length)
                .put(section.getBytes(StandardCharsets.UTF_8))
                .put(names, contents)
                .array();
        ByteBuffer elf = buffer(192 + data.length)
                .putInt(0x464C457F)
                .put((byte) 2)
                .putShort(18, (short) machine)
                .putLong(40, 64)
                .putShort(60, (short) 2);
        elf.putInt(64, names - 1).putLong(64 + 24, 192).putLong(64 + 32, names);
        return elf.putLong(128 + 24, 192 + names)
                .putLong(128 + 32, data.length - names)
                .put(192, data)
                .array();
    }

    static ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private MadeUpImages() {}
}
