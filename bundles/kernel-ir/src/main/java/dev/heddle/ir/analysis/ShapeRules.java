package dev.heddle.ir.analysis;

import dev.heddle.api.Dim3;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.pass.Folding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The shape of an instruction's result, given those of its operands. */
final class ShapeRules {
    private static final int LANES = Shape.LANES;
    private static final Affine LANE = Affine.known(lane -> lane);
    /** The rules for these lose nothing, so computing them for every thread would only take time. */
    private static final Set<Op> LINEAR_OPERATIONS = EnumSet.of(Op.ADD, Op.SUB, Op.MUL, Op.SHL);

    private static final Set<Op> INDEX_OPERATIONS = EnumSet.of(
            Op.MUL,
            Op.MUL_HIGH_S,
            Op.MUL_HIGH_U,
            Op.DIV_S,
            Op.DIV_U,
            Op.REM_S,
            Op.REM_U,
            Op.MIN_S,
            Op.MIN_U,
            Op.MAX_S,
            Op.MAX_U,
            Op.AND,
            Op.SHL,
            Op.SHR_S,
            Op.SHR_U);

    private final Shape[] threadIndex = new Shape[3];
    private final @Nullable ThreadFunctions threadFunctions;
    private final BlockShape block;
    private final Function<Value, Shape> shapes;

    ShapeRules(BlockShape block, Function<Value, Shape> shapes) {
        this.block = block;
        this.shapes = shapes;
        threadFunctions = block instanceof BlockShape.Exactly(Dim3 extent) ? new ThreadFunctions(extent) : null;
        Arrays.setAll(threadIndex, this::threadIndex);
    }

    Shape of(Instruction instruction) {
        return switch (instruction.op()) {
            case THREAD_INDEX -> threadIndex[axis(instruction)];
            case LANE -> LANE;
            case BLOCK_EXTENT ->
                block instanceof BlockShape.WholeWarps && axis(instruction) == 0
                        ? Affine.flat(LANES, 5)
                        : Affine.UNIFORM;
            case BLOCK_INDEX, GRID_EXTENT, DYNAMIC_SHARED_BYTES, ADDRESS, CLOCK, TIMER, ACTIVE_LANES, FIRST_LANE ->
                Affine.UNIFORM;
            case PART -> operand(instruction, 0);
            case LOAD -> instruction.attribute(Access.class).space() == Space.LOCAL ? Shape.VARYING : flat(instruction);
            case TO_GENERIC -> instruction.attribute() == Space.LOCAL ? Shape.VARYING : flat(instruction);
            case FROM_GENERIC, IN_SPACE -> flat(instruction);
            case BALLOT, REDUCE -> uniformIf(operand(instruction, 0).isUniform());
            case SHUFFLE -> shuffled(operand(instruction, 1), operand(instruction, 2));
            default -> instruction.op().kind() == Op.Kind.ARITHMETIC ? arithmetic(instruction) : Shape.VARYING;
        };
    }

    private static Shape shuffled(Shape value, Shape source) {
        if (value.isUniform() || source.isUniform()) {
            return Affine.UNIFORM;
        }
        if (value instanceof Affine affine
                && affine.run() == LANES
                && !affine.drifts()
                && source instanceof Affine picks
                && picks.isKnown()) {
            return new Affine(
                    LANES, affine.alignment(), false, lane -> affine.offset((int) picks.offset(lane) & (LANES - 1)));
        }
        return Shape.VARYING;
    }

    private Shape threadIndex(int axis) {
        if (block instanceof BlockShape.WholeWarps) {
            return axis == 0 ? new Affine(LANES, 5, false, lane -> lane) : Affine.UNIFORM;
        }
        if (threadFunctions != null && threadFunctions.index(axis) instanceof Affine exact) {
            return exact;
        }
        return axis == 0 ? LANE.expected() : Affine.nearlyFlat(LANES);
    }

    private Shape arithmetic(Instruction instruction) {
        List<Affine> operands = new ArrayList<>();
        for (Value operand : instruction.operands()) {
            if (!(shapes.apply(operand) instanceof Affine affine)) {
                return instruction.op() == Op.SELECT ? expectedSelection(instruction) : Shape.VARYING;
            }
            operands.add(affine);
        }

        if (threadFunctions != null
                && !LINEAR_OPERATIONS.contains(instruction.op())
                && operands.stream().noneMatch(Affine::drifts)
                && threadFunctions.shape(instruction) instanceof Affine exact) {
            return exact;
        }
        if (operands.stream().allMatch(Affine::isKnown) && folded(instruction, operands) instanceof Affine known) {
            return known;
        }
        Affine a = operands.getFirst();
        Affine b = operands.getLast();
        Type type = instruction.type();
        Shape shape = switch (instruction.op()) {
            case ADD -> sum(type, a, b, 1);
            case SUB -> sum(type, a, b, -1);
            case MUL, SHL -> product(instruction, a, b);
            case AND, OR, XOR -> bitwise(instruction, a, b);
            case SHR_U, SHR_S -> shiftRight(instruction, a);
            case EQ, NE, LT_U, LT_S, LE_U, LE_S -> comparison(instruction, a, b);
            case ZERO_EXTEND, SIGN_EXTEND -> extension(instruction, a);
            case TRUNCATE -> scaled(type, a, 1);
            case SELECT -> selection(instruction, a, operands.get(1), b);
            default -> Shape.VARYING;
        };
        if (shape instanceof Affine affine && (type.bits() >= 32 || !affine.drifts())) {
            return shape;
        }
        shape = flat(instruction);
        return shape instanceof Affine ? shape : expectation(instruction, operands);
    }

    /** The constant by which a multiplication or left shift scales its first operand. */
    static OptionalLong scale(Instruction instruction) {
        if (!(instruction.operand(1) instanceof Constant constant)) {
            return OptionalLong.empty();
        }
        if (instruction.op() == Op.MUL) {
            return OptionalLong.of(constant.signed());
        }
        return Folding.fold(Op.SHL, constant.type(), constant.type(), 1, constant.bits());
    }

    private static Shape folded(Instruction instruction, List<Affine> operands) {
        long[] lanes = new long[LANES];
        long[] bits = new long[operands.size()];
        for (int lane = 0; lane < LANES; lane++) {
            for (int i = 0; i < bits.length; i++) {
                bits[i] = operands.get(i).offset(lane);
            }
            OptionalLong result = fold(instruction, bits);
            if (result.isEmpty()) {
                return Shape.VARYING;
            }
            lanes[lane] = instruction.type().signed(result.getAsLong());
        }
        return Affine.known(lane -> lanes[lane]);
    }

    static OptionalLong fold(Instruction instruction, long... bits) {
        return Folding.fold(
                instruction.op(), instruction.type(), instruction.operand(0).type(), bits);
    }

    private static Shape sum(Type type, Affine a, Affine b, int sign) {
        return new Affine(
                Math.min(a.run(), b.run()),
                Math.min(a.alignment(), b.alignment()),
                a.drifts() || b.drifts(),
                lane -> type.signed(a.offset(lane) + sign * b.offset(lane)));
    }

    private static Shape scaled(Type type, Affine a, long factor) {
        int alignment = a.alignment() + Long.numberOfTrailingZeros(factor);
        return new Affine(a.run(), alignment, a.drifts(), lane -> type.signed(a.offset(lane) * factor));
    }

    private static Shape product(Instruction instruction, Affine a, Affine b) {
        OptionalLong factor = scale(instruction);
        if (factor.isPresent()) {
            return scaled(instruction.type(), a, factor.getAsLong());
        }
        int run = Math.min(a.flatRun(), b.flatRun());
        int zeros = a.trailingZeros() + (instruction.op() == Op.MUL ? b.trailingZeros() : 0);
        return run == 0 ? Shape.VARYING : Affine.flat(run, zeros);
    }

    /**
     * The longest run within which a value's bits from {@code low} up are the same in all lanes, or 0. Below them it is
     * its offset, since the base has none.
     */
    private static int highRun(Affine a, int low) {
        return a.drifts() ? 0 : Affine.longestRun(a.run(), lane -> a.offset(lane) >> low);
    }

    /** How many low bits of two values are their offsets' alone. The sign bit never is. */
    private static int lowBits(Type type, Affine a, Affine b) {
        return Math.min(type.bits() - 1, Math.min(a.alignment(), b.alignment()));
    }

    private static long low(Affine a, int lane, int bits) {
        return a.offset(lane) & ((1L << bits) - 1);
    }

    private static IntToLongFunction onLowBits(Instruction instruction, Affine a, Affine b, int low) {
        return lane -> fold(instruction, low(a, lane, low), low(b, lane, low)).orElseThrow();
    }

    private static Shape bitwise(Instruction instruction, Affine a, Affine b) {
        int low = lowBits(instruction.type(), a, b);
        int run = Math.min(highRun(a, low), highRun(b, low));
        int alignment = low;
        if (instruction.op() == Op.AND && instruction.operand(1) instanceof Constant mask && !a.drifts()) {
            alignment = Long.numberOfTrailingZeros(mask.bits() >>> low << low);
            run = alignment == Affine.ZERO ? LANES : run;
        }
        return run == 0 ? Shape.VARYING : new Affine(run, alignment, false, onLowBits(instruction, a, b, low));
    }

    private static Shape shiftRight(Instruction instruction, Affine a) {
        int low = lowBits(instruction.type(), a, a);
        int run = highRun(a, low);
        if (run == 0 || !(instruction.operand(1) instanceof Constant amount)) {
            return Shape.VARYING;
        }
        if (Long.compareUnsigned(amount.bits(), low) >= 0) {
            return Affine.flat(run, 0);
        }
        return new Affine(run, low - (int) amount.bits(), false, lane -> low(a, lane, low) >> amount.bits());
    }

    /** Lanes agree where their high bits do and comparing the low bits gives them all one answer. */
    private static Shape comparison(Instruction instruction, Affine a, Affine b) {
        int low = lowBits(instruction.operand(0).type(), a, b);
        int run = Affine.longestRun(Math.min(highRun(a, low), highRun(b, low)), onLowBits(instruction, a, b, low));
        return run == 0 ? Shape.VARYING : Affine.flat(run, 0);
    }

    private static Shape extension(Instruction instruction, Affine a) {
        Type from = instruction.operand(0).type();
        int low = lowBits(from, a, a);
        int run = highRun(a, low);
        if (run > 0) {
            return new Affine(run, low, false, lane -> low(a, lane, low));
        }
        return from == Type.B32 ? new Affine(a.run(), 0, true, lane -> from.signed(a.distance(lane))) : Shape.VARYING;
    }

    private Shape selection(Instruction instruction, Affine condition, Affine a, Affine b) {
        if (condition.flatRun() > 0 && !a.drifts() && !b.drifts()) {
            Shape common = a.meet(b, instruction.type(), condition.flatRun());
            if (common instanceof Affine) {
                return common;
            }
        }
        return expectedSelection(instruction);
    }

    private Shape expectedSelection(Instruction instruction) {
        return instruction.type().bits() >= 32
                        && operand(instruction, 1) instanceof Affine a
                        && operand(instruction, 2) instanceof Affine b
                ? (a.flatRun() == 0 ? a : b).expected()
                : Shape.VARYING;
    }

    /**
     * What a value is in most warps. An index that is clamped, or wrapped around a long period, is a shift of the index
     * itself. Its quotient by such a period is the same in all lanes, and so is what is computed from quotients alone.
     */
    private static Shape expectation(Instruction instruction, List<Affine> operands) {
        if (instruction.operands().stream().anyMatch(operand -> operand.type().bits() < 32)
                || instruction.type().bits() < 32) {
            return Shape.VARYING;
        }
        Affine a = operands.getFirst();
        Affine b = operands.getLast();
        int run = operands.stream().mapToInt(Affine::run).min().orElseThrow();
        if (operands.stream().allMatch(Affine::isNearlyFlat) && INDEX_OPERATIONS.contains(instruction.op())) {
            return Affine.nearlyFlat(run);
        }
        long span = Math.abs(instruction.type().signed(a.distance(a.run() - 1)));
        boolean longPeriod = b.isUniform() && (!b.isKnown() || b.offset(0) > span);
        return switch (instruction.op()) {
            case MIN_S, MIN_U, MAX_S, MAX_U ->
                b.isUniform() ? a.expected() : a.isUniform() ? b.expected() : Shape.VARYING;
            case REM_S, REM_U -> longPeriod ? a.expected() : Shape.VARYING;
            case DIV_S, DIV_U -> longPeriod ? Affine.nearlyFlat(run) : Shape.VARYING;
            case SHR_S, SHR_U ->
                b.isUniform() && b.isKnown() && span >>> Math.min(b.offset(0), 63) == 0
                        ? Affine.nearlyFlat(run)
                        : Shape.VARYING;
            default -> Shape.VARYING;
        };
    }

    /** Equal operands give equal results. */
    private Shape flat(Instruction instruction) {
        int run = LANES;
        for (Value operand : instruction.operands()) {
            run = Math.min(run, shapes.apply(operand) instanceof Affine affine ? affine.flatRun() : 0);
        }
        return run == 0 ? Shape.VARYING : run == LANES ? Affine.UNIFORM : Affine.flat(run, 0);
    }

    private Shape operand(Instruction instruction, int index) {
        return shapes.apply(instruction.operand(index));
    }

    private static Shape uniformIf(boolean condition) {
        return condition ? Affine.UNIFORM : Shape.VARYING;
    }

    private static int axis(Instruction instruction) {
        return instruction.attribute(Attribute.Index.class).value();
    }
}
