package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The lanes that run some code, of which there is at least one.
 *
 * @param bits an {@code i32}
 * @param full whether they are known to be all 32
 */
record Mask(Operand bits, boolean full) {
    /** Without it, LLVM converts between sets and vectors of truth values a lane at a time, unless told how. */
    static final String REGISTERS_FEATURE = "avx512bw";

    static final Mask FULL = new Mask(LlvmType.I32.constant(-1), true);

    static Mask of(Operand bits) {
        return new Mask(bits, false);
    }

    /** The set of lanes in which a vector of {@code i1} is true. */
    static Operand bitsOf(LlvmFunction code, Operand conditions) {
        if (code.module().hasFeature(REGISTERS_FEATURE)) {
            return code.bitcast(conditions, LlvmType.I32);
        }
        Operand words = code.cast("sext", conditions, LlvmType.I32.times(Shape.LANES));
        Operand[] halves = IntStream.of(0, 16)
                .mapToObj(first -> code.call(
                        LlvmType.I16.times(16),
                        "llvm.x86.avx2.packssdw",
                        Vectors.slice(code, words, first, 8),
                        Vectors.slice(code, words, first + 8, 8)))
                .toArray(Operand[]::new);
        LlvmType bytes = LlvmType.I8.times(Shape.LANES);
        Operand packed = code.bitcast(code.call(bytes, "llvm.x86.avx2.packsswb", halves), LlvmType.I32.times(8));
        // Packing keeps to each half of a register, so groups of four lanes are out of order.
        Operand ordered = Vectors.pick(code, packed, 8, group -> group / 2 + 4 * (group % 2));
        return code.call(LlvmType.I32, "llvm.x86.avx2.pmovmskb", code.bitcast(ordered, bytes));
    }

    /** A vector of {@code i1}. */
    Operand vector(LlvmFunction code) {
        return code.module().hasFeature(REGISTERS_FEATURE)
                ? code.bitcast(bits, LlvmType.I1.times(Shape.LANES))
                : meets(code, Shape.LANES, lane -> 1L << lane);
    }

    /** A vector of {@code i1} that tells, for each of some sets of lanes, whether any of them is active. */
    Operand meets(LlvmFunction code, int count, IntToLongFunction sets) {
        Operand wanted = LlvmType.I32.times(count).constant(sets);
        return code.compare("ne", code.binary("and", Vectors.splat(code, bits, count), wanted), 0);
    }

    /** The active lanes in which a vector of {@code i1} is true. */
    Operand where(LlvmFunction code, Operand conditions) {
        return code.binary("and", bitsOf(code, conditions), bits);
    }

    /** Whether any of some consecutive lanes is active. */
    Operand anyOf(LlvmFunction code, int first, int count) {
        return full || count == Shape.LANES
                ? LlvmType.I1.constant(1)
                : code.compare("ne", code.binary("and", bits, range(first, count)), 0);
    }

    /** The first active one of some consecutive lanes, or the last of them if none is. */
    Operand firstOf(LlvmFunction code, int first, int count) {
        if (full) {
            return LlvmType.I32.constant(first);
        }
        if (count == Shape.LANES) {
            return lowest(code, bits);
        }
        Operand inRange = code.binary("and", bits, range(first, count));
        return lowest(code, code.binary("or", inRange, range(first + count - 1, 1)));
    }

    /** The lowest lane of a set that is not empty. */
    static Operand lowest(LlvmFunction code, Operand lanes) {
        return code.intrinsic("cttz", lanes, LlvmType.I1.constant(1));
    }

    static long range(int first, int count) {
        return ((1L << count) - 1) << first;
    }
}
