package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Dropout with the SplitMix64 generator. Its state is a counter in device memory, so that every launch of a captured
 * call draws new numbers. A mask has a byte for each element.
 *
 * @param state the counter's address
 */
public record Dropout(float probability, long state) {
    public static final int STATE_BYTES = Long.BYTES;

    private static final long INCREMENT = 0x9e3779b97f4a7c15L;
    private static final long FIRST_MIXER = 0xbf58476d1ce4e5b9L;
    private static final long SECOND_MIXER = 0x94d049bb133111ebL;
    private static final int RANDOM_BITS = 24;

    public void seed(WorkQueue queue, long seed) {
        update(queue, counter -> counter.kernel().argument(RegisterType.S64, seed * FIRST_MIXER));
    }

    /** Fills a packed mask. */
    public void draw(WorkQueue queue, Tensor mask) {
        Tensor counter = counter(mask.layout().rank());
        Sweep.elements(queue, "cudnn_dropout_mask", List.of(mask, counter), at -> {
            KernelWriter kernel = at.kernel();
            Cell cell = at.cell(mask);
            Register index = cell.address().minus(kernel.argument(RegisterType.S64, mask.address()));
            Register bits = index.times(kernel.argument(RegisterType.S64, INCREMENT))
                    .plus(at.get(counter))
                    .to(RegisterType.U64);
            bits = bits.xor(bits.shiftedRight(30)).times(kernel.argument(RegisterType.U64, FIRST_MIXER));
            bits = bits.xor(bits.shiftedRight(27)).times(kernel.argument(RegisterType.U64, SECOND_MIXER));
            Register random = bits.shiftedRight(Long.SIZE - RANDOM_BITS).to(RegisterType.S32);
            cell.set(random.atLeast(kernel.integer(Math.round(probability * (1 << RANDOM_BITS))))
                    .keep(kernel.literal(1)));
        });
        update(
                queue,
                old -> old.plus(
                        old.kernel().argument(RegisterType.S64, mask.layout().count() * INCREMENT)));
    }

    public void apply(WorkQueue queue, Tensor mask, Tensor from, Tensor to) {
        Sweep.elements(
                queue,
                "cudnn_dropout",
                List.of(to, from, mask),
                at -> at.set(
                        to,
                        at.get(mask)
                                .isPositive()
                                .keep(at.get(from).times(at.kernel().real(1.0 / (1 - probability))))));
    }

    private void update(WorkQueue queue, UnaryOperator<Register> change) {
        Tensor counter = counter(1);
        Sweep.elements(
                queue, "cudnn_dropout_state", List.of(counter), at -> at.set(counter, change.apply(at.get(counter))));
    }

    private Tensor counter(int rank) {
        long[] sizes = new long[rank];
        Arrays.fill(sizes, 1);
        return new Tensor(Layout.rowMajor(DataType.I64, sizes), state);
    }
}
