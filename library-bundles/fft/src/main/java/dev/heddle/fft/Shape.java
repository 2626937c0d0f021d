package dev.heddle.fft;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.Kind;
import dev.heddle.api.library.fft.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a program says about a plan.
 *
 * @param advanced null for the basic layout, which depends on whether an execution is in place
 */
record Shape(
        Type type, List<Long> lengths, long batch, @Nullable Layouts advanced) {
    record Layouts(Layout in, Layout out) {}

    static Shape basic(int type, int batch, long... lengths) {
        return new Shape(Type.of(type), Arrays.stream(lengths).boxed().toList(), batch, null);
    }

    /** Fails unless this is something that cuFFT can plan. */
    void check() {
        Result.INVALID_SIZE.unless(batch > 0 && lengths.stream().allMatch(length -> length > 0));
        Result.INVALID_VALUE.unless(advanced == null || (advanced.in.isValid() && advanced.out.isValid()));
        try {
            Transform largest = transform(type.kind(), true);
            Math.addExact(largest.inputBytes(), largest.outputBytes());
        } catch (ArithmeticException overflow) {
            throw Result.INVALID_SIZE.failure();
        }
    }

    /** The layouts of an execution. */
    Layouts layouts(boolean inPlace) {
        return advanced != null ? advanced : dense(inPlace);
    }

    /** The basic layout, in which a real row that is transformed in place has room for its spectrum. */
    Layouts dense(boolean inPlace) {
        Kind kind = type.kind();
        long row = lengths.getLast();
        long realRow = inPlace ? (row / 2 + 1) * 2 : row;
        return new Layouts(
                Layout.dense(lengths, kind == Kind.REAL_TO_COMPLEX ? realRow : kind.inLength(row)),
                Layout.dense(lengths, kind == Kind.COMPLEX_TO_REAL ? realRow : kind.outLength(row)));
    }

    /** An execution as the program sees it. */
    Transform transform(Kind kind, boolean inPlace) {
        return transform(kind, type.precision(), layouts(inPlace), inPlace);
    }

    Transform transform(Kind kind, DataType precision, Layouts layouts, boolean inPlace) {
        List<Axis> axes = new ArrayList<>();
        for (int axis = 0; axis < lengths.size(); axis++) {
            // An axis of one element changes nothing, and its strides may be anything.
            if (lengths.get(axis) > 1 || axis == lengths.size() - 1) {
                axes.add(new Axis(lengths.get(axis), layouts.in.stride(axis), layouts.out.stride(axis)));
            }
        }
        if (batch > 1) {
            Axis batches = new Axis(batch, layouts.in.distance(), layouts.out.distance());
            return new Transform(kind, precision, batches, axes, inPlace);
        }
        // A lone transform's distances may be anything too, but the providers' libraries check them.
        long room = Math.multiplyExact(
                axes.getFirst().length(),
                Math.max(axes.getFirst().inStride(), axes.getFirst().outStride()));
        return new Transform(
                kind, precision, new Axis(1, room * kind.outParts(), room * kind.inParts()), axes, inPlace);
    }
}
