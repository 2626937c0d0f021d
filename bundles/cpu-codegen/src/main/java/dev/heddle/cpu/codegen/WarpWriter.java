package dev.heddle.cpu.codegen;

import dev.heddle.api.Status;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Fence;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Writes the kernel's instructions for one warp. */
final class WarpWriter implements WarpControl.Body {
    /** C's {@code TIME_UTC}. */
    private static final int TIME_BASE = 1;

    // LLVM's time for a block grows with the square of its length.
    private static final int DRAFT_BLOCK_LENGTH = 32;
    private static final int COMPACT_BLOCK_LENGTH = 128;

    private final LlvmFunction code;
    private final Shapes shapes;
    private final Warp warp;
    private final Tuning tuning;
    private final Subroutines subroutines;
    private final BlockSync sync;
    private final Fibers fibers;
    private final WarpValues values;
    private final LaneSets sets;
    private final VectorArithmetic arithmetic;
    private final WarpMemory memory;
    private final WarpAtomics atomics;
    private final WarpCollectives collectives;
    private final WarpChecks checks;
    private final Set<Value> used = new HashSet<>();

    /** Each element of each load or matrix product: its vector, or its leaders. */
    private final Map<Value, List<List<Operand>>> loaded = new HashMap<>();

    private int written;

    WarpWriter(
            LlvmFunction code,
            Shapes shapes,
            Warp warp,
            Tuning tuning,
            Subroutines subroutines,
            BlockSync sync,
            Fibers fibers) {
        this.code = code;
        this.shapes = shapes;
        this.warp = warp;
        this.tuning = tuning;
        this.subroutines = subroutines;
        this.sync = sync;
        this.fibers = fibers;
        values = new WarpValues(code, shapes, tuning);
        sets = new LaneSets(code, values);
        arithmetic = new VectorArithmetic(code, tuning.level());
        LaneLoop lanes = new LaneLoop(code, tuning);
        Addresses addresses = new Addresses(code, values, warp);
        memory = new WarpMemory(code, values, addresses, lanes, tuning, subroutines);
        atomics = new WarpAtomics(code, values, addresses, lanes);
        checks = new WarpChecks(code, values, sets, warp, fibers);
        collectives = new WarpCollectives(code, values, sets, tuning, subroutines);
        shapes.flow().blocks().forEach(block -> block.forEachUse(used::add));
    }

    void write() {
        new WarpControl(code, shapes, values, sets, tuning)
                .write(warp.geometry().lanes(warp.index()), this);
    }

    @Override
    public void trap(Status status) {
        fibers.passToCaller(status.code());
        code.statement("unreachable");
    }

    @Override
    public void instruction(Instruction instruction, Mask mask) {
        if (instruction.op().isPure() && shapes.shape(instruction) instanceof Affine affine && affine.isKnown()) {
            return;
        }
        if (!tuning.roomy()
                && instruction.op() != Op.PART
                && ++written % (tuning.draft() ? DRAFT_BLOCK_LENGTH : COMPACT_BLOCK_LENGTH) == 0) {
            code.cutBlock();
        }
        Geometry geometry = warp.geometry();
        switch (instruction.op()) {
            case THREAD_INDEX ->
                define(
                        instruction,
                        mask,
                        () -> geometry.threadIndex(warp.index(), index(instruction)),
                        lane -> geometry.threadIndex(warp.index(), index(instruction), lane));
            case BLOCK_EXTENT -> define(instruction, mask, geometry.blockExtent(index(instruction)));
            case BLOCK_INDEX -> define(instruction, mask, warp.blockIndex().get(index(instruction)));
            case GRID_EXTENT -> define(instruction, mask, geometry.gridExtent(index(instruction)));
            case DYNAMIC_SHARED_BYTES ->
                define(instruction, mask, geometry.launchField(LlvmType.I32, CpuSeat.DYNAMIC_SHARED_BYTES));
            case TO_GENERIC -> {
                Operand start = warp.start(code, instruction.attribute(Space.class));
                define(instruction, mask, code.cast("ptrtoint", start, LlvmType.I64));
            }
            case CLOCK -> define(instruction, mask, code.call(LlvmType.I64, "llvm.readcyclecounter"));
            case TIMER -> define(instruction, mask, nanoseconds());
            case LOAD -> load(instruction, mask);
            case PART -> defineElement(instruction, instruction.operand(0), index(instruction), mask);
            case STORE -> ordered(instruction, () -> memory.store(instruction, mask));
            case ATOMIC -> define(instruction, mask, atomics.update(instruction, mask, used.contains(instruction)));
            case ACTIVE_LANES -> define(instruction, mask, mask.bits());
            case FIRST_LANE, SHUFFLE, BALLOT, REDUCE -> define(instruction, mask, collectives.apply(instruction, mask));
            case MATRIX_PRODUCT ->
                loaded.put(
                        instruction,
                        multiply(instruction).stream().map(List::of).toList());
            case SYNC_WARP -> {} // Lanes in lockstep see each other's accesses in order.
            case CHECK -> checks.write(instruction, mask);
            case BARRIER -> sync.barrier();
            case YIELD -> sync.giveWay(instruction.attribute(Access.Scope.class));
            case FENCE -> fence(instruction.attribute(Fence.class));
            default ->
                define(
                        instruction,
                        mask,
                        () -> compute(instruction, values::vector),
                        lane -> compute(instruction, operand -> values.lane(operand, lane)));
        }
    }

    private Operand compute(Instruction instruction, Function<Value, Operand> form) {
        List<Operand> operands = new ArrayList<>();
        for (Value operand : instruction.operands()) {
            boolean scalarCondition = instruction.op() == Op.SELECT && operands.isEmpty() && shapes.isUniform(operand);
            operands.add(scalarCondition ? values.scalar(operand) : form.apply(operand));
        }
        return arithmetic.apply(instruction, operands);
    }

    private void define(Value value, Mask mask, Supplier<Operand> vector, IntFunction<Operand> lane) {
        if (values.needsVector(value)) {
            values.defineVector(value, vector.get(), mask);
        } else {
            values.defineLeaders(
                    value,
                    Arrays.stream(values.leadingLanes(value)).mapToObj(lane).toList());
            values.rememberVector(value, vector);
        }
    }

    /** Defines a value by its vector, or by the scalar that all lanes have. */
    private void define(Value value, Mask mask, Operand result) {
        define(
                value,
                mask,
                () -> result.type().isVector() ? result : Vectors.splat(code, result, Shape.LANES),
                _ -> result);
    }

    private void load(Instruction load, Mask mask) {
        ordered(load, () -> loaded.put(load, memory.load(load, mask)));
        if (load.attribute(Access.class).elements() == 1) {
            defineElement(load, load, 0, mask);
        }
    }

    private List<Operand> multiply(Instruction instruction) {
        MatrixProduct product = instruction.attribute(MatrixProduct.class);
        List<Operand> operands = instruction.operands().stream()
                .skip(1)
                .map(values::vector)
                .map(code::asInteger)
                .toList();
        Subroutines.Body body = (function, words) -> new MatrixProducts(function, tuning.level()).apply(product, words);
        if (tuning.roomy()) {
            return body.write(code, operands);
        }
        List<LlvmType> results =
                Collections.nCopies(2 * product.bands(), operands.getFirst().type());
        return subroutines.call(code, product, Subroutines.Kind.COMPUTES, operands, results, body);
    }

    private void defineElement(Value value, Value load, int index, Mask mask) {
        List<Operand> element = Objects.requireNonNull(loaded.get(load)).get(index);
        define(value, mask, element::getFirst, lane -> element.get(lane * element.size() / Shape.LANES));
    }

    /** x86 gives every load acquire and every store release semantics, so only the compiler must be held back. */
    private void ordered(Instruction access, Runnable write) {
        boolean weak = access.attribute(Access.class).order() == Access.Order.WEAK;
        if (!weak) {
            code.assembly(LlvmType.VOID, "", "~{memory}");
        }
        write.run();
        if (!weak) {
            code.assembly(LlvmType.VOID, "", "~{memory}");
        }
    }

    private void fence(Fence fence) {
        boolean drainsStores = fence.order() == Access.Order.SEQUENTIAL && fence.scope() != Access.Scope.BLOCK;
        code.statement(drainsStores ? "fence seq_cst" : "fence acq_rel");
    }

    private Operand nanoseconds() {
        Operand time = code.alloca(LlvmType.I64.times(2), 16);
        Operand function = warp.geometry().launchField(LlvmType.POINTER, CpuSeat.TIME_FUNCTION);
        code.invoke(LlvmType.I32, function.text(), time, LlvmType.I32.constant(TIME_BASE));
        Operand seconds = code.load(LlvmType.I64, time, 8);
        return code.binary(
                "add", code.binary("mul", seconds, 1_000_000_000), code.load(LlvmType.I64, code.offset(time, 8), 8));
    }

    private static int index(Instruction instruction) {
        return instruction.attribute(Attribute.Index.class).value();
    }
}
