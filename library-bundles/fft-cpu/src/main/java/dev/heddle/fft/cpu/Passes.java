package dev.heddle.fft.cpu;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.Kind;
import dev.heddle.api.library.fft.Transform;
import java.util.ArrayList;
import java.util.List;

/**
 * A transform as passes over its axes. The workers can share each pass, whereas oneMKL's own threads would go on
 * spinning beside the kernels that follow.
 */
final class Passes implements Step {
    /** Trailing axes share a pass while they hold no more elements than this, which fit a core's cache. */
    private static final long TOGETHER = 16_384;

    private final Kind kind;
    private final long inputBytes;
    private final long outputBytes;
    private final Pass rows;

    /** The leading axes, each transformed in place in the spectrum. */
    private final List<Pass> columns = new ArrayList<>();

    private Passes(Mkl mkl, Transform transform, long together) {
        kind = transform.kind();
        inputBytes = transform.inputBytes();
        outputBytes = transform.outputBytes();
        List<Axis> axes = transform.axes();
        int leading = 0;
        while (leading < axes.size() - 1 && Axis.count(axes.subList(leading, axes.size())) > together) {
            leading++;
        }
        List<Axis> repeats = transform.inputAxes().subList(0, 1 + leading);
        rows = pass(mkl, kind, transform.precision(), axes.subList(leading, axes.size()), repeats, transform.inPlace());
        for (int axis = leading; axis >= 1; axis--) {
            List<Axis> others = spectrum(transform);
            List<Axis> along = List.of(others.remove(axis));
            columns.add(pass(
                    mkl, kind.isForward() ? Kind.FORWARD : Kind.INVERSE, transform.precision(), along, others, true));
        }
    }

    static Passes of(Mkl mkl, Transform transform) {
        return new Passes(mkl, transform, TOGETHER);
    }

    /** For data that stays in the cache from one pass to the next. */
    static Step axisByAxis(Mkl mkl, Transform transform) {
        return new Passes(mkl, transform, 0);
    }

    @Override
    public void run(long input, long output) {
        if (kind == Kind.COMPLEX_TO_REAL) {
            runColumns(input);
        }
        rows.runAll(input, output);
        if (kind != Kind.COMPLEX_TO_REAL) {
            runColumns(output);
        }
    }

    /** As {@link #run}, but shared among the workers. */
    void enqueue(WorkQueue queue, long input, long output) {
        if (kind == Kind.COMPLEX_TO_REAL) {
            enqueueColumns(queue, input, inputBytes);
        }
        queue.onHost(rows.parts(), (operands, part) -> {
            long source = operands.read(input, inputBytes);
            rows.run(part, source, operands.write(output, outputBytes));
        });
        if (kind != Kind.COMPLEX_TO_REAL) {
            enqueueColumns(queue, output, outputBytes);
        }
    }

    @Override
    public void close() {
        rows.close();
        columns.forEach(Pass::close);
    }

    private void runColumns(long spectrum) {
        for (Pass pass : columns) {
            pass.runAll(spectrum, spectrum);
        }
    }

    private void enqueueColumns(WorkQueue queue, long spectrum, long bytes) {
        for (Pass pass : columns) {
            queue.onHost(pass.parts(), (operands, part) -> {
                long data = operands.write(spectrum, bytes);
                pass.run(part, data, data);
            });
        }
    }

    private static Pass pass(
            Mkl mkl, Kind kind, DataType precision, List<Axis> along, List<Axis> repeats, boolean inPlace) {
        List<Axis> loops = Axis.merged(repeats);
        Transform transform = new Transform(kind, precision, loops.getLast(), along, inPlace);
        return new Pass(mkl, transform, loops.subList(0, loops.size() - 1));
    }

    /** The batch and the axes of the side that the leading axes are transformed in, with its strides on both sides. */
    private static List<Axis> spectrum(Transform transform) {
        boolean isInput = transform.kind() == Kind.COMPLEX_TO_REAL;
        List<Axis> axes = new ArrayList<>();
        for (Axis axis : isInput ? transform.inputAxes() : transform.outputAxes()) {
            long stride = isInput ? axis.inStride() : axis.outStride();
            axes.add(new Axis(axis.length(), stride, stride));
        }
        return axes;
    }
}
