package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Atomic;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Rewriter;
import dev.heddle.ir.pass.SlotLayout;
import java.util.List;

/** Puts a {@link Op#CHECK} before each access, while addresses are still as the program formed them. */
final class InsertChecks {
    private InsertChecks() {}

    static void run(Lowered kernel) {
        Rewriter.rewrite(kernel.routine(), (instruction, code) -> {
            if (instruction.attribute() instanceof Access access) {
                int bytes = Window.elementType(instruction).bytes() * access.elements();
                check(kernel.slots(), instruction, access.space(), bytes, code);
            } else if (instruction.attribute() instanceof Atomic atomic) {
                check(
                        kernel.slots(),
                        instruction,
                        atomic.space(),
                        instruction.type().bytes(),
                        code);
            }
            return null;
        });
    }

    private static void check(SlotLayout slots, Instruction access, Space space, int bytes, Builder code) {
        Value address = access.operand(0);
        Value elsewhere = Constant.TRUE;
        for (Space window : List.of(Space.SHARED, Space.LOCAL, Space.ARGUMENTS)) {
            Attribute.Checked checked = new Attribute.Checked(access.op(), window, bytes);
            Value inside = space == Space.GENERIC ? code.emit(Op.IN_SPACE, Type.B1, window, address) : Constant.TRUE;
            if (window != Space.ARGUMENTS && (space == window || space == Space.GENERIC)) {
                Value offset = space == window ? address : code.emit(Op.FROM_GENERIC, Type.B32, window, address);
                code.emit(Op.CHECK, Type.VOID, checked, offset, inside, size(slots, window, code));
            }
            if (space == Space.GENERIC) {
                elsewhere = code.apply(Op.AND, elsewhere, code.not(inside));
            }
        }
        if (space.addressType() == Type.B64) {
            code.emit(Op.CHECK, Type.VOID, new Attribute.Checked(access.op(), Space.GLOBAL, bytes), address, elsewhere);
        }
    }

    private static Value size(SlotLayout slots, Space space, Builder code) {
        if (space == Space.LOCAL) {
            return Constant.b32(slots.localBytes());
        }
        Value dynamic = code.emit(Op.DYNAMIC_SHARED_BYTES, Type.B32, Attribute.NONE);
        return code.select(
                code.compare(Op.EQ, dynamic, 0),
                Constant.b32(slots.sharedBytes()),
                code.apply(Op.ADD, dynamic, slots.dynamicSharedOffset()));
    }
}
