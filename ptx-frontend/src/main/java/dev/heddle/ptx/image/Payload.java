package dev.heddle.ptx.image;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.ptx.syntax.Limits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * PTX or a cubin as it is stored, which is all that a warm start needs to see.
 *
 * @param size the number of bytes after decompression
 */
public record Payload(MemorySegment stored, @Nullable Codec codec, long size) {
    public Payload {
        if (size < 0 || Math.max(size, stored.byteSize()) > Limits.MODULE_BYTES) {
            throw new HeddleException(
                    Status.INVALID_IMAGE,
                    "the module passes the limit of " + (Limits.MODULE_BYTES >> 20) + " MiB; split it into several");
        }
    }

    public static Payload plain(MemorySegment bytes) {
        return new Payload(bytes, null, bytes.byteSize());
    }

    /** The same, in memory of its own. */
    public Payload copy() {
        return new Payload(MemorySegment.ofArray(stored.toArray(ValueLayout.JAVA_BYTE)), codec, size);
    }

    /** Decompresses it. Text may end in NULs. */
    public byte[] bytes() {
        if (codec == null) {
            return stored.toArray(ValueLayout.JAVA_BYTE);
        }
        if (size > codec.mostExpansion() * stored.byteSize()) {
            throw Codec.damaged();
        }
        return codec.decompress(stored, (int) size);
    }
}
