package dev.heddle.fft;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.library.fft.Kind;
import dev.heddle.api.library.fft.Transform;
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
    /** @param keepsGaps as {@link FftProvider#keepsGaps} */
    static Route of(Shape shape, Kind kind, boolean inPlace, boolean keepsGaps) {
        Transform asked = shape.transform(kind, inPlace);
        DataType stored = asked.precision();
        boolean widens = stored != DataType.F32 && stored != DataType.F64;
        boolean inputAtRisk = !keepsGaps && !asked.inputIsDense();
        boolean outputAtRisk = !keepsGaps && !asked.outputIsDense();
        // The padding of real rows is no gap if the spectrum fills it.
        if (inPlace && !widens && rowsCoincide(asked) && !(inputAtRisk && outputAtRisk)) {
            return new Route(null, asked, null);
        }
        boolean gathers = widens || inPlace || (inputAtRisk && kind == Kind.COMPLEX_TO_REAL);
        boolean scatters = widens || outputAtRisk;
        DataType computed = widens ? DataType.F32 : stored;
        Shape.Layouts given = shape.layouts(inPlace);
        Shape.Layouts dense = shape.dense(false);
        Shape.Layouts layouts = new Shape.Layouts((gathers ? dense : given).in(), (scatters ? dense : given).out());
        Transform inner = shape.transform(kind, computed, layouts, false);
        List<Axis> inward = between(asked.inputAxes(), inner.inputAxes(), Axis::inStride);
        List<Axis> outward = between(inner.outputAxes(), asked.outputAxes(), Axis::outStride);
        return new Route(
                gathers ? new Repack(stored, computed, kind.inParts(), inward) : null,
                inner,
                scatters ? new Repack(computed, stored, kind.outParts(), outward) : null);
    }

    void enqueue(WorkQueue queue, FftProvider provider, long input, long output) {
        long source = input;
        if (gather != null) {
            source = queue.scratch(transform.inputBytes());
            gather.enqueue(queue, input, source);
        }
        long target = scatter == null ? output : queue.scratch(transform.outputBytes());
        provider.enqueue(queue, transform, source, target);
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
