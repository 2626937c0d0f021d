package dev.heddle.api.library.fft;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One dimension of a transform, or its batch. Strides count elements, real or complex, of their own side.
 *
 * @param length for the last axis of a real transform, the number of real values
 */
public record Axis(long length, long inStride, long outStride) {
    /**
     * Fewer axes that reach the same pairs of elements, those with the longest output strides first. There is at least
     * one.
     */
    public static List<Axis> merged(List<Axis> axes) {
        List<Axis> sorted = new ArrayList<>(axes);
        sorted.removeIf(axis -> axis.length == 1);
        sorted.sort(Comparator.comparingLong(Axis::outStride).reversed());
        List<Axis> merged = new ArrayList<>();
        for (Axis axis : sorted) {
            boolean joins = !merged.isEmpty() && merged.getLast().continues(axis);
            merged.add(joins ? axis.withLength(merged.removeLast().length * axis.length) : axis);
        }
        return merged.isEmpty() ? List.of(axes.getFirst()) : merged;
    }

    /** The product of the lengths. */
    public static long count(List<Axis> axes) {
        return axes.stream().mapToLong(Axis::length).reduce(1, Math::multiplyExact);
    }

    public Axis withLength(long newLength) {
        return new Axis(newLength, inStride, outStride);
    }

    private boolean continues(Axis inner) {
        return inStride == inner.inStride * inner.length && outStride == inner.outStride * inner.length;
    }
}
