package dev.heddle.ptx.image;

import io.airlift.compress.lz4.Lz4Decompressor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** One raw LZ4 block, the default of CUDA 12. */
final class Lz4 implements Codec {
    @Override
    public String name() {
        return "lz4";
    }

    /** A byte lengthens a match by at most this. */
    @Override
    public long mostExpansion() {
        return 255;
    }

    @Override
    public byte[] decompress(MemorySegment stored, int size) {
        byte[] raw = stored.toArray(ValueLayout.JAVA_BYTE);
        byte[] result = new byte[size];
        try {
            int length = new Lz4Decompressor().decompress(raw, 0, raw.length, result, 0, size);
            return length == size ? result : Arrays.copyOf(result, length);
        } catch (RuntimeException e) {
            throw Codec.damaged();
        }
    }
}
