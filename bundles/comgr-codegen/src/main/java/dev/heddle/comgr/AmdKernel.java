package dev.heddle.comgr;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.gpucodegen.BlockBounds;
import dev.heddle.ir.expand.Expansions;
import dev.heddle.ir.pass.Lanes;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Lowering;
import dev.heddle.ir.pass.Machine;
import dev.heddle.ir.pass.Rewriter;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that has only instructions that the processor takes.
 *
 * @param flushes whether it starts in the mode that flushes B32 subnormals
 */
record AmdKernel(
        Lowered lowered, boolean flushes, Set<Instruction> uniformLongDivisions, Set<Instruction> loneProducts) {
    /** A dispatcher with sixty segments and as many live values passes about this many. */
    private static final int MANY_ARGUMENTS = 4000;

    /** Runs the shared passes, and then makes the choices that only their result allows. Uses up the program. */
    static AmdKernel of(Program program, Processor processor, Target target) {
        BlockShape shape = BlockBounds.of(program.signature(), target.block()).shape();
        Lanes lanes = processor.isCdna() ? Lanes.PAIRED : Lanes.LOCKSTEP;
        Predicate<Instruction> isKept = each -> isNative(each, processor, false) || AmdFloats.awaitsMode(each);
        Lowered kernel = Lowering.run(program, new Machine(shape, target.stackBytes(), lanes, isKept));

        Routine routine = kernel.routine();
        UniformShuffles.drop(routine);
        Set<Instruction> uniformLongDivisions = AmdDivision.findUniformLongOnes(routine);
        Subnormals subnormals = new Subnormals(routine, processor);
        boolean flushes = subnormals.favourFlushing();
        if (flushes) {
            ViaDoubles.run(routine, each -> subnormals.need(each) == Subnormals.Need.KEEP);
        }
        Set<Instruction> portable = FloatAtomics.guard(routine, processor);
        Set<Instruction> loneProducts = processor.isCdna() ? FullWaves.guard(routine) : Set.of();
        Expansions.run(routine, each -> !portable.contains(each) && isNative(each, processor, flushes));
        if (mayTrap(routine)) {
            Rewriter.rewrite(
                    routine, (instruction, code) -> stopWaitingIfHalted(instruction, kernel.signature(), code));
        }
        SingleLatches.run(routine);
        return new AmdKernel(
                switch (target.dispatch()) {
                    case WHOLE, GUARDED -> kernel;
                    case PIECES, PIECES_WITH_SHARED_STAND_IN -> Pieces.adapt(kernel, target.dispatch());
                },
                flushes,
                uniformLongDivisions,
                loneProducts);
    }

    private static boolean isNative(Instruction instruction, Processor processor, boolean kernelFlushes) {
        return switch (instruction.op()) {
            case PERMUTE_BYTES, DOT4 -> AmdBytes.claims(instruction, processor);
            case ATOMIC -> AmdMemory.claims(instruction) || FloatAtomics.isCandidate(instruction, processor);
            case MATRIX_PRODUCT -> AmdWarp.claims(instruction, processor);
            default -> AmdFloats.claims(instruction, kernelFlushes);
        };
    }

    /** The thread that a yield waits for may have trapped, and then will never come. */
    private static @Nullable List<Value> stopWaitingIfHalted(
            Instruction instruction, Signature signature, Builder code) {
        if (instruction.op() == Op.YIELD) {
            Constant argument = Constant.b32(GpuArguments.Hidden.HALT_ADDRESS.offsetIn(signature));
            Access poll = new Access(Space.GLOBAL, 1, Access.Order.RELAXED, Access.Scope.SYSTEM, false);
            Value halt = code.emit(Op.LOAD, Type.B32, poll, code.load(Space.ARGUMENTS, Type.B64, argument));
            Block end = new Block();
            end.terminate(new Terminator.Exit());
            Block onward = new Block();
            code.branch(code.compare(Op.NE, halt, 0), end, onward);
            code.moveTo(onward);
        }
        return null;
    }

    /** Whether the edges between blocks carry so many values that some of LLVM's passes would take minutes. */
    boolean hasWideJoins() {
        return lowered.routine().countArguments() >= MANY_ARGUMENTS;
    }

    boolean mayTrap() {
        return mayTrap(lowered.routine());
    }

    private static boolean mayTrap(Routine routine) {
        return routine.blocks().stream().anyMatch(block -> block.terminator() instanceof Terminator.Trap);
    }
}
