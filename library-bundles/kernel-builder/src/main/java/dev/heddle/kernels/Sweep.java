package dev.heddle.kernels;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Kernels that give each element of a tensor a thread. */
public final class Sweep {
    static final int WARP = 32;
    /** Shorter rows would leave most lanes idle, so that dividing in every lane is cheaper. */
    static final int SHORTEST_ROW = 12;

    private static final int THREADS = 128;
    private static final int ELEMENTS_OF_BLOCK = 2048;

    private Sweep() {}

    /** Walks tensors together. The first gives the sizes and the precision, and the others are broadcast. */
    public static void elements(WorkQueue queue, String name, List<Tensor> operands, Consumer<Place> code) {
        KernelWriter kernel = writer(name, operands.getFirst().layout());
        Merged merged = new Merged(operands);
        launch(
                queue,
                kernel,
                merged.sizes(),
                ELEMENTS_OF_BLOCK,
                indices -> code.accept(new Place(kernel, merged, indices)));
    }

    /** Copies between any two layouts and types. */
    public static void copy(WorkQueue queue, Tensor to, Tensor from) {
        elements(queue, "heddle_copy", List.of(to, from), at -> at.set(to, at.get(from)));
    }

    public static void fill(WorkQueue queue, Tensor tensor, double value) {
        elements(
                queue,
                "heddle_fill",
                List.of(tensor),
                at -> at.set(tensor, at.kernel().real(value)));
    }

    /** Gives code the indices of each element of a layout, which also sets the precision. */
    public static void indices(
            WorkQueue queue, String name, Layout layout, BiConsumer<KernelWriter, List<Register>> code) {
        KernelWriter kernel = writer(name, layout);
        int[] order = layout.order();
        long[] sizes = new long[order.length];
        Arrays.setAll(sizes, i -> layout.size(order[i]));
        launch(queue, kernel, sizes, ELEMENTS_OF_BLOCK, ordered -> {
            Register[] indices = new Register[order.length];
            for (int i = 0; i < order.length; i++) {
                indices[order[i]] = ordered.get(i);
            }
            code.accept(kernel, List.of(indices));
        });
    }

    static KernelWriter writer(String name, Layout layout) {
        return new KernelWriter(name, RegisterType.of(layout.precision()));
    }

    /** A block takes a piece of one row, so only the last index differs between its threads. */
    static void launch(
            WorkQueue queue, KernelWriter kernel, long[] sizes, int pieceLength, Consumer<List<Register>> code) {
        int last = sizes.length - 1;
        long count = Layout.product(sizes);
        if (last > 0 && sizes[last] < SHORTEST_ROW && count < Integer.MAX_VALUE - THREADS) {
            Register position = kernel.block().times(THREADS).plus(kernel.thread());
            kernel.when(position.lessThan(kernel.integer(count)), () -> code.accept(kernel.indices(position, sizes)));
            kernel.launch(queue, Math.ceilDiv(count, THREADS), THREADS);
            return;
        }
        long[] pieces = sizes.clone();
        pieces[last] = Math.ceilDiv(sizes[last], pieceLength);
        int threads = sizes[last] <= WARP ? WARP : THREADS;
        List<Register> indices = new ArrayList<>(kernel.indices(kernel.block(), pieces));
        Register start = indices.get(last).times(pieceLength);
        kernel.share(start, start.plus(pieceLength).min(kernel.integer(sizes[last])), threads, index -> {
            indices.set(last, index);
            code.accept(indices);
        });
        kernel.launch(queue, Layout.product(pieces), threads);
    }
}
