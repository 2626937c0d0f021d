package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Sums the products of the four bytes of two words. VNNI does that in one instruction, for an unsigned word and a
 * signed one. Otherwise it takes two {@code pmaddwd}, one for the even bytes and one for the odd.
 */
record ByteProducts(LlvmFunction code, CpuLevel level, boolean firstSigned, boolean secondSigned) {
    private static final int SIGN_BITS = 0x8080_8080;

    Operand dot(Operand a, Operand b, Operand addend) {
        List<Operand> first = firstFactors(a);
        List<Operand> second = secondFactors(b);
        Operand sum = addend;
        for (int i = 0; i < first.size(); i++) {
            sum = accumulate(first.get(i), second.get(i), sum);
        }
        if (!isBiased()) {
            return sum;
        }
        return code.binary(
                "sub", sum, accumulate(a.type().constant(SIGN_BITS), b, a.type().zero()));
    }

    /** What {@link #accumulate} takes in place of a first word. */
    List<Operand> firstFactors(Operand word) {
        if (!hasVnni()) {
            return widened(word, firstSigned);
        }
        return List.of(isBiased() ? code.binary("xor", word, SIGN_BITS) : word);
    }

    List<Operand> secondFactors(Operand word) {
        return hasVnni() ? List.of(word) : widened(word, secondSigned);
    }

    /** The factor whose products must be subtracted again, if first factors are not their words' values. */
    Optional<Operand> excess() {
        return isBiased() ? Optional.of(LlvmType.I32.times(Shape.LANES).constant(SIGN_BITS)) : Optional.empty();
    }

    Operand accumulate(Operand first, Operand second, Operand addend) {
        boolean wide = level.includes(CpuLevel.AVX512);
        return Vectors.byRegister(code, wide ? 16 : 8, List.of(first, second, addend), words -> {
            Operand sum = words.get(2);
            if (hasVnni()) {
                int signed = secondSigned ? 1 : 0;
                return code.call(
                        sum.type(), "llvm.x86.avx512.vpdpbusd.512", sum, words.get(1 - signed), words.get(signed));
            }
            String name = wide ? "llvm.x86.avx512.pmaddw.d.512" : "llvm.x86.avx2.pmadd.wd";
            return code.binary("add", sum, code.call(sum.type(), name, halves(words.get(0)), halves(words.get(1))));
        });
    }

    private boolean hasVnni() {
        return level.includes(CpuLevel.VNNI);
    }

    /** Flipping the first word's sign bits gives it the other signedness, and moves each byte by 128. */
    private boolean isBiased() {
        return hasVnni() && firstSigned == secondSigned;
    }

    /** The even bytes and the odd ones, each extended to 16 bits. */
    private List<Operand> widened(Operand word, boolean signed) {
        Operand halves = halves(word);
        return Stream.of(code.binary("shl", halves, Byte.SIZE), halves)
                .map(top -> code.bitcast(code.binary(signed ? "ashr" : "lshr", top, Byte.SIZE), word.type()))
                .toList();
    }

    private Operand halves(Operand words) {
        return code.bitcast(
                words, LlvmType.I16.times(2 * Math.max(1, words.type().lanes())));
    }
}
