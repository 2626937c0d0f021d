package dev.heddle.cpu.codegen;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.pass.IrText;
import dev.heddle.ir.pass.Lanes;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Lowering;
import dev.heddle.ir.pass.Machine;
import dev.heddle.llvm.Llvm;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class CpuCodeGenerator implements CodeGenerator {
    private final Host host;
    private final Llvm llvm;
    private final Assemblies assemblies;

    CpuCodeGenerator(Host host) {
        this.host = host;
        llvm = new Llvm(host, Llvm.Architecture.X86);
        assemblies = new Assemblies(llvm);
    }

    @Override
    public byte[] compile(List<Program> programs, Target target, Stage stage) {
        CpuLevel level = target.processor().equals("native") ? CpuLevel.of(host) : CpuLevel.named(target.processor());
        if (stage == Stage.IR) {
            return print(programs.stream().map(Program::kernel));
        }
        List<PlacedKernel> kernels =
                programs.stream().map(program -> lower(program, target, level)).toList();
        if (stage == Stage.LOWERED) {
            return print(kernels.stream().map(PlacedKernel::routine));
        }
        Target.Effort effort =
                Tuning.effortFor(kernels.stream().map(PlacedKernel::routine).toList(), target.effort());
        String text = write(kernels, level, effort, 0);
        int weight = Tuning.sizeOfText(text.length() / Math.max(kernels.size(), 1));
        if (target.effort() == Target.Effort.PROMPT && effort == Target.Effort.FULL && !Tuning.isShort(weight)) {
            effort = Target.Effort.DRAFT;
            text = write(kernels, level, effort, weight);
        }
        if (stage == Stage.LLVM) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        Llvm.Options options = effort == Target.Effort.DRAFT ? Pipeline.drafting(level) : Pipeline.optimising(level);
        Llvm.Output output = llvm.compile(text, options, stage == Stage.OBJECT ? Llvm.Form.OBJECT : Llvm.Form.ASSEMBLY);
        for (String warning : output.warnings()) {
            if (warning.contains("stack frame size")) {
                throw new HeddleException(
                        Status.LAUNCH_OUT_OF_RESOURCES, "a kernel has too many live values for the CPU: " + warning);
            }
        }
        return output.bytes();
    }

    private String write(List<PlacedKernel> kernels, CpuLevel level, Target.Effort effort, int leastSize) {
        LlvmModule module = Pipeline.newModule(level);
        Subroutines subroutines = new Subroutines(module, level, effort == Target.Effort.DRAFT ? assemblies : null);
        for (PlacedKernel kernel : kernels) {
            int size = Math.max(leastSize, Tuning.sizeOf(kernel.routine()));
            KernelWriter.write(module, subroutines, kernel, new Tuning(level, size, effort));
        }
        return module.toString();
    }

    private static PlacedKernel lower(Program program, Target target, CpuLevel level) {
        boolean mayFlush = FlushMode.adopt(program.kernel(), level);
        BlockShape block = shapeFor(program.kernel(), target);
        Machine machine = new Machine(
                block, target.stackBytes(), Lanes.LOCKSTEP, instruction -> isNative(instruction, level, mayFlush));
        BoundGrid.run(program.kernel(), block);
        Lowered lowered = Lowering.run(program, machine);
        ProtectReaders.run(lowered.routine());
        if (target.effort() == Target.Effort.CHECKED) {
            InsertChecks.run(lowered);
            return PlaceMemory.run(lowered, block, mayFlush); // Padding would renumber the threads.
        }
        return PlaceMemory.run(lowered, PadRows.run(lowered.routine(), block), mayFlush);
    }

    /**
     * Kernels with collectives are nearly always launched with whole warps, and branch on {@code threadIdx.y} as on the
     * warp's index. In any other block those branches part the lanes, which takes many times the code.
     */
    private static BlockShape shapeFor(Routine kernel, Target target) {
        boolean narrows = target.block() instanceof BlockShape.Any
                && target.effort() == Target.Effort.PROMPT
                && kernel.instructions().stream()
                        .anyMatch(instruction -> instruction.op().kind() == Op.Kind.COLLECTIVE);
        return narrows ? new BlockShape.WholeWarps() : target.block();
    }

    private static boolean isNative(Instruction instruction, CpuLevel level, boolean mayFlush) {
        return switch (instruction.op()) {
            case ATOMIC -> true;
            case MATRIX_PRODUCT -> MatrixProducts.has(instruction.attribute(MatrixProduct.class));
            case REDUCE -> instruction.operand(0) instanceof Constant;
            default -> VectorArithmetic.replacesExpansion(instruction, level, mayFlush);
        };
    }

    private static byte[] print(Stream<Routine> routines) {
        return routines.map(IrText::print).collect(Collectors.joining("\n")).getBytes(StandardCharsets.UTF_8);
    }
}
