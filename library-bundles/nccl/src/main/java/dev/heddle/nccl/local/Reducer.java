package dev.heddle.nccl.local;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.Element;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Reduction.BuiltIn;
import dev.heddle.api.library.nccl.Reduction.ScaledSum;
import dev.heddle.kernels.Place;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Combines all ranks' elements, in the order of the ranks. A thread has read its element of every input before it writes
 * any result, so they may be the same memory.
 */
final class Reducer {
    /** A kernel's indices have 32 bits. */
    private static final long MOST_IN_A_LAUNCH = 1 << 30;

    private final WorkQueue queue;
    private final List<Operation> byRank;
    private final Operation common;
    private final DataType stored;

    /** One for each rank in a scaled sum, and else none. */
    private final List<Tensor> factors = new ArrayList<>();

    Reducer(WorkQueue queue, List<Operation> byRank) {
        this.queue = queue;
        this.byRank = byRank;
        common = byRank.getFirst();
        stored = storedAs(common.element());
        for (Operation operation : byRank) {
            if (operation.reduction() instanceof ScaledSum sum) {
                long address =
                        sum.onDevice() ? sum.factor() : queue.upload(MemorySegment.ofArray(new long[] {sum.factor()}));
                factors.add(vector(address, 1));
            }
        }
    }

    private static DataType storedAs(Element element) {
        return switch (element) {
            case INT8 -> DataType.I8;
            case UINT8 -> DataType.U8;
            case INT32 -> DataType.I32;
            case UINT32 -> DataType.U32;
            case INT64, UINT64 -> DataType.I64;
            case FLOAT16 -> DataType.F16;
            case FLOAT32 -> DataType.F32;
            case FLOAT64 -> DataType.F64;
            case BFLOAT16 -> DataType.BF16;
            case FLOAT8_E4M3, FLOAT8_E5M2 -> throw new IllegalArgumentException(element + " cannot be reduced");
        };
    }

    /** Reads each rank's input from so many bytes on, and writes to each of the addresses. */
    void enqueue(long offset, List<Long> destinations) {
        for (long first = 0; first < common.count(); first += MOST_IN_A_LAUNCH) {
            long count = Math.min(common.count() - first, MOST_IN_A_LAUNCH);
            long skipped = first * stored.bytes();
            List<Tensor> inputs = byRank.stream()
                    .map(operation -> vector(operation.from() + offset + skipped, count))
                    .toList();
            List<Tensor> results = destinations.stream()
                    .map(address -> vector(address + skipped, count))
                    .toList();
            List<Tensor> all =
                    Stream.of(results, inputs, factors).flatMap(List::stream).toList();
            Sweep.elements(queue, "heddle_nccl_reduce", all, at -> {
                Register total = total(at, inputs);
                results.forEach(result -> at.set(result, total));
            });
        }
    }

    private Tensor vector(long address, long count) {
        return new Tensor(Layout.rowMajor(stored, count), address);
    }

    private Register total(Place at, List<Tensor> inputs) {
        Register total = term(at, inputs, 0);
        for (int rank = 1; rank < inputs.size(); rank++) {
            Register term = term(at, inputs, rank);
            total = switch (common.reduction()) {
                case BuiltIn.PRODUCT -> total.times(term);
                case BuiltIn.MAXIMUM -> total.max(term);
                case BuiltIn.MINIMUM -> total.min(term);
                case null, default -> total.plus(term);
            };
        }
        return isAverage() && !total.type().isFloat() ? total.over(total.like(inputs.size())) : total;
    }

    /** Floats are averaged by scaling them first, as in NCCL, so that their sum cannot overflow. */
    private Register term(Place at, List<Tensor> inputs, int rank) {
        Register value = read(at, inputs.get(rank));
        if (!factors.isEmpty()) {
            return value.times(read(at, factors.get(rank)));
        }
        return isAverage() && value.type().isFloat() ? value.times(1.0 / inputs.size()) : value;
    }

    private boolean isAverage() {
        return BuiltIn.AVERAGE.equals(common.reduction());
    }

    private Register read(Place at, Tensor tensor) {
        Register value = at.get(tensor);
        return common.element() == Element.UINT64 ? value.to(RegisterType.U64) : value;
    }
}
