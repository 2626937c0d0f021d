package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Conditions as sets of lanes, in an {@code i32}. Bounds checks and the logic between conditions then take a few scalar
 * instructions, and leave the vector units alone.
 */
final class LaneSets {
    private static final int MOST_DEPTH = 4;

    private final LlvmFunction code;
    private final WarpValues values;
    private final Map<Value, Operand> held = new HashMap<>();

    LaneSets(LlvmFunction code, WarpValues values) {
        this.code = code;
        this.values = values;
    }

    /** Notes the set of a condition that was passed as one. */
    void define(Value condition, Operand lanes) {
        held.put(condition, lanes);
    }

    /** The lanes in which a condition holds. Idle lanes may be among them. */
    Operand of(Value condition) {
        return of(condition, MOST_DEPTH);
    }

    private Operand of(Value condition, int depth) {
        Operand known = held.get(condition);
        if (known != null) {
            return known;
        }
        if (values.shape(condition) instanceof Affine affine && affine.flatRun() > 0) {
            return byRun(affine.flatRun(), first -> code.cast("sext", values.lane(condition, first), LlvmType.I32));
        }
        if (depth > 0 && condition instanceof Instruction instruction) {
            switch (instruction.op()) {
                case AND, OR, XOR -> {
                    String opcode = instruction.op().name().toLowerCase(Locale.ROOT);
                    return code.binary(
                            opcode, of(instruction.operand(0), depth - 1), of(instruction.operand(1), depth - 1));
                }
                case LT_S, LT_U, LE_S, LE_U -> {
                    Operand bounded = bounded(instruction);
                    if (bounded != null) {
                        return bounded;
                    }
                }
                case EQ -> {
                    if (instruction.operand(0) instanceof Instruction lane
                            && lane.op() == Op.LANE
                            && instruction.operand(1) instanceof Instruction first
                            && first.op() == Op.FIRST_LANE
                            && first.operand(0).equals(lane)) {
                        // So a scalarised region elects each of its lanes.
                        return code.binary("shl", LlvmType.I32.constant(1), values.scalar(first));
                    }
                }
                default -> {}
            }
        }
        return Mask.bitsOf(code, values.vector(condition));
    }

    /** An index that rises by one from lane to lane is below a bound in so many leading lanes of each run. */
    private @Nullable Operand bounded(Instruction comparison) {
        if (comparison.operand(0).type() != Type.B32
                || !(values.shape(comparison.operand(0)) instanceof Affine left)
                || !(values.shape(comparison.operand(1)) instanceof Affine right)) {
            return null;
        }
        boolean indexFirst = right.flatRun() > 0;
        int run = indexFirst
                ? Math.min(left.countingRun(), right.flatRun())
                : Math.min(right.countingRun(), left.flatRun());
        if (run == 0) {
            return null;
        }
        Op op = comparison.op();
        String extension = op == Op.LT_S || op == Op.LE_S ? "sext" : "zext";
        // With the bound first, the lanes wanted are those that the opposite comparison leaves.
        boolean inclusive = indexFirst == (op == Op.LE_S || op == Op.LE_U);
        Operand below = byRun(run, first -> {
            IntFunction<Operand> wide = operand ->
                    code.cast(extension, code.asInteger(values.lane(comparison.operand(operand), first)), LlvmType.I64);
            Operand room = code.binary("sub", wide.apply(indexFirst ? 1 : 0), wide.apply(indexFirst ? 0 : 1));
            Operand count = code.intrinsic("smax", code.binary("add", room, inclusive ? 1 : 0), LlvmType.I64.zero());
            count = code.intrinsic("umin", count, LlvmType.I64.constant(run));
            Operand leading = code.binary("add", code.binary("shl", LlvmType.I64.constant(1), count), -1);
            return code.binary("shl", code.cast("trunc", leading, LlvmType.I32), first);
        });
        return indexFirst ? below : code.binary("xor", below, -1);
    }

    /** Takes each run's lanes from the set that a function gives for its first lane. */
    private Operand byRun(int run, IntFunction<Operand> set) {
        Operand all = LlvmType.I32.zero();
        for (int first = 0; first < Shape.LANES; first += run) {
            all = code.binary("or", code.binary("and", set.apply(first), Mask.range(first, run)), all);
        }
        return all;
    }
}
