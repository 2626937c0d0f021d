package dev.heddle.cpu.codegen;

import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs scalar code for each active lane in turn. Vectors go in and come out through scratch memory on the stack. */
final class LaneLoop {
    /** The arrays that one loop can use at once. */
    enum Scratch {
        INDICES,
        OPERANDS,
        SECOND_OPERANDS,
        RESULTS
    }

    private static final int ALIGNMENT = 64;

    /** Eight 64-bit elements for each lane. */
    static final int ARRAY_BYTES = 8 * Long.BYTES * Shape.LANES;

    private static final LlvmType ARRAY = LlvmType.named("[" + ARRAY_BYTES + " x i8]");

    private static final int UNROLLED = 8;

    private final LlvmFunction code;
    private final Tuning tuning;
    private final Map<Scratch, Operand> arrays = new EnumMap<>(Scratch.class);

    LaneLoop(LlvmFunction code, Tuning tuning) {
        this.code = code;
        this.tuning = tuning;
    }

    /** Writes a loop whose body is short, and may be written several times. It gets the lane as an {@code i32}. */
    void forEach(Mask mask, Consumer<Operand> body) {
        if (tuning.roomy()) {
            code.either(code.compare("eq", mask.bits(), -1), 2, () -> forAll(body), () -> forEachPlainly(mask, body));
        } else {
            forEachPlainly(mask, body);
        }
    }

    private void forAll(Consumer<Operand> body) {
        Cell counter = Cell.holding(code, LlvmType.I32.zero());
        code.repeat(() -> {
            Operand first = counter.get();
            for (int i = 0; i < UNROLLED; i++) {
                body.accept(code.binary("add nuw", first, i));
            }
            counter.set(code.binary("add nuw", first, UNROLLED));
            return code.compare("ult", counter.get(), Shape.LANES);
        });
    }

    /** Writes a loop whose body is written once. */
    void forEachPlainly(Mask mask, Consumer<Operand> body) {
        Cell left = Cell.holding(code, mask.bits());
        code.repeat(() -> {
            Operand lanes = left.get();
            body.accept(Mask.lowest(code, lanes));
            Operand rest = code.binary("and", lanes, code.binary("add", lanes, -1));
            left.set(rest);
            return code.compare("ne", rest, 0);
        });
    }

    /** Makes a vector available to a loop's body, which gets each lane's share of it from the function returned. */
    UnaryOperator<Operand> byLane(Scratch array, Operand vector) {
        Operand integers = code.asInteger(vector);
        code.store(integers, pointer(array), ALIGNMENT);
        int count = vector.type().lanes() / Shape.LANES;
        LlvmType share = integers.type().times(count == 1 ? 0 : count);
        return lane -> code.load(share, element(array, share, lane), 1);
    }

    /** In a loop's body: sets the lane's share of the result, which is a scalar or a vector of several elements. */
    void setResult(Operand lane, Operand share) {
        code.store(share, element(Scratch.RESULTS, share.type(), lane), 1);
    }

    /** Behind the loop: the shares of all lanes, in order. */
    Operand results(LlvmType type) {
        return code.load(type, pointer(Scratch.RESULTS), ALIGNMENT);
    }

    /** Memory that is safe to access, for lanes that have no address. */
    Operand harmless() {
        return pointer(Scratch.RESULTS);
    }

    private Operand element(Scratch array, LlvmType share, Operand lane) {
        long bytes = (long) share.bits() / Byte.SIZE * Math.max(1, share.lanes());
        return code.offset(pointer(array), code.binary("mul", code.cast("zext", lane, LlvmType.I64), bytes));
    }

    private Operand pointer(Scratch array) {
        return arrays.computeIfAbsent(array, _ -> code.alloca(ARRAY, ALIGNMENT));
    }
}
