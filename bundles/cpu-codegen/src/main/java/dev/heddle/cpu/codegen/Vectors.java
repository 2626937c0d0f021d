package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds, joins and splits LLVM vectors. */
final class Vectors {
    private Vectors() {}

    static Operand splat(LlvmFunction code, Operand scalar, int lanes) {
        LlvmType type = scalar.type().times(lanes);
        Operand first = code.insert(type.undefined(), scalar, 0);
        return code.emit(
                type,
                "shufflevector " + first + ", " + type.undefined() + ", "
                        + LlvmType.I32.times(lanes).zero());
    }

    /** The warp's vector in which each of some scalars fills an equal run of lanes. */
    static Operand spread(LlvmFunction code, List<Operand> scalars) {
        int run = Shape.LANES / scalars.size();
        if (!scalars.getFirst().type().equals(LlvmType.I1)) {
            return join(
                    code,
                    scalars.stream().map(scalar -> splat(code, scalar, run)).toList());
        }
        // LLVM would build a vector of truth values a lane at a time.
        Operand bits = LlvmType.I32.zero();
        for (int i = 0; i < scalars.size(); i++) {
            Operand lanes = LlvmType.I32.constant(Mask.range(i * run, run));
            bits = code.binary("or", code.select(scalars.get(i), lanes, LlvmType.I32.zero()), bits);
        }
        return Mask.of(bits).vector(code);
    }

    /** Joins vectors of one type. Unless their number is a power of two, undefined lanes follow. */
    static Operand join(LlvmFunction code, List<Operand> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        if (Integer.bitCount(parts.size()) > 1) {
            return join(
                    code,
                    Stream.concat(
                                    parts.stream(),
                                    Stream.of(parts.getFirst().type().undefined()))
                            .toList());
        }
        Operand low = join(code, parts.subList(0, parts.size() / 2));
        Operand high = join(code, parts.subList(parts.size() / 2, parts.size()));
        return code.shuffle(low, code.bitcast(high, low.type()), 2 * low.type().lanes(), lane -> lane);
    }

    /** Applies what takes only whole registers of so many lanes to longer vectors, or to scalars. */
    static Operand byRegister(
            LlvmFunction code, int width, List<Operand> operands, Function<List<Operand>, Operand> operation) {
        LlvmType type = operands.getFirst().type();
        List<Operand> parts = new ArrayList<>();
        for (int first = 0; first < Math.max(1, type.lanes()); first += width) {
            List<Operand> registers = new ArrayList<>();
            for (Operand operand : operands) {
                registers.add(type.isVector() ? slice(code, operand, first, width) : splat(code, operand, width));
            }
            parts.add(operation.apply(registers));
        }
        return type.isVector() ? join(code, parts) : code.extract(parts.getFirst(), LlvmType.I32.zero());
    }

    static Operand slice(LlvmFunction code, Operand vector, int first, int lanes) {
        return lanes == vector.type().lanes() ? vector : pick(code, vector, lanes, lane -> first + lane);
    }

    static Operand pick(LlvmFunction code, Operand vector, int lanes, IntToLongFunction source) {
        return code.shuffle(vector, vector.type().undefined(), lanes, source);
    }

    /** Several vectors as they lie in memory when each lane stores one element of each. */
    static Operand interleave(LlvmFunction code, List<Operand> elements) {
        int count = elements.size();
        int lanes = elements.getFirst().type().lanes();
        return count == 1
                ? elements.getFirst()
                : pick(code, join(code, elements), count * lanes, i -> (long) (i % count) * lanes + i / count);
    }

    static List<Operand> deinterleave(LlvmFunction code, Operand vector, int count) {
        int lanes = vector.type().lanes() / count;
        return count == 1
                ? List.of(vector)
                : IntStream.range(0, count)
                        .mapToObj(element -> pick(code, vector, lanes, lane -> (long) lane * count + element))
                        .toList();
    }
}
