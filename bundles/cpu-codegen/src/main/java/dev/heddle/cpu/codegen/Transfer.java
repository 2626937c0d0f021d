package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.Label;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load or a store of a whole warp, which can be written in several ways, on several paths.
 *
 * <p>Its data are vectors, one for each of the consecutive elements that a lane accesses.
 */
final class Transfer {
    /**
     * What each lane accesses.
     *
     * @param exclusive whether idle lanes' memory may be read and written back, which beats a mask before AVX-512
     */
    record Data(LlvmType element, int count, boolean exclusive) {}

    /** Where a lane's address is in an affine pattern, given a pointer for each run. */
    record Pattern(List<Window> windows, List<Long> distances) {}

    private record Purpose(Object way, Data data, boolean full) {}

    private record Indexing(boolean signed, long scale) {}

    private final LlvmFunction code;
    private final LaneLoop lanes;
    private final Tuning tuning;
    private final Data data;
    private final LlvmType element;
    private final int count;
    private final boolean exclusive;

    /** What a store writes; empty for a load. */
    private final List<Operand> stored;

    /** What a load has read on the path taken; empty for a store. */
    private final List<Cell> loaded;

    private final Label start;

    /** The same if there has been just one path, which needs no cells. */
    private @Nullable List<Operand> direct;

    Transfer(LlvmFunction code, LaneLoop lanes, Tuning tuning, Data data, List<Operand> stored) {
        this.code = code;
        this.lanes = lanes;
        this.tuning = tuning;
        this.data = data;
        element = data.element();
        count = data.count();
        exclusive = data.exclusive();
        this.stored = stored;
        start = code.current();
        loaded = Stream.generate(() -> new Cell(code, element.times(Shape.LANES)))
                .limit(isLoad() ? count : 0)
                .toList();
    }

    boolean isLoad() {
        return stored.isEmpty();
    }

    LlvmType element() {
        return element;
    }

    /** Behind all paths: what a load has read. */
    List<Operand> results() {
        return direct != null ? direct : loaded.stream().map(Cell::get).toList();
    }

    /** Prepares for {@link #addByWindows}. */
    void clear() {
        loaded.forEach(cell -> cell.set(element.times(Shape.LANES).zero()));
    }

    /** Makes the access by vectors, given the pointer of any lane. */
    void byWindows(List<Window> cover, Mask mask, IntFunction<Operand> pointers) {
        if (isLoad()) {
            deliver(read(cover, mask, pointers));
            return;
        }
        for (Window window : cover) {
            new WindowAccess(code, lanes, tuning, window, mask, exclusive)
                    .store(stored, pointers.apply(window.lowest()));
        }
    }

    /** The same for further lanes, when others have made it already. */
    void addByWindows(List<Window> cover, Mask mask, IntFunction<Operand> pointers) {
        if (!isLoad()) {
            byWindows(cover, mask, pointers);
            return;
        }
        List<Operand> added = read(cover, mask, pointers);
        for (int i = 0; i < count; i++) {
            loaded.get(i)
                    .set(code.select(
                            mask.vector(code), added.get(i), loaded.get(i).get()));
        }
    }

    /** Makes it for all 32 lanes, one by one. */
    void byEachLane(IntFunction<Operand> pointers) {
        Scattered scattered = new Scattered(code, lanes, tuning);
        if (isLoad()) {
            deliver(scattered.loadEach(pointers, element, count));
        } else {
            scattered.storeEach(pointers, stored);
        }
    }

    void byIndices(Mask mask, Addresses.Indexed indexed) {
        Scattered scattered = new Scattered(code, lanes, tuning);
        if (isLoad()) {
            deliver(scattered.load(indexed, element, count, mask));
        } else {
            scattered.store(indexed, stored, mask);
        }
    }

    /** An address of no known shape is still often consecutive, and finding that out costs far less than a gather. */
    void byProbing(Mask mask, Addresses.Indexed indexed) {
        loaded.forEach(Cell::forget);
        // Lanes lie side by side, or their loads overlap as in a stencil.
        probe(mask, indexed, count, () -> {
            if (count > 1 && isLoad()) {
                probe(mask, indexed, 1, () -> byIndices(mask, indexed));
            } else {
                byIndices(mask, indexed);
            }
        });
    }

    private void probe(Mask mask, Addresses.Indexed indexed, int step, Runnable otherwise) {
        int bytes = step * element.bits() / Byte.SIZE;
        if (bytes % indexed.scale() != 0 || !(tuning.hasAvx512() || element.bits() >= 32 || exclusive)) {
            otherwise.run();
            return;
        }
        Cell done = Cell.holding(code, LlvmType.I1.zero());
        code.when(indexed.mayBeRun(code, bytes / indexed.scale(), mask), () -> {
            Addresses.Run run = indexed.asRun(code, bytes / indexed.scale(), mask);
            code.when(run.holds(), () -> bySteps(mask, run.start(), step));
            done.set(run.holds());
        });
        code.either(done.get(), 1, () -> {}, otherwise);
    }

    private void bySteps(Mask mask, Operand start, int step) {
        if (step == count) {
            byWindows(List.of(Window.evenlySpaced(count, count)), mask, _ -> start);
            return;
        }
        WindowAccess access = new WindowAccess(code, lanes, tuning, Window.evenlySpaced(step, 1), mask, exclusive);
        deliver(IntStream.range(0, count)
                .mapToObj(i -> access.load(element, code.offset(start, (long) i * element.bits() / Byte.SIZE))
                        .getFirst())
                .toList());
    }

    /** As {@link #byProbing}, in a subroutine. */
    void callProbing(Subroutines subroutines, Mask mask, Addresses.Indexed indexed) {
        Indexing way = new Indexing(indexed.signed(), indexed.scale());
        call(
                subroutines,
                way,
                mask,
                List.of(indexed.base(), indexed.indices()),
                (inner, innerMask, where) -> inner.byProbing(
                        innerMask, new Addresses.Indexed(where.get(0), where.get(1), way.signed(), way.scale())));
    }

    /** As {@link #byWindows}, in a subroutine that gets the pointer of each run's first lane. */
    void callWindows(Subroutines subroutines, Pattern pattern, Mask mask, List<Operand> leaders) {
        call(
                subroutines,
                pattern,
                mask,
                leaders,
                (inner, innerMask, where) -> inner.byWindows(
                        pattern.windows(),
                        innerMask,
                        lane -> inner.code.offset(
                                where.get(lane * where.size() / Shape.LANES),
                                pattern.distances().get(lane))));
    }

    private interface Way {
        void write(Transfer inner, Mask mask, List<Operand> where);
    }

    private void call(Subroutines subroutines, Object name, Mask mask, List<Operand> where, Way way) {
        List<Operand> arguments = new ArrayList<>(where);
        arguments.add(code.cast("zext", mask.bits(), LlvmType.I64));
        stored.forEach(vector -> arguments.add(code.asInteger(vector)));
        Tuning roomy = tuning.forSubroutine();
        deliver(subroutines.call(
                code,
                new Purpose(name, data, mask.full()),
                isLoad() ? Subroutines.Kind.READS : Subroutines.Kind.WRITES,
                arguments,
                Collections.nCopies(loaded.size(), element.times(Shape.LANES)),
                (body, parameters) -> {
                    List<Operand> vectors = parameters.subList(where.size() + 1, parameters.size());
                    Transfer inner = new Transfer(body, new LaneLoop(body, roomy), roomy, data, vectors);
                    Mask innerMask = mask.full()
                            ? Mask.FULL
                            : Mask.of(body.cast("trunc", parameters.get(where.size()), LlvmType.I32));
                    way.write(inner, innerMask, parameters.subList(0, where.size()));
                    return inner.results();
                }));
    }

    private List<Operand> read(List<Window> cover, Mask mask, IntFunction<Operand> pointers) {
        List<List<Operand>> pieces = cover.stream()
                .map(window -> new WindowAccess(code, lanes, tuning, window, mask, exclusive)
                        .load(element, pointers.apply(window.lowest())))
                .toList();
        return IntStream.range(0, count)
                .mapToObj(i -> Vectors.join(
                        code, pieces.stream().map(piece -> piece.get(i)).toList()))
                .toList();
    }

    private void deliver(List<Operand> vectors) {
        if (code.current().equals(start)) {
            direct = vectors.stream().map(code::asInteger).toList();
            return;
        }
        for (int i = 0; i < loaded.size(); i++) {
            loaded.get(i).set(vectors.get(i));
        }
    }
}
