package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuChecks;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;

/** Writes {@link Op#CHECK}, as {@link CpuChecks} describes it. */
final class WarpChecks {
    private final LlvmFunction code;
    private final WarpValues values;
    private final LaneSets sets;
    private final Warp warp;
    private final Fibers fibers;
    private int written;

    WarpChecks(LlvmFunction code, WarpValues values, LaneSets sets, Warp warp, Fibers fibers) {
        this.code = code;
        this.values = values;
        this.sets = sets;
        this.warp = warp;
        this.fibers = fibers;
    }

    /** Asks about one lane at a time, since the answer usually vouches for the others too. */
    void write(Instruction check, Mask mask) {
        Attribute.Checked access = check.attribute(Attribute.Checked.class);
        Operand addresses = code.asInteger(values.vector(check.operand(0)));
        int range = written++ % CpuChecks.RANGE_COUNT;
        Operand bound = access.space() == Space.GLOBAL ? LlvmType.I32.constant(range) : values.scalar(check.operand(2));
        Cell pending = Cell.holding(code, code.binary("and", mask.bits(), sets.of(check.operand(1))));
        code.repeat(() -> {
            Operand fits = access.space() == Space.GLOBAL
                    ? fitsRange(addresses, access.bytes(), range)
                    : fits(addresses, access.bytes(), bound);
            Operand aligned = code.compare("eq", code.binary("and", addresses, access.bytes() - 1), 0);
            Operand good = Mask.bitsOf(code, code.binary("and", fits, aligned));
            Operand doubtful = code.binary("and", pending.get(), code.binary("xor", good, -1));
            Operand any = code.compare("ne", doubtful, 0);
            code.either(code.binary("xor", any, 1), Integer.MAX_VALUE, () -> {}, () -> {
                Operand lane = Mask.lowest(code, doubtful);
                ask(check, code.extract(addresses, lane), lane, bound);
                pending.set(code.binary("and", doubtful, code.binary("add", doubtful, -1)));
            });
            return any;
        });
    }

    private Operand fitsRange(Operand addresses, int bytes, int range) {
        Operand record = code.offset(Fibers.SEAT, CpuChecks.RANGES + (long) range * CpuChecks.RANGE_BYTES);
        Operand start = Vectors.splat(code, code.load(LlvmType.I64, record, Long.BYTES), Shape.LANES);
        Operand length = code.load(LlvmType.I64, code.offset(record, Long.BYTES), Long.BYTES);
        return fits(code.binary("sub", addresses, start), bytes, length);
    }

    private Operand fits(Operand offsets, int bytes, Operand length) {
        Operand starts = code.intrinsic("usub.sat", length, length.type().constant(bytes - 1));
        return code.compare("ult", offsets, Vectors.splat(code, starts, Shape.LANES));
    }

    @SuppressWarnings("EnumOrdinal") // Cached code is keyed by Heddle's build.
    private void ask(Instruction check, Operand address, Operand lane, Operand bound) {
        Attribute.Checked access = check.attribute(Attribute.Checked.class);
        code.store(code.cast("sext", address, LlvmType.I64), code.offset(Fibers.SEAT, CpuChecks.ADDRESS), Long.BYTES);
        for (CpuChecks.Fact fact : CpuChecks.Fact.values()) {
            Operand value = switch (fact) {
                case OPERATION -> LlvmType.I32.constant(access.op().ordinal());
                case SPACE -> LlvmType.I32.constant(access.space().ordinal());
                case BYTES -> LlvmType.I32.constant(access.bytes());
                case LINE -> LlvmType.I32.constant(check.line());
                case BOUND -> bound;
                case THREAD -> code.binary("add", code.binary("mul", warp.index(), Shape.LANES), lane);
                case BLOCK_X -> warp.blockIndex().get(0);
                case BLOCK_Y -> warp.blockIndex().get(1);
                case BLOCK_Z -> warp.blockIndex().get(2);
            };
            code.store(value, code.offset(Fibers.SEAT, fact.offset()), Integer.BYTES);
        }
        fibers.passToCaller(CpuChecks.SUSPICIOUS);
    }
}
