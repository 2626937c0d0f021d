package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the active lanes of a drifting value lie at run time. Nearly always they are where its shape expects them, or fall
 * into two sets a fixed distance apart, as at an array's edge or behind a loop that some lanes ran once more.
 *
 * @param holds an {@code i1}: whether the lanes are as the other two say
 * @param shifted the set of lanes that are off; the others are as expected
 * @param shift how far off each of them is
 */
record Split(Operand holds, Operand shifted, Operand shift) {
    static Split none(LlvmType type) {
        return new Split(LlvmType.I1.constant(1), LlvmType.I32.zero(), type.zero());
    }

    /** Finds the split of a vector of deviations. */
    static Split measure(LlvmFunction code, Operand deviations, Mask mask) {
        Operand shifted = mask.where(code, code.compare("ne", deviations, 0));
        Cell holds = Cell.holding(code, LlvmType.I1.constant(1));
        Cell shift = Cell.holding(code, deviations.type().times(0).zero());
        code.when(code.compare("ne", shifted, 0), () -> {
            shift.set(code.extract(deviations, Mask.lowest(code, shifted)));
            Operand elsewhere = code.compare("ne", deviations, Vectors.splat(code, shift.get(), Shape.LANES));
            holds.set(code.compare("eq", Mask.of(shifted).where(code, elsewhere), 0));
        });
        return new Split(holds.get(), shifted, shift.get());
    }

    /** The same with less code: it holds only if no lane deviates. */
    static Split steadyOrNot(LlvmFunction code, Operand deviations, Mask mask) {
        Operand steady = code.compare("eq", mask.where(code, code.compare("ne", deviations, 0)), 0);
        return new Split(steady, LlvmType.I32.zero(), deviations.type().times(0).zero());
    }

    /** Whether all lanes are as expected. */
    Operand isSteady(LlvmFunction code) {
        return code.binary("and", holds, code.compare("eq", shifted, 0));
    }

    /** The split of a multiple. */
    Split times(LlvmFunction code, long factor) {
        return new Split(holds, shifted, code.binary("mul", shift, factor));
    }

    /** The split of a sum, which holds if no more than one of the two is shifted, or both are in the same lanes. */
    Split plus(LlvmFunction code, Split other) {
        Operand either = code.binary("or", shifted, other.shifted);
        Operand both = code.binary("and", isAllOrNone(code, either), other.isAllOrNone(code, either));
        return new Split(both, either, code.binary("add", shift, other.shift));
    }

    /**
     * The split of an extension to 64 bits, given its operand's shape and leaders. Lanes keep their distances where
     * none of them wraps around the narrow range.
     */
    Split extended(LlvmFunction code, boolean signed, Affine shape, List<Operand> leaders) {
        Operand all = holds;
        Operand wideShift = code.cast("sext", shift, LlvmType.I64);
        String extend = signed ? "sext" : "zext";
        for (int run = 0; run < leaders.size(); run++) {
            var distances = IntStream.range(run * shape.run(), (run + 1) * shape.run())
                    .mapToLong(shape::distance)
                    .summaryStatistics();
            long toLeast = distances.getMin() - (signed ? Integer.MIN_VALUE : 0);
            long room = 0xffff_ffffL - (distances.getMax() - distances.getMin());
            Operand leader = code.cast("trunc", leaders.get(run), LlvmType.I32);
            Operand moved = code.binary("add", leader, shift);
            for (Operand first : List.of(leader, moved)) {
                all = code.binary("and", all, code.compare("ule", code.binary("add", first, toLeast), room));
            }
            Operand wideMoved = code.binary("add", leaders.get(run), wideShift);
            all = code.binary("and", all, code.compare("eq", code.cast(extend, moved, LlvmType.I64), wideMoved));
        }
        return new Split(all, shifted, wideShift);
    }

    private Operand isAllOrNone(LlvmFunction code, Operand lanes) {
        Operand fits = code.binary("or", code.compare("eq", shifted, 0), code.compare("eq", shifted, lanes));
        return code.binary("and", holds, fits);
    }
}
