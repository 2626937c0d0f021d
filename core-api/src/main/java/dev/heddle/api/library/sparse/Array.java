package dev.heddle.api.library.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;

/** Values or indices in device memory. */
public record Array(DataType type, long address) {
    public static Array scratch(WorkQueue queue, DataType type, long count) {
        return new Array(type, queue.scratch(count * type.bytes()));
    }

    public static Array ints(long address) {
        return new Array(DataType.I32, address);
    }

    /** The array that starts so many elements further on. */
    public Array from(long index) {
        return new Array(type, address + index * type.bytes());
    }
}
