package dev.heddle.cpu.codegen;

import dev.heddle.api.Dim3;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes the three symbols of a kernel: its needs, its entry, and the function that its fibers run. */
final class KernelWriter {
    private static final int PAGE = 4096;

    /** In the seat: how many blocks the fibers are to run. */
    private static final int BLOCKS = BlockSync.STATE_END;

    private final LlvmModule module;
    private final PlacedKernel kernel;
    private final BlockShape block;
    private final Subroutines subroutines;
    private final Tuning tuning;
    private final CpuLevel level;
    private final BlockSync.Need need;
    private final String name;

    /** A fiber's memory is the warp's local memory and, above it, the stack. */
    private final int warpBytes;

    private KernelWriter(LlvmModule module, Subroutines subroutines, PlacedKernel kernel, Tuning tuning) {
        this.module = module;
        this.kernel = kernel;
        block = kernel.block();
        this.subroutines = subroutines;
        this.tuning = tuning;
        level = tuning.level();
        need = BlockSync.Need.of(kernel.routine(), block);
        name = kernel.routine().name();
        warpBytes = Math.ceilDiv(kernel.localBytes(), PAGE) * PAGE + Fibers.stackBytes(tuning.size());
    }

    static void write(LlvmModule module, Subroutines subroutines, PlacedKernel kernel, Tuning tuning) {
        KernelWriter writer = new KernelWriter(module, subroutines, kernel, tuning);
        writer.writeNeeds();
        writer.writeEntry();
        writer.writeFiber();
    }

    private void writeNeeds() {
        List<Long> fields = List.of(
                (long) warpBytes,
                residentWarps(),
                need == BlockSync.Need.POLLING_BEYOND_BLOCK ? 1L : 0L,
                (long) kernel.sharedBytes(),
                tuning.draft() ? 1L + tuning.size() : 0L,
                block instanceof BlockShape.WholeWarps ? 1L : 0L);
        module.line(LlvmModule.symbol(name + CpuSeat.NEEDS) + " = constant [" + fields.size() + " x i32] "
                + fields.stream().map(field -> "i32 " + field).toList());
    }

    private long residentWarps() {
        if (need == BlockSync.Need.NOTHING) {
            return 1;
        }
        return block instanceof BlockShape.Exactly(Dim3 extent) ? Math.ceilDiv(extent.count(), Shape.LANES) : 0;
    }

    private void writeEntry() {
        LlvmFunction code = module.define("i64 " + LlvmModule.symbol(name) + "(ptr %seat) nounwind");
        Fibers fibers = new Fibers(code, level);
        Operand warps = new Geometry(code, block).warps();
        Operand countField = code.offset(Fibers.SEAT, CpuSeat.BLOCK_COUNT);
        Operand count = code.load(LlvmType.I64, countField, 8);
        code.when(code.compare("ne", count, 0), () -> {
            code.store(count, code.offset(Fibers.SEAT, BLOCKS), 8);
            code.store(LlvmType.I64.zero(), countField, 8);
            new BlockSync(code, fibers, need, warps).reset();
            fibers.create(need == BlockSync.Need.NOTHING ? LlvmType.I32.constant(1) : warps, fiberSymbol(), warpBytes);
        });
        code.statement("ret " + (kernel.flushes() ? FlushMode.around(code, fibers::run) : fibers.run()));
    }

    private void writeFiber() {
        LlvmFunction code = module.define("internal void " + fiberSymbol() + Fibers.PARAMETERS
                + " nounwind alignstack(64) " + Subroutines.COMMON_ATTRIBUTES
                + (kernel.flushes() ? " \"denormal-fp-math\"=\"preserve-sign\"" : "")
                + " \"warn-stack-size\"=\"" + (Fibers.stackBytes(tuning.size()) - Fibers.STACK_MARGIN) + "\"");
        Fibers fibers = new Fibers(code, level);
        Geometry geometry = new Geometry(code, block);
        BlockSync sync = new BlockSync(code, fibers, need, geometry.warps());
        Operand fiber = need == BlockSync.Need.NOTHING ? LlvmType.I32.zero() : fibers.index();
        Operand local = code.offset(
                geometry.launchField(LlvmType.POINTER, CpuSeat.WARP_MEMORY),
                code.binary("mul", code.cast("zext", fiber, LlvmType.I64), warpBytes));

        forEachBlock(code, geometry, blockIndex -> {
            Cell counter = Cell.holding(code, fiber);
            code.repeat(() -> {
                Operand warp = counter.get();
                Warp place = new Warp(geometry, blockIndex, warp, local);
                new WarpWriter(code, kernel.shapes(), place, tuning, subroutines, sync, fibers).write();
                Operand next = code.binary("add", warp, 1);
                counter.set(next);
                return need == BlockSync.Need.NOTHING
                        ? code.compare("ult", next, geometry.warps())
                        : LlvmType.I1.zero();
            });
            sync.endBlock(fiber);
        });
        fibers.passToCaller(CpuSeat.DONE);
        code.statement("unreachable");
    }

    private static void forEachBlock(LlvmFunction code, Geometry geometry, Consumer<List<Operand>> body) {
        Cell left = Cell.holding(code, geometry.launchField(LlvmType.I64, BLOCKS));
        Operand linear = geometry.launchField(LlvmType.I64, CpuSeat.FIRST_BLOCK);
        List<Cell> index = new ArrayList<>();
        for (int axis = 0; axis < 3; axis++) {
            Operand extent = code.cast("zext", geometry.gridExtent(axis), LlvmType.I64);
            index.add(Cell.holding(code, code.cast("trunc", code.binary("urem", linear, extent), LlvmType.I32)));
            linear = code.binary("udiv", linear, extent);
        }
        code.repeat(() -> {
            body.accept(index.stream().map(Cell::get).toList());
            advance(code, geometry, index, 0);
            left.set(code.binary("sub", left.get(), 1));
            return code.compare("ne", left.get(), 0);
        });
    }

    private static void advance(LlvmFunction code, Geometry geometry, List<Cell> index, int axis) {
        Cell along = index.get(axis);
        along.set(code.binary("add", along.get(), 1));
        if (axis + 1 < index.size()) {
            code.when(code.compare("eq", along.get(), geometry.gridExtent(axis)), () -> {
                along.set(LlvmType.I32.zero());
                advance(code, geometry, index, axis + 1);
            });
        }
    }

    private String fiberSymbol() {
        return LlvmModule.symbol(name + ".fiber");
    }
}
