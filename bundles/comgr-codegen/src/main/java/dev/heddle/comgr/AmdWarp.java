package dev.heddle.comgr;

import static dev.heddle.ir.llvm.LlvmType.I1;
import static dev.heddle.ir.llvm.LlvmType.I32;
import static dev.heddle.ir.llvm.LlvmType.I64;

import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.gpucodegen.Butterfly;
import dev.heddle.gpucodegen.Values;
import dev.heddle.gpucodegen.Words;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Warp collectives among the lanes that are active. In a wave of 64, each warp keeps to its own half.
 *
 * @param loneProducts the matrix products of a warp whose sibling is elsewhere
 */
record AmdWarp(LlvmFunction code, Values values, AmdFloats floats, Processor processor, Set<Instruction> loneProducts) {
    private static final int WARP = 32;
    private static final int ROW = 16;
    private static final int QUAD = 4;

    // The controls of data-parallel primitives.
    private static final int OWN_LANES_OF_QUAD = 0b11_10_01_00;
    private static final int ROW_ROTATE_RIGHT = 0x120;
    private static final int ROW_XOR = 0x160;

    static boolean claims(Instruction instruction, Processor processor) {
        return instruction.attribute() instanceof MatrixProduct product
                && (fitsMatrixUnit(product, processor) || ProductLoop.claims(product, processor));
    }

    private static boolean fitsMatrixUnit(MatrixProduct product, Processor processor) {
        return processor.isCdna() ? Mfma.claims(product) : Wmma.claims(product, processor);
    }

    Operand write(Instruction instruction) {
        return switch (instruction.op()) {
            case ACTIVE_LANES -> instruction.type() == Type.B64 ? ballotOfWave(I1.constant(1)) : ballot(I1.constant(1));
            case MATRIX_PRODUCT -> multiply(instruction);
            case BALLOT ->
                code.binary("and", ballot(values.of(instruction.operand(1))), values.integer(instruction.operand(0)));
            case FIRST_LANE -> Words.each(code, values.integer(instruction.operand(0)), this::firstLane);
            default -> shuffle(values.integer(instruction.operand(1)), instruction.operand(2));
        };
    }

    Operand laneInWave() {
        Operand low = code.callPure(I32, "llvm.amdgcn.mbcnt.lo", I32.constant(-1), I32.zero());
        return processor.isCdna() ? code.callPure(I32, "llvm.amdgcn.mbcnt.hi", I32.constant(-1), low) : low;
    }

    /** The wave's lane that is the warp's lane 0. */
    Operand startOfWarp() {
        return processor.isCdna() ? code.binary("and", laneInWave(), WARP) : I32.zero();
    }

    private Operand ballot(Operand vote) {
        if (!processor.isCdna()) {
            return code.call(I32, "llvm.amdgcn.ballot.i32", vote);
        }
        return code.cast("trunc", code.binary("lshr", ballotOfWave(vote), code.cast("zext", startOfWarp(), I64)), I32);
    }

    private Operand ballotOfWave(Operand vote) {
        return code.call(I64, "llvm.amdgcn.ballot.i64", vote);
    }

    private Operand multiply(Instruction instruction) {
        boolean fits = fitsMatrixUnit(instruction.attribute(MatrixProduct.class), processor);
        List<Operand> sums = fits && !loneProducts.contains(instruction)
                ? onMatrixUnit(instruction)
                : new ProductLoop(instruction, processor).write(code, values, floats, this);
        return Words.join(code, sums, sums.size());
    }

    /** C is added afterwards, which saves bringing it into the hardware's layout. */
    private List<Operand> onMatrixUnit(Instruction instruction) {
        MatrixProduct product = instruction.attribute(MatrixProduct.class);
        List<Operand> elements = processor.isCdna()
                ? new Mfma(code, values, this, processor).multiply(instruction)
                : new Wmma(code, values, this, processor).multiply(instruction);
        boolean isInteger = product.a() == MatrixProduct.Element.S8 || product.a() == MatrixProduct.Element.U8;
        List<Operand> sums = new ArrayList<>();
        for (Value addend : product.elementsOfC(instruction)) {
            Operand element = elements.get(sums.size());
            sums.add(
                    isInteger
                            ? code.binary("add", element, values.integer(addend))
                            : floats.add(code.asFloat(element), values.floating(addend)));
        }
        return sums;
    }

    private Operand firstLane(Operand value) {
        return processor.isCdna()
                ? gather(value, code.intrinsic("cttz", ballot(I1.constant(1)), I1.constant(1)))
                : code.call(I32, "llvm.amdgcn.readfirstlane", value);
    }

    private Operand shuffle(Operand value, Value lane) {
        if (lane instanceof Constant(Type _, long number)) {
            return processor.isCdna()
                    ? swizzle(value, 0, number, 0)
                    : code.call(I32, "llvm.amdgcn.readlane", value, I32.constant(number));
        }
        OptionalInt butterfly = Butterfly.bits(lane);
        return butterfly.isPresent() ? butterfly(value, butterfly.getAsInt()) : gather(value, values.integer(lane));
    }

    /** Within a row of 16 lanes, an arithmetic instruction can fetch its own operand from another lane. */
    private Operand butterfly(Operand value, int bits) {
        if (bits < QUAD) {
            return withinRow(value, OWN_LANES_OF_QUAD ^ (bits * 0b01_01_01_01));
        }
        if (bits == ROW / 2) {
            return withinRow(value, ROW_ROTATE_RIGHT + bits);
        }
        return bits < ROW && !processor.isCdna() ? withinRow(value, ROW_XOR + bits) : swizzle(value, WARP - 1, 0, bits);
    }

    private Operand withinRow(Operand value, int control) {
        Operand all = I32.constant(0xf);
        return code.intrinsic("amdgcn.update.dpp", I32.zero(), value, I32.constant(control), all, all, I1.constant(1));
    }

    /** Each lane reads lane {@code (own & and | or) ^ xor} of its warp. */
    private Operand swizzle(Operand value, long and, long or, long xor) {
        return code.call(I32, "llvm.amdgcn.ds.swizzle", value, I32.constant(xor << 10 | or << 5 | and));
    }

    private Operand gather(Operand value, Operand lane) {
        return fromLaneOfWave(value, code.binary("or", lane, startOfWarp()));
    }

    Operand fromLaneOfWave(Operand value, Operand lane) {
        return code.callPure(I32, "llvm.amdgcn.ds.bpermute", code.binary("shl", lane, 2), value);
    }
}
