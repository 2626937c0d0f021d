package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A warp's loads and stores: scalar, by vector {@link Window}s, or {@link Scattered}, as the address's shape allows. */
final class WarpMemory {
    private static final int LANES = Shape.LANES;
    private static final int CACHE_LINE = 64;
    private static final int PREFETCH_DISTANCE = 512;
    private static final int SCALAR_PREFETCH_DISTANCE = 2048;
    /** So far beyond its ends shared memory can be read, even by a window that starts there. */
    private static final int SHARED_MARGIN = 3072;

    private static final int USUAL_ODDS = 8;
    private static final int RARE_ODDS = 10_000;

    private final LlvmFunction code;
    private final WarpValues values;
    private final Addresses addresses;
    private final LaneLoop lanes;
    private final Subroutines subroutines;
    private final Tuning tuning;
    private final WholeAccesses whole;

    WarpMemory(
            LlvmFunction code,
            WarpValues values,
            Addresses addresses,
            LaneLoop lanes,
            Tuning tuning,
            Subroutines subroutines) {
        this.code = code;
        this.values = values;
        this.addresses = addresses;
        this.lanes = lanes;
        this.tuning = tuning;
        this.subroutines = subroutines;
        whole = new WholeAccesses(code, lanes);
    }

    /** For each element, its leaders if the load's shape is affine, or else its one vector. */
    List<List<Operand>> load(Instruction instruction, Mask mask) {
        if (values.shape(instruction) instanceof Affine) {
            return loadLeaders(instruction, mask);
        }
        Access access = instruction.attribute(Access.class);
        List<Operand> vectors = WholeAccesses.areNeededFor(access)
                ? whole.load(indexed(instruction), LlvmType.of(instruction.type()), access.elements(), mask)
                : new Choice(instruction).write(mask);
        return vectors.stream().map(List::of).toList();
    }

    void store(Instruction instruction, Mask mask) {
        if (WholeAccesses.areNeededFor(instruction.attribute(Access.class))) {
            List<Operand> elements = instruction.operands().stream()
                    .skip(1)
                    .map(value -> code.asInteger(values.vector(value)))
                    .toList();
            whole.store(indexed(instruction), elements, mask);
        } else {
            new Choice(instruction).write(mask);
        }
    }

    private Addresses.Indexed indexed(Instruction access) {
        return addresses.indexed(access.attribute(Access.class).space(), access.operand(0));
    }

    private List<List<Operand>> loadLeaders(Instruction load, Mask mask) {
        Access access = load.attribute(Access.class);
        LlvmType element = LlvmType.of(load.type());
        int[] leaders = values.leadingLanes(load);
        List<Operand> pointers = Arrays.stream(leaders)
                .mapToObj(lane -> code.select(
                        mask.anyOf(code, lane, LANES / leaders.length),
                        addresses.pointer(access.space(), load.operand(0), lane),
                        lanes.harmless()))
                .toList();
        if (WholeAccesses.areNeededFor(access)) {
            List<Operand> shares = pointers.stream()
                    .map(pointer -> whole.load(element.times(access.elements()), pointer))
                    .toList();
            return IntStream.range(0, access.elements())
                    .mapToObj(i -> shares.stream()
                            .map(share -> code.extract(share, LlvmType.I32.constant(i)))
                            .toList())
                    .toList();
        }
        if (access.space() == Space.GLOBAL && Addresses.base(load.operand(0)) instanceof Parameter) {
            // A pointer that a loop steps through an array, among scattered accesses that hide it from the processor.
            prefetch(pointers.getFirst(), SCALAR_PREFETCH_DISTANCE);
        }
        // LLVM may hoist an invariant load out of any loop, and repeat it instead of keeping its result.
        boolean fixed = access.space() == Space.ARGUMENTS && leaders.length == 1;
        String hint = fixed ? ", !invariant.load " + code.module().metadata("!{}") : "";
        return IntStream.range(0, access.elements())
                .mapToObj(i -> pointers.stream()
                        .map(pointer ->
                                code.offset(pointer, (long) i * load.type().bytes()))
                        .map(pointer -> code.emit(element, "load " + element + ", " + pointer + ", align 1" + hint))
                        .toList())
                .toList();
    }

    private void prefetch(Operand pointer, int distance) {
        Operand forReading = LlvmType.I32.zero();
        Operand intoAllCaches = LlvmType.I32.constant(3);
        Operand asData = LlvmType.I32.constant(1);
        code.call(LlvmType.VOID, "llvm.prefetch.p0", code.offset(pointer, distance), forReading, intoAllCaches, asData);
    }

    /** Chooses between the ways to make one access, at compile time where it can and at run time where it must. */
    private final class Choice {
        private final Transfer transfer;
        private final List<Window> windows;
        private final Space space;
        private final Value address;
        private final boolean exclusive;

        Choice(Instruction instruction) {
            Access access = instruction.attribute(Access.class);
            Type element = Window.elementType(instruction);
            // A block runs on one thread, and a window around an active lane stays within shared memory's margin.
            exclusive = access.space() == Space.SHARED
                    && !tuning.hasAvx512()
                    && element.bytes() * access.elements() <= Window.MOST_SPARE_BYTES;
            transfer = new Transfer(
                    code,
                    lanes,
                    tuning,
                    new Transfer.Data(LlvmType.of(element), access.elements(), exclusive),
                    instruction.operands().stream().skip(1).map(values::vector).toList());
            space = access.space();
            address = instruction.operand(0);
            windows = values.shape(address) instanceof Affine affine ? Window.cover(instruction, affine) : List.of();
        }

        /** Gives what a load has read. */
        List<Operand> write(Mask mask) {
            if (values.shape(address) instanceof Affine affine && !(affine.drifts() && tuning.draft())) {
                writeAffine(affine, mask);
            } else if (tuning.roomy()) {
                transfer.byProbing(mask, addresses.indexed(space, address));
            } else {
                inSubroutine(mask);
            }
            return transfer.results();
        }

        private void writeAffine(Affine affine, Mask mask) {
            Runnable fallback = () -> values.inColdCode(() -> inSubroutine(mask));
            Split split = values.split(address);
            if (!windows.isEmpty() && canMask()) {
                if (!affine.drifts()) {
                    inPlace(affine, needsMask(affine) ? mask : Mask.FULL);
                } else if (values.rarelyDrifts(address)) {
                    code.either(split.isSteady(code), RARE_ODDS, () -> inPlace(affine, mask), fallback);
                } else if (tuning.roomy()) {
                    code.either(split.holds(), USUAL_ODDS, () -> inTwoParts(affine, mask, split), fallback);
                } else {
                    code.either(split.isSteady(code), USUAL_ODDS, () -> inPlace(affine, mask), fallback);
                }
            } else if (!windows.isEmpty() && windows.stream().allMatch(w -> w.isDense() || w.isOnePlace())) {
                whenFull(mask, split, () -> inPlace(affine, Mask.FULL), fallback);
            } else if (tuning.roomy()) {
                whenFull(mask, split, () -> transfer.byEachLane(this::pointer), fallback);
            } else {
                inSubroutine(mask);
            }
        }

        private void inSubroutine(Mask mask) {
            transfer.callProbing(subroutines, mask, addresses.indexed(space, address));
        }

        /** Idle lanes may read shared memory too, if they stay within its margin of some active lane. */
        private boolean needsMask(Affine affine) {
            LongSummaryStatistics offsets = distances(affine).summaryStatistics();
            return !transfer.isLoad()
                    || space != Space.SHARED
                    || affine.run() < LANES
                    || offsets.getMax() - offsets.getMin() > SHARED_MARGIN;
        }

        /** AVX2 has no masked access to bytes or halves. */
        private boolean canMask() {
            return tuning.hasAvx512()
                    || exclusive
                    || transfer.element().bits() >= 32
                    || windows.stream().allMatch(Window::isOnePlace);
        }

        private void whenFull(Mask mask, Split split, Runnable fast, Runnable otherwise) {
            Operand usual = code.binary("and", split.isSteady(code), code.compare("eq", mask.bits(), -1));
            code.either(usual, USUAL_ODDS, fast, otherwise);
        }

        private void inTwoParts(Affine affine, Mask mask, Split split) {
            Operand shifted = code.binary("and", mask.bits(), split.shifted());
            Operand others = code.binary("xor", mask.bits(), shifted);
            transfer.clear();
            code.when(code.compare("ne", others, 0), () -> inPlace(affine, Mask.of(others)));
            code.when(
                    code.compare("ne", shifted, 0),
                    () -> transfer.addByWindows(
                            windows, Mask.of(shifted), lane -> code.offset(pointer(lane), split.shift())));
        }

        private void inPlace(Affine affine, Mask mask) {
            if (space.addressType() == Type.B64 && !tuning.draft()) {
                windows.stream().filter(window -> !window.isOnePlace()).forEach(this::prefetchBehind);
            }
            Runnable call = () -> transfer.callWindows(
                    subroutines,
                    new Transfer.Pattern(windows, distances(affine).boxed().toList()),
                    mask,
                    Arrays.stream(values.leadingLanes(address))
                            .mapToObj(this::pointer)
                            .toList());
            Runnable inline = () -> transfer.byWindows(windows, mask, this::pointer);
            if (!tuning.roomy()) {
                (isShort() ? inline : call).run();
            } else if (mask.full() || masksCheaply()) {
                inline.run();
            } else {
                code.either(
                        code.compare("eq", mask.bits(), -1),
                        USUAL_ODDS,
                        () -> transfer.byWindows(windows, Mask.FULL, this::pointer),
                        inline);
            }
        }

        /** Otherwise the mask takes work to build. Before AVX-512 it always does, and a masked store is slow. */
        private boolean masksCheaply() {
            return (exclusive && transfer.isLoad())
                    || windows.stream()
                            .allMatch(window ->
                                    window.isOnePlace() || (tuning.hasAvx512() && window.hasOneElementForEachLane()));
        }

        /** Whether the access takes about as few instructions as a call. */
        private boolean isShort() {
            return windows.size() <= 2
                    && windows.stream().allMatch(window -> window.isOnePlace() || window.hasOneElementForEachLane());
        }

        private LongStream distances(Affine affine) {
            return IntStream.range(0, LANES).mapToLong(lane -> address.type().signed(affine.distance(lane)));
        }

        /**
         * The next warps and blocks nearly always go on where this one stops. The processor does not see that: masked
         * accesses do not train its prefetcher, and in a grid-stride loop much else comes between.
         */
        private void prefetchBehind(Window window) {
            for (int line = 0; line < window.length() * transfer.element().bits() / Byte.SIZE; line += CACHE_LINE) {
                prefetch(pointer(window.lowest()), PREFETCH_DISTANCE + line);
            }
        }

        private Operand pointer(int lane) {
            return addresses.pointer(space, address, lane);
        }
    }
}
