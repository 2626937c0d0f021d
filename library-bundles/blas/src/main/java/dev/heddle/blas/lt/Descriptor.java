package dev.heddle.blas.lt;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.blas.Result;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The kinds of cuBLASLt's opaque structures. A program may keep one in its own memory and copy it, so all of a
 * descriptor's state lies in the structure: its size, then its attributes.
 */
public enum Descriptor {
    LAYOUT(64),
    PRODUCT(256),
    PREFERENCE(64),
    TRANSFORM(64),
    ALGORITHM(64);

    private static final Map<String, NativeFunction> C_FUNCTIONS = new ConcurrentHashMap<>();

    private final int bytes;

    Descriptor(int bytes) {
        this.bytes = bytes;
    }

    int bytes() {
        return bytes;
    }

    /** Makes one with the values of the attributes that come first in {@link Attribute}. */
    public static void create(LibraryCall call, Descriptor kind, long out, long... values) {
        Result.INVALID_VALUE.unless(out != 0);
        long address = cFunction(call, "malloc").call(kind.bytes);
        Result.ALLOC_FAILED.unless(address != 0);
        initialise(call, kind, address, kind.bytes, values);
        NativeMemory.putLong(out, address);
    }

    public static void initialise(LibraryCall call, Descriptor kind, long address, long bytes, long... values) {
        Result.INVALID_VALUE.unless(address != 0);
        Result.ALLOC_FAILED.unless(bytes >= LAYOUT.bytes);
        NativeMemory.putInt(address, (int) Math.min(bytes, kind.bytes));
        List<Attribute> attributes = Attribute.of(kind);
        for (int i = 0; i < attributes.size(); i++) {
            Attribute attribute = attributes.get(i);
            if (attribute.isIn(address)) {
                attribute.put(address, i < values.length ? values[i] : attribute.initial());
            }
        }
    }

    public static void destroy(LibraryCall call, long address) {
        cFunction(call, "free").call(address);
    }

    public static void set(LibraryCall call, Descriptor kind, long address, int code, long value, long bytes) {
        Attribute attribute = Attribute.find(kind, address, code);
        Result.INVALID_VALUE.unless(value != 0 && bytes == attribute.bytes() && attribute != Attribute.ALGORITHM_ID);
        attribute.in(address).copyFrom(NativeMemory.at(value, bytes));
    }

    public static void get(
            LibraryCall call, Descriptor kind, long address, int code, long out, long bytes, long written) {
        give(Attribute.find(kind, address, code).in(address), out, bytes, written);
    }

    /** A size of 0 asks for the value's size alone. */
    static void give(MemorySegment value, long out, long bytes, long written) {
        Result.INVALID_VALUE.unless(bytes == 0 ? written != 0 : out != 0 && bytes == value.byteSize());
        NativeMemory.at(out, bytes).copyFrom(value.asSlice(0, bytes));
        if (written != 0) {
            NativeMemory.putLong(written, value.byteSize());
        }
    }

    private static NativeFunction cFunction(LibraryCall call, String name) {
        return C_FUNCTIONS.computeIfAbsent(
                name, _ -> new NativeFunction(call.host().platform().cFunction(name)));
    }
}
