package dev.heddle.nvml;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** What a call's pointers point to, which is in another process if that has no JVM. The shim's apart.h has the protocol. */
final class ProgramMemory {
    private static final int RELEASE_APART = 0;
    private static final int ORDER_READ = 0;
    private static final int ORDER_READ_STRING = 1;
    private static final int ORDER_WRITE = 2;
    private static final int ORDER_BYTES = 16;

    /** Longer than any name of a device. */
    private static final int MOST_STRING_BYTES = 128;

    /** Both directions of the socket to the program. */
    private static final class Socket {
        static final FileInputStream IN = new FileInputStream(FileDescriptor.in);
        static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.in);
    }

    private ProgramMemory() {}

    static ByteBuffer structure(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    static int getInt(LibraryCall call, long pointer) {
        return isApart(call, pointer)
                ? exchange(ORDER_READ, pointer, Integer.BYTES).getInt()
                : NativeMemory.getInt(pointer);
    }

    static String getString(LibraryCall call, long pointer) {
        if (!isApart(call, pointer)) {
            return NativeMemory.getString(pointer);
        }
        byte[] padded = exchange(ORDER_READ_STRING, pointer, MOST_STRING_BYTES).array();
        return new String(padded, StandardCharsets.UTF_8).replace("\0", "");
    }

    /** Stores all of a {@link #structure}, whatever its position. */
    static void put(LibraryCall call, long pointer, ByteBuffer structure) {
        byte[] bytes = new byte[structure.capacity()];
        structure.get(0, bytes);
        if (isApart(call, pointer)) {
            send(order(ORDER_WRITE, pointer, bytes.length));
            send(bytes);
        } else {
            NativeMemory.write(pointer, bytes, 0, bytes.length);
        }
    }

    static void putInt(LibraryCall call, long pointer, int value) {
        put(call, pointer, structure(Integer.BYTES).putInt(value));
    }

    static void putLong(LibraryCall call, long pointer, long value) {
        put(call, pointer, structure(Long.BYTES).putLong(value));
    }

    static void putString(LibraryCall call, long pointer, int capacity, String text) {
        byte[] bytes = (text + "\0").getBytes(StandardCharsets.UTF_8);
        Result.INVALID_ARGUMENT.unless(pointer != 0);
        Result.INSUFFICIENT_SIZE.unless(bytes.length <= Integer.toUnsignedLong(capacity));
        put(call, pointer, ByteBuffer.wrap(bytes));
    }

    /** Also refuses a null pointer. */
    private static boolean isApart(LibraryCall call, long pointer) {
        Result.INVALID_ARGUMENT.unless(pointer != 0);
        return call.release() == RELEASE_APART;
    }

    private static byte[] order(int kind, long pointer, int bytes) {
        return structure(ORDER_BYTES)
                .putInt(kind)
                .putInt(bytes)
                .putLong(pointer)
                .array();
    }

    private static ByteBuffer exchange(int kind, long pointer, int bytes) {
        send(order(kind, pointer, bytes));
        try {
            byte[] answer = Socket.IN.readNBytes(bytes);
            Result.UNKNOWN.unless(answer.length == bytes);
            return ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder());
        } catch (IOException programEnded) {
            throw Result.UNKNOWN.failure();
        }
    }

    private static void send(byte[] bytes) {
        try {
            Socket.OUT.write(bytes);
        } catch (IOException programEnded) {
            throw Result.UNKNOWN.failure();
        }
    }
}
