package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Loads and stores at addresses that no {@link Window} covers. AVX-512's gathers and scatters beat a loop over the
 * lanes. A loop serves AVX2, and lanes that access other than 4 or 8 bytes.
 */
final class Scattered {
    private static final int LANES = Shape.LANES;

    private final LlvmFunction code;
    private final LaneLoop lanes;
    private final Tuning tuning;

    Scattered(LlvmFunction code, LaneLoop lanes, Tuning tuning) {
        this.code = code;
        this.lanes = lanes;
        this.tuning = tuning;
    }

    /** One vector for each of the lanes' consecutive elements. */
    List<Operand> load(Addresses.Indexed indexed, LlvmType element, int count, Mask mask) {
        LlvmType vector = element.times(LANES * count);
        if (hasInstruction(element, count)) {
            LlvmType words = wordsOf(element, count);
            String name = "llvm.masked.gather." + words.mangled() + ".v32p0";
            Operand pointers = indexed.at(code, indexed.indices());
            Operand gathered =
                    code.call(words, name, pointers, LlvmType.I32.constant(1), mask.vector(code), words.zero());
            return Vectors.deinterleave(code, code.bitcast(gathered, vector), count);
        }
        LlvmType share = element.times(count == 1 ? 0 : count);
        UnaryOperator<Operand> index = lanes.byLane(LaneLoop.Scratch.INDICES, indexed.indices());
        lanes.forEach(mask, lane -> lanes.setResult(lane, code.load(share, indexed.at(code, index.apply(lane)), 1)));
        return Vectors.deinterleave(code, lanes.results(vector), count);
    }

    void store(Addresses.Indexed indexed, List<Operand> elements, Mask mask) {
        Operand vector = Vectors.interleave(code, elements);
        if (hasInstruction(vector.type(), elements.size())) {
            Operand words = code.bitcast(vector, wordsOf(vector.type(), elements.size()));
            String name = "llvm.masked.scatter." + words.type().mangled() + ".v32p0";
            Operand pointers = indexed.at(code, indexed.indices());
            code.call(LlvmType.VOID, name, words, pointers, LlvmType.I32.constant(1), mask.vector(code));
            return;
        }
        UnaryOperator<Operand> index = lanes.byLane(LaneLoop.Scratch.INDICES, indexed.indices());
        UnaryOperator<Operand> share = lanes.byLane(LaneLoop.Scratch.OPERANDS, vector);
        lanes.forEach(mask, lane -> code.store(share.apply(lane), indexed.at(code, index.apply(lane)), 1));
    }

    /** Loads for all lanes, whose pointers differ by constants. Each is then one instruction, twice as fast as a gather. */
    List<Operand> loadEach(IntFunction<Operand> pointers, LlvmType element, int count) {
        if (count > 1) {
            List<Operand> shares = IntStream.range(0, LANES)
                    .mapToObj(lane -> code.load(element.times(count), pointers.apply(lane), 1))
                    .toList();
            return Vectors.deinterleave(code, Vectors.join(code, shares), count);
        }
        Operand vector = element.times(LANES).zero();
        for (int lane = 0; lane < LANES; lane++) {
            vector = code.insert(vector, code.load(element, pointers.apply(lane), 1), lane);
        }
        return List.of(vector);
    }

    void storeEach(IntFunction<Operand> pointers, List<Operand> elements) {
        Operand vector = Vectors.interleave(code, elements);
        int count = elements.size();
        for (int lane = 0; lane < LANES; lane++) {
            code.store(Vectors.slice(code, vector, lane * count, count), pointers.apply(lane), 1);
        }
    }

    private boolean hasInstruction(LlvmType element, int count) {
        int bits = element.bits() * count;
        return tuning.hasAvx512() && (bits == Integer.SIZE || bits == Long.SIZE);
    }

    /** The vector with one word for all that a lane accesses. */
    private static LlvmType wordsOf(LlvmType element, int count) {
        return LlvmType.integer(element.bits() * count).times(LANES);
    }
}
