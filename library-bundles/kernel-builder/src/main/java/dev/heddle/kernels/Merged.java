package dev.heddle.kernels;

import dev.heddle.api.library.Layout;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * Tensors that are walked together, in the first one's order in memory. The others are broadcast to its sizes.
 * Dimensions are merged where every tensor allows it, so that threads have few indices to work out and long rows.
 */
final class Merged {
    private static final long LONGEST_ROW = 1L << 30;

    private final IdentityHashMap<Tensor, Tensor> views = new IdentityHashMap<>();
    private final long[] sizes;

    Merged(List<Tensor> tensors) {
        Layout first = tensors.getFirst().layout();
        long[] merged = new long[first.rank() + 1];
        long[][] strides = new long[tensors.size()][merged.length];
        int rank = 0;
        for (int d : first.order()) {
            long size = first.size(d);
            if (size == 1) {
                continue;
            }
            boolean continues = rank > 0 && merged[rank - 1] * size <= LONGEST_ROW;
            for (int t = 0; continues && t < strides.length; t++) {
                continues = strides[t][rank - 1] == size * stride(tensors.get(t), d);
            }
            if (!continues) {
                merged[rank++] = 1;
            }
            merged[rank - 1] *= size;
            for (int t = 0; t < strides.length; t++) {
                strides[t][rank - 1] = stride(tensors.get(t), d);
            }
        }
        sizes = rank == 0 ? new long[] {1} : Arrays.copyOf(merged, rank);
        for (int t = 0; t < strides.length; t++) {
            Tensor tensor = tensors.get(t);
            views.put(
                    tensor,
                    new Tensor(
                            new Layout(tensor.type(), sizes, Arrays.copyOf(strides[t], sizes.length)),
                            tensor.address()));
        }
    }

    private static long stride(Tensor tensor, int dimension) {
        return tensor.size(dimension) == 1 ? 0 : tensor.layout().stride(dimension);
    }

    long[] sizes() {
        return sizes.clone();
    }

    /** One of the tensors, by the merged dimensions. */
    Tensor view(Tensor tensor) {
        return Objects.requireNonNull(views.get(tensor), "the tensor is not among the operands");
    }
}
