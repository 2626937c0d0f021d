package dev.heddle.fft;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.fft.provider.Axis;
import dev.heddle.fft.provider.FftProvider;
import dev.heddle.fft.provider.Kind;
import dev.heddle.fft.provider.Transform;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of execution of a plan reaches the provider. What a provider cannot take as it is goes through dense
 * arrays in scratch memory.
 *
 * @param gather fills the transform's input, if that is not the program's
 * @param scatter empties its output, likewise
 */
record Route(
        @Nullable Repack gather,
        Transform transform,
        @Nullable Repack scatter) {
    static Route of(Shape shape, Kind kind, boolean inPlace) {
        Transform asked = shape.transform(kind, inPlace);
        DataType stored = asked.precision();
        boolean widens = stored != DataType.F32 && stored != DataType.F64;
        if (!widens && (!inPlace || rowsCoincide(asked))) {
            return new Route(null, asked, null);
        }
        DataType computed = widens ? DataType.F32 : stored;
        Shape.Layouts dense = shape.dense(false);
        Layout out = widens ? dense.out() : shape.layouts(inPlace).out();
        Transform inner = shape.transform(kind, computed, new Shape.Layouts(dense.in(), out), false);
        return new Route(
                new Repack(
                        stored,
                        computed,
                        kind.inParts(),
                        between(asked.inputAxes(), inner.inputAxes(), Axis::inStride)),
                inner,
                widens
                        ? new Repack(
                                computed,
                                stored,
                                kind.outParts(),
                                between(inner.outputAxes(), asked.outputAxes(), Axis::outStride))
                        : null);
    }

    void enqueue(WorkQueue queue, long input, long output) {
        long source = input;
        if (gather != null) {
            source = queue.scratch(transform.inputBytes());
            gather.enqueue(queue, input, source);
        }
        long target = scatter == null ? output : queue.scratch(transform.outputBytes());
        queue.provider(FftProvider.class).enqueue(queue, transform, source, target);
        if (scatter != null) {
            scatter.enqueue(queue, target, output);
        }
    }

    private static boolean rowsCoincide(Transform transform) {
        Kind kind = transform.kind();
        List<Axis> axes = transform.inputAxes();
        if (kind.isReal()) {
            Axis row = axes.removeLast();
            if (row.inStride() != 1 || row.outStride() != 1) {
                return false;
            }
        }
        return axes.stream().allMatch(axis -> axis.inStride() * kind.inParts() == axis.outStride() * kind.outParts());
    }

    /** The axes of a copy between the same side of two transforms. */
    private static List<Axis> between(List<Axis> from, List<Axis> to, ToLongFunction<Axis> stride) {
        return Axis.merged(IntStream.range(0, from.size())
                .mapToObj(i ->
                        new Axis(from.get(i).length(), stride.applyAsLong(from.get(i)), stride.applyAsLong(to.get(i))))
                .toList());
    }
}
