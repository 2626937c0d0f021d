package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Reads and writes what a call's arguments stand for or point to. */
public final class Arguments {
    /** {@code CUDNN_DIM_MAX}. */
    public static final int MOST_DIMENSIONS = 8;

    private static final Map<Integer, DataType> TYPES = Map.of(
            0,
            DataType.F32,
            1,
            DataType.F64,
            2,
            DataType.F16,
            3,
            DataType.I8,
            4,
            DataType.I32,
            6,
            DataType.U8,
            9,
            DataType.BF16,
            10,
            DataType.I64);
    private static final Set<DataType> FLOATING = EnumSet.of(DataType.F32, DataType.F64, DataType.F16, DataType.BF16);
    private static final int TYPE_COUNT = 17;

    private Arguments() {}

    public static long pointer(long address) {
        Checks.require(address != 0, "a pointer is null");
        return address;
    }

    public static DataType type(int code) {
        Checks.require(code >= 0 && code < TYPE_COUNT, "the data type is unknown");
        DataType type = TYPES.get(code);
        if (type == null) {
            throw Checks.lacking("vectorised, Boolean, 8-bit float or 4-bit float tensors");
        }
        return type;
    }

    static int code(DataType type) {
        return TYPES.entrySet().stream()
                .filter(entry -> entry.getValue() == type)
                .findAny()
                .orElseThrow()
                .getKey();
    }

    public static DataType floating(DataType type) {
        if (!FLOATING.contains(type)) {
            throw Checks.lacking("arithmetic on integer tensors");
        }
        return type;
    }

    /** The constant of an enum that is in the order of cuDNN's. */
    static <T> T choice(int code, T[] constants) {
        Checks.require(code >= 0 && code < constants.length, "a mode is unknown");
        return constants[code];
    }

    /** A value of an enum with two. */
    public static boolean flag(int code) {
        Checks.require(code == 0 || code == 1, "a mode is unknown");
        return code == 1;
    }

    /** A number on the host, which is a double for tensors of doubles and otherwise a float. */
    static double factor(Tensor result, long address) {
        return result.type() == DataType.F64
                ? NativeMemory.getDouble(pointer(address))
                : NativeMemory.getFloat(pointer(address));
    }

    static Blend blend(Tensor result, long alpha, long beta) {
        return new Blend(factor(result, alpha), factor(result, beta));
    }

    /** Requires tensors to have the same sizes and type. */
    static void alike(Tensor first, Tensor... others) {
        for (Tensor other : others) {
            Checks.require(other.layout().hasSizesOf(first.layout()), "the tensors' sizes differ");
            Checks.require(other.type() == first.type(), "the tensors' types differ");
        }
    }

    static long[] ints(long address, int count) {
        long[] values = new long[count];
        Arrays.setAll(values, i -> NativeMemory.getInt(pointer(address) + (long) i * Integer.BYTES));
        return values;
    }

    static void putInt(long address, long value) {
        NativeMemory.putInt(pointer(address), (int) value);
    }

    public static void putLong(long address, long value) {
        NativeMemory.putLong(pointer(address), value);
    }

    /** Fills as much of an array as was asked for. */
    static void putInts(long address, int requested, long[] values) {
        for (int i = 0; i < Math.min(requested, values.length); i++) {
            putInt(pointer(address) + (long) i * Integer.BYTES, values[i]);
        }
    }

    /** Stores each value at an address of its own, for the calls that have a fixed number of dimensions. */
    static void putEach(long[] values, long... addresses) {
        Checks.require(values.length == addresses.length, "the descriptor has another number of dimensions");
        for (int i = 0; i < values.length; i++) {
            putInt(addresses[i], values[i]);
        }
    }

    static long[] column(List<Axis> axes, ToIntFunction<Axis> property) {
        return axes.stream().mapToLong(property::applyAsInt).toArray();
    }

    public static List<Axis> axes(long[] paddings, long[] strides, long[] dilations) {
        List<Axis> axes = new ArrayList<>();
        for (int i = 0; i < paddings.length; i++) {
            Checks.require(
                    paddings[i] >= 0 && strides[i] > 0 && dilations[i] > 0,
                    "a padding is negative, or a stride or dilation is not positive");
            Checks.supported(
                    (paddings[i] | strides[i] | dilations[i]) <= Integer.MAX_VALUE,
                    "a padding, stride or dilation exceeds 31 bits");
            axes.add(new Axis((int) paddings[i], (int) strides[i], (int) dilations[i]));
        }
        return List.copyOf(axes);
    }
}
