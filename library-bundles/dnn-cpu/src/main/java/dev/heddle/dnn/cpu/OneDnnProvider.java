package dev.heddle.dnn.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.Operands;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.ConvolutionProvider;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Deals a convolution out to the CPU backend's workers, each of which runs oneDNN on a piece. Results always repeat. */
final class OneDnnProvider implements ConvolutionProvider {
    private final OneDnn dnn;
    private final boolean hasBfloatProducts;
    private final int workers = Runtime.getRuntime().availableProcessors();

    OneDnnProvider(Host host) {
        dnn = new OneDnn(host);
        hasBfloatProducts = host.platform().processorFeatures().contains("avx512_bf16");
    }

    /** Without instructions for a type, oneDNN is slower than widening it first. Few processors have any for f16. */
    @Override
    public boolean takes(DataType narrowType) {
        return narrowType == DataType.BF16 && hasBfloatProducts;
    }

    @Override
    public void convolve(WorkQueue queue, Convolution convolution, long x, long w, long y) {
        Plan plan = queue.cached(convolution, Plan.class, () -> dnn.alone(() -> new Plan(convolution)));
        if (plan.partialSums == 1) {
            plan.run(queue, x, w, y);
            return;
        }
        Tensor partial = Tensor.scratch(
                queue,
                Layout.rowMajor(DataType.F32, plan.partialSums, convolution.w().count()));
        plan.run(queue, x, partial.address(), y);
        long[] sizes = {1, partial.size(1)};
        Sweep.copy(
                queue,
                new Tensor(convolution.w(), w).reshaped(sizes),
                Reduction.SUM.total(queue, sizes, List.of(partial), at -> at.get(partial)));
    }

    private final class Plan implements AutoCloseable {
        private final Convolution whole;
        private final long partialSums;
        private final List<Partition.Piece> pieces;
        private final List<Primitive> primitives = new ArrayList<>();
        private final Map<Convolution, Primitive> distinct = new HashMap<>();

        Plan(Convolution convolution) {
            Partition partition = Partition.of(convolution, workers);
            partialSums = convolution.pass() == Pass.FILTER ? partition.batchParts() : 1;
            Layout w = convolution.w();
            whole = partialSums == 1
                    ? convolution
                    : convolution.on(
                            convolution.x(), new Layout(DataType.F32, w.sizes(), w.strides()), convolution.y());
            pieces = new Partition(whole, partition.batchParts(), partition.channelParts()).pieces();
            for (Partition.Piece piece : pieces) {
                primitives.add(distinct.computeIfAbsent(
                        whole.on(
                                piece.x().layout(),
                                piece.w().layout(),
                                piece.y().layout()),
                        part -> new Primitive(dnn, part)));
            }
        }

        void run(WorkQueue queue, long x, long w, long y) {
            queue.onHost(
                    pieces.size(),
                    (operands, index) -> dnn.alone(() -> {
                        Partition.Piece piece = pieces.get((int) index);
                        long filter = partialSums == 1
                                ? w
                                : w + piece.batchPart() * whole.w().bytes();
                        primitives
                                .get((int) index)
                                .run(
                                        reach(operands, Pass.DATA, x, piece.x()),
                                        reach(operands, Pass.FILTER, filter, piece.w()),
                                        reach(operands, Pass.FORWARD, y, piece.y()));
                        return piece;
                    }));
        }

        private long reach(Operands operands, Pass writer, long base, Tensor part) {
            long address = base + part.address();
            return whole.pass() == writer
                    ? operands.write(address, part.layout().bytes())
                    : operands.read(address, part.layout().bytes());
        }

        @Override
        public void close() {
            distinct.values().forEach(Primitive::close);
        }
    }
}
