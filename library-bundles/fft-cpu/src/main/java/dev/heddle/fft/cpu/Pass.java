package dev.heddle.fft.cpu;

import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.Transform;
import java.util.List;

/** Many independent transforms along the same axes, cut into parts for the workers. */
final class Pass implements AutoCloseable {
    /** The elements that make a part worth another thread's while. */
    private static final long PART_ELEMENTS = 16_384;

    /** oneMKL moves neighbouring columns together, and takes twice as long when given fewer. */
    private static final long COLUMN_GROUP = 64;

    /** From this length on, a transform that has no others beside it gets oneMKL's own threads. */
    private static final long THREADED_LENGTH = 65_536;

    private final Transform transform;
    private final List<Axis> outer;
    private final long group;
    private final long groups;
    private final long calls;
    private final long callsPerPart;
    private final boolean threaded;
    private final Step whole;
    private final Step last;

    /**
     * @param transform whose batch is the axis along which one call takes a group of transforms
     * @param outer the other axes along which the transform repeats
     */
    Pass(Mkl mkl, Transform transform, List<Axis> outer) {
        this.transform = transform;
        this.outer = List.copyOf(outer);
        Axis batch = transform.batch();
        Axis row = transform.axes().getLast();
        long elements = Axis.count(transform.axes());
        long unit = batch.inStride() < row.inStride() || batch.outStride() < row.outStride() ? COLUMN_GROUP : 1;
        long wanted = Math.ceilDiv(PART_ELEMENTS, elements * unit) * unit;
        threaded = elements >= THREADED_LENGTH
                && batch.length() * Axis.count(outer) < Runtime.getRuntime().availableProcessors();
        group = threaded ? batch.length() : Math.min(wanted, batch.length());
        groups = Math.ceilDiv(batch.length(), group);
        calls = groups * Axis.count(outer);
        callsPerPart = threaded ? calls : Math.ceilDiv(PART_ELEMENTS, elements * group);
        whole = step(mkl, group);
        long rest = batch.length() % group;
        last = rest == 0 ? whole : step(mkl, rest);
    }

    long parts() {
        return Math.ceilDiv(calls, callsPerPart);
    }

    void runAll(long input, long output) {
        for (long part = 0; part < parts(); part++) {
            run(part, input, output);
        }
    }

    void run(long part, long input, long output) {
        long end = Math.min(calls, (part + 1) * callsPerPart);
        for (long call = part * callsPerPart; call < end; call++) {
            long groupIndex = call % groups;
            long in = groupIndex * group * transform.batch().inStride();
            long out = groupIndex * group * transform.batch().outStride();
            long rest = call / groups;
            for (int i = outer.size() - 1; i >= 0; i--) {
                Axis axis = outer.get(i);
                in += rest % axis.length() * axis.inStride();
                out += rest % axis.length() * axis.outStride();
                rest /= axis.length();
            }
            (groupIndex == groups - 1 ? last : whole)
                    .run(input + in * transform.inElementBytes(), output + out * transform.outElementBytes());
        }
    }

    @Override
    public void close() {
        whole.close();
        if (groups * group != transform.batch().length()) {
            last.close();
        }
    }

    /** On AMD's processors, oneMKL takes up to twice as long over several axes at once as over one after another. */
    private Step step(Mkl mkl, long count) {
        Transform some = new Transform(
                transform.kind(),
                transform.precision(),
                transform.batch().withLength(count),
                transform.axes(),
                transform.inPlace());
        return some.axes().size() == 1 ? mkl.new Descriptor(some, threaded) : Passes.axisByAxis(mkl, some);
    }
}
