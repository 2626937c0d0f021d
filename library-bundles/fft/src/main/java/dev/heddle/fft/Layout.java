package dev.heddle.fft;

import java.util.ArrayList;
import java.util.List;

/**
 * One side of cuFFT's advanced data layout.
 *
 * @param embedding the lengths of the array that holds the elements; the first is never used
 * @param stride the elements from one to the next along the last axis
 * @param distance the elements from one transform to the next
 */
record Layout(List<Long> embedding, long stride, long distance) {
    /** Transforms that follow each other without gaps, in rows of a given length. */
    static Layout dense(List<Long> lengths, long rowLength) {
        List<Long> embedding = new ArrayList<>(lengths);
        embedding.set(lengths.size() - 1, rowLength);
        return new Layout(embedding, 1, embedding.stream().reduce(1L, Math::multiplyExact));
    }

    boolean isValid() {
        return stride > 0 && distance > 0 && embedding.stream().skip(1).allMatch(length -> length > 0);
    }

    long stride(int axis) {
        return embedding.stream().skip(axis + 1L).reduce(stride, Math::multiplyExact);
    }
}
