package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Space;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Accesses of which another core must see all or nothing, since programs publish a flag and a value in one, as CUB's scans
 * do. A processor with AVX makes an aligned access of up to 16 bytes at once, and LLVM never splits a volatile one.
 */
record WholeAccesses(LlvmFunction code, LaneLoop lanes) {
    static final int MOST_BITS = 128;

    /** A block's own memory is used by one thread. */
    static boolean areNeededFor(Access access) {
        return access.order() != Access.Order.WEAK
                && (access.space() == Space.GLOBAL || access.space() == Space.GENERIC);
    }

    /** One vector for each of the lanes' consecutive elements. */
    List<Operand> load(Addresses.Indexed indexed, LlvmType element, int count, Mask mask) {
        UnaryOperator<Operand> index = lanes.byLane(LaneLoop.Scratch.INDICES, indexed.indices());
        LlvmType share = element.times(count == 1 ? 0 : count);
        lanes.forEachPlainly(mask, lane -> lanes.setResult(lane, load(share, indexed.at(code, index.apply(lane)))));
        return Vectors.deinterleave(code, lanes.results(element.times(Shape.LANES * count)), count);
    }

    void store(Addresses.Indexed indexed, List<Operand> elements, Mask mask) {
        UnaryOperator<Operand> index = lanes.byLane(LaneLoop.Scratch.INDICES, indexed.indices());
        UnaryOperator<Operand> share = lanes.byLane(LaneLoop.Scratch.OPERANDS, Vectors.interleave(code, elements));
        lanes.forEachPlainly(mask, lane -> store(share.apply(lane), indexed.at(code, index.apply(lane))));
    }

    Operand load(LlvmType type, Operand pointer) {
        LlvmType whole = wholeFor(type);
        return code.bitcast(code.emit(whole, "load volatile " + whole + ", " + pointer + ", align 1"), type);
    }

    void store(Operand value, Operand pointer) {
        code.statement("store volatile " + code.bitcast(value, wholeFor(value.type())) + ", " + pointer + ", align 1");
    }

    /** A type that fits one register. */
    private static LlvmType wholeFor(LlvmType type) {
        int bits = type.bits() * Math.max(1, type.lanes());
        return bits <= Long.SIZE ? LlvmType.integer(bits) : LlvmType.I64.times(bits / Long.SIZE);
    }
}
