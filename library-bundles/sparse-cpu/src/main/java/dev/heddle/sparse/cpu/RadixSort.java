package dev.heddle.sparse.cpu;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import java.util.List;

/** Sorts coordinates digit by digit, the least significant first, back and forth between two sets of arrays. */
final class RadixSort {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private RadixSort() {}

    static void sort(WorkQueue queue, Sparse entries) {
        long count = entries.nnz();
        List<Array> own = List.of(entries.minor(), entries.major(), entries.values());
        List<Array> from = own;
        List<Array> to =
                own.stream().map(_ -> Array.scratch(queue, DataType.I32, count)).toList();
        long[] limits = {entries.columns(), entries.rows()};
        for (int key = 0; key < limits.length; key++) {
            for (int shift = 0; limits[key] >> shift != 0; shift += DIGIT_BITS) {
                pass(queue, count, from.get(key), shift, from, to);
                List<Array> sorted = to;
                to = from;
                from = sorted;
            }
        }
        for (int i = 0; i < own.size() && !from.equals(own); i++) {
            Elementwise.shift(queue, count, from.get(i), 0, own.get(i));
        }
    }

    private static void pass(WorkQueue queue, long count, Array keys, int shift, List<Array> from, List<Array> to) {
        Array places = Array.scratch(queue, DataType.I32, DIGITS);
        Code code = new Code("sort_by_digit");
        code.loop(DIGITS, digit -> code.setIndex(places, digit, code.literal(0)));
        code.loop(count, i -> takePlace(code, places, code.index(keys, i), shift));
        Register total = code.literal(0).variable();
        code.loop(DIGITS, digit -> {
            Register size = code.index(places, digit);
            code.setIndex(places, digit, total);
            total.set(total.plus(size));
        });
        code.loop(count, i -> {
            Register place = takePlace(code, places, code.index(keys, i), shift);
            for (int array = 0; array < from.size(); array++) {
                code.setIndex(to.get(array), place, code.index(from.get(array), i));
            }
        });
        code.launch(queue, 1, 1);
    }

    /** Returns the next place for a key's digit, and moves that on. */
    private static Register takePlace(Code code, Array places, Register key, int shift) {
        Register digit = key.shiftedRight(shift).and(code.literal(DIGITS - 1));
        Register place = code.index(places, digit);
        code.setIndex(places, digit, place.plus(1));
        return place;
    }
}
