package dev.heddle.kernels;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import java.lang.foreign.MemorySegment;

/** Elements in device memory. */
public record Tensor(Layout layout, long address) {
    public static Tensor scratch(WorkQueue queue, Layout layout) {
        return new Tensor(layout, queue.scratch(layout.bytes()));
    }

    /** A vector in scratch memory. */
    public static Tensor upload(WorkQueue queue, int[] values) {
        return new Tensor(Layout.rowMajor(DataType.I32, values.length), queue.upload(MemorySegment.ofArray(values)));
    }

    public DataType type() {
        return layout.type();
    }

    public long size(int dimension) {
        return layout.size(dimension);
    }

    public Tensor slice(int dimension, long first, long count) {
        return new Tensor(
                layout.resized(dimension, count), address + first * layout.stride(dimension) * type().bytes());
    }

    /** The same memory as a row-major array of other sizes. */
    public Tensor reshaped(long... sizes) {
        return new Tensor(Layout.rowMajor(type(), sizes), address);
    }

    /** The same elements, with the indices of one dimension running backwards. */
    public Tensor reversed(int dimension) {
        long[] strides = layout.strides();
        strides[dimension] = -strides[dimension];
        return new Tensor(
                new Layout(type(), layout.sizes(), strides), slice(dimension, size(dimension) - 1, 1).address);
    }
}
