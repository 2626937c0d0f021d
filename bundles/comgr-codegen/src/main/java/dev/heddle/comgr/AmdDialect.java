package dev.heddle.comgr;

import static dev.heddle.ir.llvm.LlvmType.I32;
import static dev.heddle.ir.llvm.LlvmType.I64;
import static dev.heddle.ir.llvm.LlvmType.VOID;

import dev.heddle.api.Status;
import dev.heddle.api.codegen.GpuArguments.Hidden;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Slot;
import dev.heddle.api.ir.Type;
import dev.heddle.gpucodegen.BlockBounds;
import dev.heddle.gpucodegen.Dialect;
import dev.heddle.gpucodegen.KernelWriter;
import dev.heddle.gpucodegen.Pointers;
import dev.heddle.ir.llvm.Label;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import org.jspecify.annotations.Nullable;

/** AMD's form of one kernel: the thread's place and the clocks here, and the rest by kind of instruction. */
final class AmdDialect implements Dialect {
    /** {@code MSG_RTN_GET_REALTIME}. */
    private static final int GET_REAL_TIME = 131;

    /** The cycles that a shader clock of 2.5 GHz makes in a tick of the real-time counter. */
    private static final int CYCLES_PER_TICK = 25;

    private final LlvmFunction code;
    private final Pointers pointers;
    private final Processor processor;
    private final BlockBounds bounds;
    private final boolean isGuarded;
    private final boolean hasWideJoins;
    private final AmdFloats floats;
    private final AmdBytes bytes;
    private final AmdDivision division;
    private final AmdMemory memory;
    private final AmdWarp warp;
    private final SchedulingRegions regions;

    AmdDialect(KernelWriter writer, AmdKernel kernel, Processor processor, Target target) {
        this.code = writer.code();
        this.pointers = writer.pointers();
        this.processor = processor;
        bounds = BlockBounds.of(kernel.lowered().signature(), target.block());
        isGuarded = target.dispatch() != Target.Dispatch.WHOLE;
        hasWideJoins = kernel.hasWideJoins();
        floats = new AmdFloats(writer, kernel, processor);
        bytes = new AmdBytes(code, writer.values(), processor);
        division = new AmdDivision(code, writer.values(), kernel.uniformLongDivisions());
        memory = new AmdMemory(code, writer.values(), pointers);
        warp = new AmdWarp(code, writer.values(), floats, processor, kernel.loneProducts());
        regions = new SchedulingRegions(code);
    }

    @Override
    public void enter() {
        if (isGuarded) {
            Label end = code.newLabel();
            Label onward = code.newLabel();
            code.branch(code.compare("ne", code.load(I32, haltWord(), Integer.BYTES), 0), end, onward);
            code.begin(end);
            code.statement("ret void");
            code.begin(onward);
        }
    }

    @Override
    public Operand allocate(Slot slot) {
        return code.emit(
                Pointers.LOCAL, "alloca [" + slot.bytes() + " x i8], align " + slot.alignment() + ", addrspace(5)");
    }

    /** For each integer that crosses blocks, LLVM searches all that it flows into for a use as a mask of lanes. */
    @Override
    public LlvmType carrier(Type type) {
        return hasWideJoins && type.bits() >= Integer.SIZE ? LlvmType.of(type).asFloat() : LlvmType.of(type);
    }

    @Override
    public void beginBlock() {
        regions.begin();
    }

    @Override
    public @Nullable Operand write(Instruction instruction) {
        regions.admit(instruction);
        return switch (instruction.op()) {
            case THREAD_INDEX -> threadIndex(axis(instruction));
            case BLOCK_INDEX -> code.call(I32, "llvm.amdgcn.workgroup.id." + "xyz".charAt(axis(instruction)));
            case BLOCK_EXTENT -> hidden(Hidden.BLOCK_EXTENT, axis(instruction), 1, bounds.mostThreads());
            case GRID_EXTENT -> hidden(Hidden.GRID_EXTENT, axis(instruction), 1, Integer.MAX_VALUE);
            case DYNAMIC_SHARED_BYTES -> hidden(Hidden.DYNAMIC_SHARED_BYTES, 0, 0, Integer.MAX_VALUE);
            case LANE -> code.binary("and", bounds.wholeWarps() ? threadIndex(0) : warp.laneInWave(), 31);
            case IN_SPACE -> pointers.isInSpace(instruction, "llvm.amdgcn.is.shared", "llvm.amdgcn.is.private");
            case CLOCK -> clock();
            case TIMER ->
                code.binary("mul", realTime(), processor.generation() == Processor.Generation.CDNA2 ? 40 : 10);
            case ACTIVE_LANES, FIRST_LANE, SHUFFLE, BALLOT, MATRIX_PRODUCT -> warp.write(instruction);
            case LOAD, STORE, ATOMIC, FENCE, BARRIER, SYNC_WARP -> memory.write(instruction);
            case YIELD -> code.call(VOID, "llvm.amdgcn.s.sleep", I32.constant(1));
            case PERMUTE_BYTES, DOT4 -> bytes.write(instruction);
            case DIV_U, DIV_S, REM_U, REM_S -> division.write(instruction);
            default -> floats.write(instruction);
        };
    }

    @Override
    public void afterTrap(Status status) {
        code.statement("store atomic i32 " + status.code() + ", " + haltWord() + " monotonic, align 4");
    }

    private static int axis(Instruction position) {
        return position.attribute(Attribute.Index.class).value();
    }

    private Operand threadIndex(int axis) {
        return code.call(I32, "llvm.amdgcn.workitem.id." + "xyz".charAt(axis));
    }

    private Operand hidden(Hidden argument, int index, int least, int most) {
        Operand pointer = code.offset(pointers.hidden(argument), (long) index * Integer.BYTES);
        String range = code.module().metadata("!{" + I32.constant(least) + ", " + I32.constant(most + 1L) + "}");
        return code.emit(I32, "load i32, " + pointer + ", align 4, !range " + range);
    }

    /** RDNA 3's cycle counter has 20 bits, so a program that waits on it would never see its time come. */
    private Operand clock() {
        return processor.isRdna3OrLater()
                ? code.binary("mul", realTime(), CYCLES_PER_TICK)
                : code.call(I64, "llvm.amdgcn.s.memtime");
    }

    /** Ticks at 100 MHz, or at 25 MHz on CDNA 2. */
    private Operand realTime() {
        return processor.isRdna3OrLater()
                ? code.call(I64, "llvm.amdgcn.s.sendmsg.rtn.i64", I32.constant(GET_REAL_TIME))
                : code.call(I64, "llvm.amdgcn.s.memrealtime");
    }

    private Operand haltWord() {
        return pointers.givenBy(Hidden.HALT_ADDRESS);
    }
}
