package dev.heddle.api.library.fft;

import dev.heddle.api.library.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A batch of transforms. A provider gets only {@link DataType#F32} and {@link DataType#F64}, and positive strides. In
 * place, each row of the output starts where that of the input does, and a real row has no gaps.
 *
 * @param precision the type of a real element, or of either part of a complex one
 * @param axes one to three, in C's order
 */
public record Transform(Kind kind, DataType precision, Axis batch, List<Axis> axes, boolean inPlace) {
    public Transform {
        axes = List.copyOf(axes);
    }

    /** The batch and then the axes, with the lengths that they have in the input. */
    public List<Axis> inputAxes() {
        return withBatch(kind.inLength(axes.getLast().length()));
    }

    public List<Axis> outputAxes() {
        return withBatch(kind.outLength(axes.getLast().length()));
    }

    public long inElementBytes() {
        return (long) kind.inParts() * precision.bytes();
    }

    public long outElementBytes() {
        return (long) kind.outParts() * precision.bytes();
    }

    /** The bytes from the start of the input to the end of its last element. */
    public long inputBytes() {
        return span(inputAxes(), Axis::inStride, inElementBytes());
    }

    public long outputBytes() {
        return span(outputAxes(), Axis::outStride, outElementBytes());
    }

    /** Whether the input's elements fill its bytes. */
    public boolean inputIsDense() {
        return inputBytes() == Axis.count(inputAxes()) * inElementBytes();
    }

    public boolean outputIsDense() {
        return outputBytes() == Axis.count(outputAxes()) * outElementBytes();
    }

    /** Providers look a transform up at each execution, and the generated hash costs as much as a short one. */
    @Override
    public int hashCode() {
        return Long.hashCode(batch.length() * 31 + axes.getLast().length()) * 31 + kind.hashCode();
    }

    private List<Axis> withBatch(long lastLength) {
        List<Axis> all = new ArrayList<>(List.of(batch));
        all.addAll(axes.subList(0, axes.size() - 1));
        all.add(axes.getLast().withLength(lastLength));
        return all;
    }

    private static long span(List<Axis> axes, ToLongFunction<Axis> stride, long elementBytes) {
        long elements = 1;
        for (Axis axis : axes) {
            elements = Math.addExact(elements, Math.multiplyExact(axis.length() - 1, stride.applyAsLong(axis)));
        }
        return Math.multiplyExact(elements, elementBytes);
    }
}
