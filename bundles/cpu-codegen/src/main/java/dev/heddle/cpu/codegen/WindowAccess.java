package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Loads and stores one {@link Window}. */
final class WindowAccess {
    private final LlvmFunction code;
    private final LaneLoop lanes;
    private final Tuning tuning;
    private final Window window;
    private final Mask mask;

    /** Whether all of the window may be read and written back, as long as one of its lanes is active. */
    private final boolean exclusive;

    WindowAccess(LlvmFunction code, LaneLoop lanes, Tuning tuning, Window window, Mask mask, boolean exclusive) {
        this.exclusive = exclusive;
        this.tuning = tuning;
        this.code = code;
        this.lanes = lanes;
        this.window = window;
        this.mask = mask;
    }

    /** For each element, the vector of the window's lanes. */
    List<Operand> load(LlvmType element, Operand pointer) {
        IntStream elements = IntStream.range(0, window.elements());
        if (window.isOnePlace()) {
            Operand safe = orHarmless(pointer);
            return elements.mapToObj(i -> code.load(element, code.offset(safe, (long) i * element.bits() / 8), 1))
                    .map(scalar -> Vectors.splat(code, scalar, window.lanes()))
                    .toList();
        }
        LlvmType type = element.times(window.length());
        Operand memory;
        if (mask.full() && window.isDense()) {
            memory = code.load(type, pointer, 1);
        } else if (exclusive) {
            memory = code.load(type, orHarmless(pointer), 1);
        } else {
            Operand wanted = active(window.layers());
            String name = "llvm.masked.load." + type.mangled() + ".p0";
            memory = code.call(type, name, pointer, LlvmType.I32.constant(1), wanted, type.zero());
        }
        return elements.mapToObj(i -> Vectors.pick(
                        code, memory, window.lanes(), lane -> window.places().get(lane) + i))
                .toList();
    }

    /** Stores, for each element, the vector of all the warp's lanes. Of lanes with one address, any one wins. */
    void store(List<Operand> elements, Operand pointer) {
        if (window.isOnePlace()) {
            code.when(mask.anyOf(code, window.first(), window.lanes()), () -> storeOne(elements, pointer));
            return;
        }
        Operand joined = Vectors.join(code, elements);
        int count = window.elements();
        for (int[] layer : window.layers()) {
            Operand memory = Vectors.pick(code, joined, layer.length, place -> {
                int user = Math.max(0, layer[place]);
                return (long) (user % count) * Shape.LANES + window.first() + user / count;
            });
            if (mask.full() && window.isDense()) {
                code.store(memory, pointer, 1);
                return;
            }
            if (exclusive) {
                Operand safe = orHarmless(pointer);
                Operand wanted = active(List.<int[]>of(layer));
                code.store(code.select(wanted, memory, code.load(memory.type(), safe, 1)), safe, 1);
            } else if (!tuning.hasAvx512() && tuning.roomy() && window.isDense()) {
                storeByRegister(memory, pointer, layer);
            } else {
                storeMasked(memory, pointer, active(List.<int[]>of(layer)));
            }
        }
    }

    /** Programs older than PTX's memory model publish a flag and a value in a weak store, so a wide one stays whole. */
    private void storeOne(List<Operand> elements, Operand pointer) {
        Operand lane = mask.firstOf(code, window.first(), window.lanes());
        List<Operand> scalars = elements.stream()
                .map(element -> code.asInteger(code.extract(element, lane)))
                .toList();
        LlvmType type = scalars.getFirst().type();
        int count = scalars.size();
        int bits = count * type.bits();
        if (Integer.bitCount(count) == 1 && bits >= Long.SIZE && bits <= WholeAccesses.MOST_BITS) {
            Operand vector = type.times(count).zero();
            for (int i = 0; i < count; i++) {
                vector = code.insert(vector, scalars.get(i), i);
            }
            new WholeAccesses(code, lanes).store(vector, pointer);
            return;
        }
        for (int i = 0; i < count; i++) {
            code.store(scalars.get(i), code.offset(pointer, (long) i * type.bits() / Byte.SIZE), 1);
        }
    }

    /** Before AVX-512 a masked store takes up to 20 times as long as a plain one, and few registers are partly active. */
    private void storeByRegister(Operand memory, Operand pointer, int[] layer) {
        int bits = memory.type().bits();
        int perRegister = CpuLevel.AVX2.registerBits() / bits;
        for (int start = 0; start < layer.length; start += perRegister) {
            int[] places = Arrays.copyOfRange(layer, start, Math.min(layer.length, start + perRegister));
            long users = Arrays.stream(places).mapToLong(this::userOf).reduce(0, (a, b) -> a | b);
            Operand part = Vectors.slice(code, memory, start, places.length);
            Operand at = code.offset(pointer, (long) start * bits / Byte.SIZE);
            Operand active = code.binary("and", mask.bits(), users);
            code.either(
                    code.compare("eq", active, users),
                    1,
                    () -> code.store(part, at, 1),
                    () -> code.when(
                            code.compare("ne", active, 0),
                            () -> storeMasked(part, at, mask.meets(code, places.length, i -> userOf(places[i])))));
        }
    }

    private void storeMasked(Operand memory, Operand pointer, Operand wanted) {
        String name = "llvm.masked.store." + memory.type().mangled() + ".p0";
        code.call(LlvmType.VOID, name, memory, pointer, LlvmType.I32.constant(1), wanted);
    }

    /** The set of the one lane that an entry of a layer stands for. */
    private long userOf(int entry) {
        return 1L << (window.first() + entry / window.elements());
    }

    /** The elements of the window that an active lane of some layers accesses. */
    private Operand active(List<int[]> layers) {
        if (window.hasOneElementForEachLane() && code.module().hasFeature(Mask.REGISTERS_FEATURE)) {
            return Vectors.pick(
                    code, mask.vector(code), window.length(), place -> window.first() + layers.getFirst()[place]);
        }
        return mask.meets(
                code,
                window.length(),
                place -> layers.stream()
                        .filter(layer -> layer[place] >= 0)
                        .mapToLong(layer -> userOf(layer[place]))
                        .reduce(0, (a, b) -> a | b));
    }

    private Operand orHarmless(Operand pointer) {
        return code.select(mask.anyOf(code, window.first(), window.lanes()), pointer, lanes.harmless());
    }
}
