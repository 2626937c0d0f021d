package dev.heddle.embed;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An argument that is passed by value. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never seen outside this package.
record Bytes(byte[] content) implements Argument {
    static ByteBuffer room(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
