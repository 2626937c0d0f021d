package dev.heddle.api.library;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The type and sizes of a tensor, and its strides in elements. Immutable. */
public final class Layout {
    private final DataType type;
    private final long[] sizes;
    private final long[] strides;

    public Layout(DataType type, long[] sizes, long[] strides) {
        this.type = type;
        this.sizes = sizes.clone();
        this.strides = strides.clone();
    }

    public static Layout rowMajor(DataType type, long... sizes) {
        int[] order = new int[sizes.length];
        Arrays.setAll(order, d -> d);
        return packed(type, sizes, order);
    }

    /** Row-major, except that the second dimension varies fastest. */
    public static Layout channelsLast(DataType type, long... sizes) {
        int[] order = new int[sizes.length];
        Arrays.setAll(order, d -> d == 0 ? 0 : d == sizes.length - 1 ? 1 : d + 1);
        return packed(type, sizes, order);
    }

    /** Without gaps, and with its dimensions in memory in an order that starts with the slowest. */
    private static Layout packed(DataType type, long[] sizes, int[] order) {
        long[] strides = new long[sizes.length];
        long step = 1;
        for (int i = order.length - 1; i >= 0; i--) {
            strides[order[i]] = step;
            step *= sizes[order[i]];
        }
        return new Layout(type, sizes, strides);
    }

    public DataType type() {
        return type;
    }

    /** Double for doubles, and float for any other type. */
    public DataType precision() {
        return type == DataType.F64 ? type : DataType.F32;
    }

    public int rank() {
        return sizes.length;
    }

    public long size(int dimension) {
        return sizes[dimension];
    }

    public long stride(int dimension) {
        return strides[dimension];
    }

    public long[] sizes() {
        return sizes.clone();
    }

    public long[] strides() {
        return strides.clone();
    }

    public long count() {
        return product(sizes);
    }

    public static long product(long[] factors) {
        long product = 1;
        for (long factor : factors) {
            product *= factor;
        }
        return product;
    }

    /** From the start of the first element to the end of the last, if no stride is negative. */
    public long bytes() {
        long last = 0;
        for (int d = 0; d < rank(); d++) {
            last += (sizes[d] - 1) * strides[d];
        }
        return (last + 1) * type.bytes();
    }

    public boolean hasSizesOf(Layout other) {
        return Arrays.equals(sizes, other.sizes);
    }

    /** Whether each size is the other's or 1. */
    public boolean broadcastsTo(Layout other) {
        return rank() == other.rank() && everyLongDimension(d -> sizes[d] == other.sizes[d]);
    }

    /** Whether every element has the same type and place in both. */
    public boolean coincidesWith(Layout other) {
        return type == other.type && hasSizesOf(other) && everyLongDimension(d -> strides[d] == other.strides[d]);
    }

    private boolean everyLongDimension(IntPredicate test) {
        for (int d = 0; d < rank(); d++) {
            if (sizes[d] > 1 && !test.test(d)) {
                return false;
            }
        }
        return true;
    }

    /** A layout without gaps whose dimensions lie in memory in the order of this one's. */
    public Layout packedAs(DataType newType, long... newSizes) {
        return packed(newType, newSizes, order());
    }

    public Layout resized(int dimension, long size) {
        long[] newSizes = sizes();
        newSizes[dimension] = size;
        return new Layout(type, newSizes, strides);
    }

    /** The dimensions, from the longest stride to the shortest. */
    public int[] order() {
        int[] order = new int[rank()];
        for (int d = 0; d < rank(); d++) {
            int place = d;
            for (; place > 0 && Math.abs(strides[order[place - 1]]) < Math.abs(strides[d]); place--) {
                order[place] = order[place - 1];
            }
            order[place] = d;
        }
        return order;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout layout
                && type == layout.type
                && hasSizesOf(layout)
                && Arrays.equals(strides, layout.strides);
    }

    @Override
    public int hashCode() {
        return (type.code() * 31 + Arrays.hashCode(sizes)) * 31 + Arrays.hashCode(strides);
    }

    @Override
    public String toString() {
        return type + Arrays.toString(sizes) + " with strides " + Arrays.toString(strides);
    }
}
