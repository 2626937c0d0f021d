package dev.heddle.cpu.codegen;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Slot;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Rewriter;
import dev.heddle.ir.pass.SlotLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives slots their addresses, and spells out how local and generic addresses are formed, so that shape analysis sees
 * it. Afterwards the only conversion left is {@link Op#TO_GENERIC} of 0, the start of a space.
 *
 * <p>The lanes' local memory is interleaved word by word, which makes an access at one index a vector access. A generic
 * pointer needs consecutive bytes, however, so a kernel that forms one to local memory gives each lane a plain frame.
 */
final class PlaceMemory {
    private static final int WORD = 4;
    private static final int MOST_LOCAL_BYTES = 16 << 20;

    private final SlotLayout slots;
    private final boolean interleaved;

    private PlaceMemory(Lowered kernel) {
        slots = kernel.slots();
        interleaved = kernel.routine().instructions().stream()
                .noneMatch(instruction -> instruction.op() == Op.TO_GENERIC && instruction.attribute() == Space.LOCAL);
    }

    static PlacedKernel run(Lowered kernel, BlockShape block, boolean flushes) {
        int localBytes = kernel.slots().localBytes();
        if (localBytes > MOST_LOCAL_BYTES) {
            throw new HeddleException(
                    Status.LAUNCH_OUT_OF_RESOURCES,
                    "kernel " + kernel.routine().name() + " needs " + localBytes
                            + " bytes of local memory per thread; the limit is " + MOST_LOCAL_BYTES);
        }
        Rewriter.rewrite(kernel.routine(), new PlaceMemory(kernel)::replace);
        return new PlacedKernel(
                kernel.routine(),
                block,
                ArrangeForVectors.run(kernel.routine(), block),
                Shape.LANES * localBytes,
                kernel.slots().dynamicSharedOffset(),
                flushes);
    }

    private @Nullable List<Value> replace(Instruction instruction, Builder code) {
        return switch (instruction.op()) {
            case ADDRESS -> List.of(Constant.b32(slots.offset(instruction.attribute(Slot.class))));
            case TO_GENERIC -> {
                Space space = instruction.attribute(Space.class);
                Value offset = code.apply(Op.ADD, instruction.operand(0), frame(space, code));
                yield List.of(code.apply(Op.ADD, start(space, code), code.resize(offset, Type.B64, true)));
            }
            case FROM_GENERIC -> {
                Value offset = code.resize(distance(instruction, code), Type.B32, false);
                yield List.of(code.apply(Op.SUB, offset, frame(instruction.attribute(Space.class), code)));
            }
            case IN_SPACE ->
                List.of(code.compare(Op.LT_U, distance(instruction, code), size(instruction.attribute(Space.class))));
            case LOAD, STORE ->
                instruction.attribute(Access.class).space() == Space.LOCAL ? accessLocal(instruction, code) : null;

            default -> null;
        };
    }

    private @Nullable List<Value> accessLocal(Instruction access, Builder code) {
        Value address = access.operand(0);
        if (!interleaved) {
            Value[] operands = access.operands().toArray(Value[]::new);
            operands[0] = code.apply(Op.ADD, address, frame(Space.LOCAL, code));
            Instruction moved = code.emit(access.op(), access.type(), access.attribute(), operands);
            int elements =
                    access.op() == Op.LOAD ? access.attribute(Access.class).elements() : 0;
            return elements == 1
                    ? List.of(moved)
                    : IntStream.range(0, elements)
                            .mapToObj(i -> code.part(moved, i))
                            .toList();
        }
        List<Value> results = new ArrayList<>();
        for (int i = 0; i < access.attribute(Access.class).elements(); i++) {
            if (access.op() == Op.LOAD) {
                results.add(load(
                        code,
                        access.type(),
                        code.apply(Op.ADD, address, (long) i * access.type().bytes())));
            } else {
                Value element = access.operand(1 + i);
                store(
                        code,
                        code.apply(Op.ADD, address, (long) i * element.type().bytes()),
                        element);
            }
        }
        return results;
    }

    private static Value load(Builder code, Type type, Value address) {
        if (type != Type.B64) {
            return code.load(Space.LOCAL, type, interleave(code, address, type));
        }
        Value low = code.resize(load(code, Type.B32, address), type, false);
        Value high = code.resize(load(code, Type.B32, code.apply(Op.ADD, address, WORD)), type, false);
        return code.apply(Op.OR, low, code.apply(Op.SHL, high, 32));
    }

    private static void store(Builder code, Value address, Value value) {
        if (value.type() != Type.B64) {
            code.store(Space.LOCAL, interleave(code, address, value.type()), value);
            return;
        }
        store(code, address, code.resize(value, Type.B32, false));
        store(code, code.apply(Op.ADD, address, WORD), code.resize(code.apply(Op.SHR_U, value, 32), Type.B32, false));
    }

    private static Value interleave(Builder code, Value address, Type type) {
        Value own = code.apply(Op.MUL, code.lane(), WORD);
        if (type.bytes() < WORD) {
            own = code.apply(Op.ADD, own, code.apply(Op.AND, address, WORD - 1));
            address = code.apply(Op.AND, address, -WORD);
        }
        return code.apply(Op.ADD, code.apply(Op.MUL, address, Shape.LANES), own);
    }

    /** Where the lane's own part of a space starts. */
    private Value frame(Space space, Builder code) {
        return space == Space.LOCAL ? code.apply(Op.MUL, code.lane(), slots.localBytes()) : Constant.b32(0);
    }

    private static Value start(Space space, Builder code) {
        return code.emit(Op.TO_GENERIC, Type.B64, space, Constant.b32(0));
    }

    private static Value distance(Instruction conversion, Builder code) {
        return code.apply(Op.SUB, conversion.operand(0), start(conversion.attribute(Space.class), code));
    }

    private long size(Space space) {
        return switch (space) {
            case LOCAL -> (long) Shape.LANES * slots.localBytes();
            case SHARED -> CpuSeat.SHARED_END - CpuSeat.SHARED;
            case ARGUMENTS -> CpuSeat.ARGUMENTS_END - CpuSeat.ARGUMENTS;
            case GENERIC, GLOBAL -> throw new IllegalArgumentException("global addresses are generic already");
        };
    }
}
