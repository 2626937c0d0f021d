package dev.heddle.dnn.cpu;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Cuts a convolution into pieces for the workers, along the batch and along the result's channels (or the groups). Pieces
 * of the filter's gradient that differ in their images each give a partial sum.
 */
record Partition(Convolution whole, long batchParts, long channelParts) {
    /** Fewer multiplications are done before another worker has woken. */
    private static final double LEAST_WORK = 1 << 21;
    /** A vector register of floats. */
    private static final int CHANNEL_BLOCK = 16;
    /** How many multiplications take as long as rearranging one element. */
    private static final double COST_OF_ELEMENT = 30;

    /** The addresses of its tensors are offsets from the whole's. */
    record Piece(long batchPart, Tensor x, Tensor w, Tensor y) {}

    static Partition of(Convolution whole, int workers) {
        long parts = (long) Math.clamp(multiplications(whole.w(), whole.y()) / LEAST_WORK, 1, workers);
        Partition best = new Partition(whole, 1, 1);
        long blocks = Math.ceilDiv(best.channels(), best.channelBlock());
        for (long batchParts = 1; batchParts <= Math.min(parts, whole.x().size(0)); batchParts++) {
            Partition candidate = new Partition(whole, batchParts, Math.min(parts / batchParts, blocks));
            if (candidate.cost() < best.cost()) {
                best = candidate;
            }
        }
        return best;
    }

    List<Piece> pieces() {
        return LongStream.range(0, batchParts * channelParts)
                .mapToObj(this::piece)
                .toList();
    }

    /** The first piece is the largest. */
    private double cost() {
        Piece piece = piece(0);
        long elements = piece.x.layout().count()
                + piece.w.layout().count()
                + piece.y.layout().count();
        return multiplications(piece.w.layout(), piece.y.layout()) + COST_OF_ELEMENT * elements;
    }

    private static double multiplications(Layout w, Layout y) {
        return (double) y.count() * w.count() / w.size(0);
    }

    private long channels() {
        return whole.groups() > 1 ? whole.groups() : (whole.pass() == Pass.DATA ? whole.x() : whole.y()).size(1);
    }

    private long channelBlock() {
        return whole.groups() > 1 && whole.w().size(1) > 1 ? 1 : CHANNEL_BLOCK;
    }

    private Piece piece(long index) {
        Range images = Range.of(whole.x().size(0), 1, batchParts, index / channelParts);
        Range channels = Range.of(channels(), channelBlock(), channelParts, index % channelParts);
        Tensor x = images.cut(new Tensor(whole.x(), 0), 0);
        Tensor w = new Tensor(whole.w(), 0);
        Tensor y = images.cut(new Tensor(whole.y(), 0), 0);
        boolean cutsInputs = whole.groups() > 1 || whole.pass() == Pass.DATA;
        boolean cutsOutputs = whole.groups() > 1 || whole.pass() != Pass.DATA;
        return new Piece(
                index / channelParts,
                cutsInputs ? channels.cut(x, 1) : x,
                channels.cut(w, cutsOutputs ? 0 : 1),
                cutsOutputs ? channels.cut(y, 1) : y);
    }

    /** Some of a number of units. */
    private record Range(long first, long end, long total) {
        static Range of(long total, long block, long parts, long part) {
            long blocks = Math.ceilDiv(total, block);
            return new Range(
                    Math.ceilDiv(blocks * part, parts) * block,
                    Math.min(Math.ceilDiv(blocks * (part + 1), parts) * block, total),
                    total);
        }

        Tensor cut(Tensor tensor, int dimension) {
            long unit = tensor.size(dimension) / total;
            return tensor.slice(dimension, first * unit, (end - first) * unit);
        }
    }
}
