package dev.heddle.embed;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** An argument that is passed by value. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never seen outside this package.
record Bytes(byte[] content) implements Argument {
    /** The low bytes of a number, in the devices' order. */
    static Bytes of(long bits, int count) {
        ByteBuffer all = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        all.putLong(bits);
        return new Bytes(Arrays.copyOf(all.array(), count));
    }
}
