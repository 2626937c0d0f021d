package dev.heddle.ptx.image;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.lang.foreign.MemorySegment;

/** A compression that fatbins use. It loads its library only when it first decompresses. Thread-safe. */
public interface Codec {
    String name();

    /** The most bytes that one stored byte can stand for. */
    long mostExpansion();

    /** Fails unless the data is sound and gives at most so many bytes. Returns as many as it gave. */
    byte[] decompress(MemorySegment stored, int size);

    static HeddleException damaged() {
        return new HeddleException(Status.INVALID_IMAGE, "the fatbin's compressed data is damaged");
    }
}
