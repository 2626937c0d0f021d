package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;

/** Turns addresses into pointers, in forms that fit x86's base, index and displacement. */
final class Addresses {
    /**
     * The lanes' addresses as {@code base + index * scale}.
     *
     * @param indices a vector of 32 or 64 bits
     */
    record Indexed(Operand base, Operand indices, boolean signed, long scale) {
        /** The pointer for one index, or the vector of pointers for a vector. */
        Operand at(LlvmFunction code, Operand index) {
            Operand wide = code.cast(
                    signed ? "sext" : "zext",
                    index,
                    LlvmType.I64.times(index.type().lanes()));
            return code.emit(
                    LlvmType.POINTER.times(index.type().lanes()),
                    "getelementptr [" + scale + " x i8], " + base + ", " + wide);
        }

        /** Rules most runs out by the first two lanes, for a tenth of what {@link #asRun} costs. */
        Operand mayBeRun(LlvmFunction code, long step, Mask mask) {
            Operand distance = code.binary(
                    "sub", code.extract(indices, LlvmType.I32.constant(1)), code.extract(indices, LlvmType.I32.zero()));
            Operand eitherIdle = code.compare("ne", code.binary("and", mask.bits(), 3), 3);
            return code.binary("or", code.compare("eq", distance, step), eitherIdle);
        }

        /** Checks whether the active lanes' indices rise by a step from lane to lane, without wrapping around. */
        Run asRun(LlvmFunction code, long step, Mask mask) {
            Operand firsts = code.binary("sub", indices, indices.type().constant(lane -> lane * step));
            Operand first = code.extract(firsts, mask.firstOf(code, 0, Shape.LANES));
            Operand others = mask.where(code, code.compare("ne", firsts, Vectors.splat(code, first, Shape.LANES)));
            Operand holds = code.compare("eq", others, 0);
            if (indices.type().bits() == 32) {
                long highest = (signed ? Integer.MAX_VALUE : -1) - (Shape.LANES - 1) * step;
                holds = code.binary("and", holds, code.compare(signed ? "sle" : "ule", first, highest));
            }
            return new Run(holds, at(code, first));
        }
    }

    /** Where lane 0 would access, if the lanes turn out to be evenly spaced. */
    record Run(Operand holds, Operand start) {}

    /** Below this, a constant can move in and out of a 32-bit offset that is valid without making it wrap. */
    private static final long SMALL = 1 << 24;

    private final LlvmFunction code;
    private final WarpValues values;
    private final Warp warp;

    Addresses(LlvmFunction code, WarpValues values, Warp warp) {
        this.code = code;
        this.values = values;
        this.warp = warp;
    }

    /** An address without the small constant that was last added to it. */
    static Value base(Value address) {
        return displacement(address) == 0 ? address : ((Instruction) address).operand(0);
    }

    /** That constant, or 0. */
    static long displacement(Value address) {
        return address instanceof Instruction sum
                        && sum.op() == Op.ADD
                        && sum.operand(1) instanceof Constant constant
                        && isSmall(constant.signed())
                ? constant.signed()
                : 0;
    }

    /** The pointer of one lane of an affine address, without its drift. */
    Operand pointer(Space space, Value address, int lane) {
        Affine shape = (Affine) values.shape(address);
        if (displacement(address) != 0
                && values.shape(base(address)) instanceof Affine base
                && base.drifts() == shape.drifts()) {
            return code.offset(pointer(space, base(address), lane), displacement(address));
        }
        long distance = address.type().signed(shape.distance(lane));
        if (isSmall(distance)) {
            return code.offset(pointer(space, values.lane(address, lane & -shape.run())), distance);
        }
        return pointer(space, values.lane(address, lane));
    }

    Indexed indexed(Space space, Value address) {
        boolean flat = space.addressType() == Type.B64;
        Operand base = flat ? new Operand(LlvmType.POINTER, "null") : warp.start(code, space);
        Value rest = address;
        Operand sum = LlvmType.of(address.type()).zero();
        while (rest instanceof Instruction add && add.op() == Op.ADD && peelable(add, flat) >= 0) {
            int uniform = peelable(add, flat);
            sum = code.binary("add", values.scalar(add.operand(uniform)), sum);
            rest = add.operand(1 - uniform);
        }
        base = flat ? pointer(space, sum) : code.offset(base, sum);
        long scale = 1;
        if (flat && rest instanceof Instruction product && scale(product) > 0) {
            scale = scale(product);
            rest = product.operand(0);
        }
        boolean signed = true;
        if (flat
                && WarpValues.isExtension(rest)
                && ((Instruction) rest).operand(0).type() == Type.B32) {
            signed = ((Instruction) rest).op() == Op.SIGN_EXTEND;
            rest = ((Instruction) rest).operand(0);
        }
        return new Indexed(base, code.asInteger(values.vector(rest)), signed, scale);
    }

    /** Whether a pointer lies in shared memory. */
    Operand isShared(Operand pointer) {
        Operand start = code.cast("ptrtoint", warp.start(code, Space.SHARED), LlvmType.I64);
        Operand distance = code.binary("sub", code.cast("ptrtoint", pointer, LlvmType.I64), start);
        return code.compare("ult", distance, CpuSeat.SHARED_END - CpuSeat.SHARED);
    }

    /** The operand of a sum that can go into the base, or -1. */
    private int peelable(Instruction add, boolean flat) {
        if (!flat) {
            return add.operand(1) instanceof Constant constant && isSmall(constant.signed()) ? 1 : -1;
        }
        return values.shape(add.operand(1)).isUniform()
                ? 1
                : values.shape(add.operand(0)).isUniform() ? 0 : -1;
    }

    /** The small constant by which an instruction scales its first operand, or 0. */
    private static long scale(Instruction instruction) {
        if (instruction.operands().size() != 2 || !(instruction.operand(1) instanceof Constant constant)) {
            return 0;
        }
        long amount = constant.signed();
        return switch (instruction.op()) {
            case MUL -> amount > 0 && isSmall(amount) ? amount : 0;
            case SHL -> amount >= 0 && amount < Long.numberOfTrailingZeros(SMALL) ? 1L << amount : 0;
            default -> 0;
        };
    }

    private Operand pointer(Space space, Operand address) {
        Operand bits = code.asInteger(address);
        return space.addressType() == Type.B64
                ? code.cast("inttoptr", bits, LlvmType.POINTER)
                : code.offset(warp.start(code, space), bits);
    }

    private static boolean isSmall(long constant) {
        return -SMALL < constant && constant < SMALL;
    }
}
