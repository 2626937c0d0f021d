package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.Optional;

/**
 * A batch of sequences as a program lays them out: rows of one width. Within the library they are dense, by time,
 * sequence and element, with zeros past each sequence's end.
 *
 * @param padding what outputs get past a sequence's end, if anything
 */
public record Sequences(
        DataType type, Order order, int steps, List<Integer> lengths, int width, Optional<Double> padding) {
    /** In the order of {@code cudnnRNNDataLayout_t}. */
    public enum Order {
        BY_TIME,
        PACKED,
        BY_SEQUENCE
    }

    public int batch() {
        return lengths.size();
    }

    Tensor uploadLengths(WorkQueue queue) {
        return Tensor.upload(queue, lengths.stream().mapToInt(Integer::intValue).toArray())
                .reshaped(batch(), 1);
    }

    void gather(WorkQueue queue, long address, Tensor dense) {
        visit(queue, "cudnn_rnn_gather", address, dense, (given, own, live) -> {
            Register value = live.kernel().literalReal(0).variable();
            live.kernel().when(live, () -> value.set(given.get()));
            own.set(value);
        });
    }

    void scatter(WorkQueue queue, Tensor dense, long address) {
        visit(queue, "cudnn_rnn_scatter", address, dense, (given, own, live) -> {
            if (order != Order.PACKED && padding.isPresent()) {
                given.set(live.choose(own.get(), live.kernel().real(padding.get())));
            } else {
                live.kernel().when(live, () -> given.set(own.get()));
            }
        });
    }

    @FunctionalInterface
    private interface Transfer {
        void write(Cell given, Cell own, Register live);
    }

    private void visit(WorkQueue queue, String name, long address, Tensor dense, Transfer transfer) {
        Tensor rows = new Tensor(Layout.rowMajor(type, (long) steps * batch(), width), address);
        Tensor firstRows = Tensor.upload(queue, firstRows());
        Tensor ends = uploadLengths(queue);
        Sweep.indices(queue, name, dense.layout(), (kernel, at) -> {
            Register step = kernel.integer(order == Order.BY_SEQUENCE ? steps : 1);
            Register row = kernel.at(firstRows, at.get(0)).get().plus(at.get(1).times(step));
            transfer.write(
                    kernel.at(rows, row, at.get(2)),
                    kernel.at(dense, at),
                    at.get(0).lessThan(kernel.at(ends, at.get(1)).get()));
        });
    }

    /** For each time, the row of the first sequence. */
    private int[] firstRows() {
        int[] rows = new int[steps];
        for (int t = 1; t < steps; t++) {
            int time = t;
            rows[t] = rows[t - 1]
                    + switch (order) {
                        case BY_TIME -> batch();
                        case PACKED ->
                            (int) lengths.stream()
                                    .filter(length -> length >= time)
                                    .count();
                        case BY_SEQUENCE -> 1;
                    };
        }
        return rows;
    }
}
