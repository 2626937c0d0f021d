package dev.heddle.ptx.image;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** Reads the little-endian numbers of an image, and refuses any that lie past its end. */
final class Fields {
    private Fields() {}

    /** An unsigned number of up to eight bytes. Reading bytewise needs no alignment and spins no classes. */
    static long read(MemorySegment image, long offset, int bytes) {
        MemorySegment field = slice(image, offset, bytes);
        long value = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            value = (value << 8) | (field.get(ValueLayout.JAVA_BYTE, i) & 0xff);
        }
        return value;
    }

    /** A string that ends with a NUL, or its start if it is longer than some bytes. */
    static String string(MemorySegment image, long offset, int mostBytes) {
        long end = offset;
        while (end - offset < mostBytes && read(image, end, 1) != 0) {
            end++;
        }
        return new String(image.asSlice(offset, end - offset).toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }

    static MemorySegment slice(MemorySegment image, long offset, long bytes) {
        if (offset < 0 || bytes < 0 || bytes > image.byteSize() - offset) {
            throw damaged();
        }
        return image.asSlice(offset, bytes);
    }

    /** Whether these bytes lie at an offset, which is not negative. */
    static boolean holds(MemorySegment image, long offset, MemorySegment bytes) {
        return bytes.byteSize() <= image.byteSize() - offset
                && image.asSlice(offset, bytes.byteSize()).mismatch(bytes) < 0;
    }

    static HeddleException damaged() {
        return new HeddleException(Status.INVALID_IMAGE, "the binary is damaged or cut short");
    }
}
