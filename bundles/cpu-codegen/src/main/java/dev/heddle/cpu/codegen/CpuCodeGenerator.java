package dev.heddle.cpu.codegen;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.pass.CloseLoops;
import dev.heddle.ir.pass.IrText;
import dev.heddle.ir.pass.Lanes;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Lowering;
import dev.heddle.ir.pass.Machine;
import dev.heddle.ir.pass.Simplify;
import dev.heddle.llvm.Llvm;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class CpuCodeGenerator implements CodeGenerator {
    /** The code is in SSA form and vectorised already, so most of LLVM's standard pipeline would only take time. */
    private static final String PASSES = "function(sroa,simplifycfg,early-cse<memssa>,"
            + "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse<memssa>,"
            + "instcombine<no-verify-fixpoint>,adce,simplifycfg,sink)";

    private final Host host;
    private final Llvm llvm;

    CpuCodeGenerator(Host host) {
        this.host = host;
        llvm = new Llvm(host, Llvm.Architecture.X86);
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
        LlvmModule module = new LlvmModule();
        kernels.forEach(kernel -> KernelWriter.write(module, kernel, level));
        if (stage == Stage.LLVM) {
            return module.toString().getBytes(StandardCharsets.UTF_8);
        }
        Llvm.Options options = new Llvm.Options(level == CpuLevel.AVX512 ? "x86-64-v4" : "x86-64-v3", "", PASSES);
        Llvm.Output output =
                llvm.compile(module.toString(), options, stage == Stage.OBJECT ? Llvm.Form.OBJECT : Llvm.Form.ASSEMBLY);
        for (String warning : output.warnings()) {
            if (warning.contains("stack frame size")) {
                throw new HeddleException(
                        Status.LAUNCH_OUT_OF_RESOURCES, "a kernel has too many live values for the CPU: " + warning);
            }
        }
        return output.bytes();
    }

    private static PlacedKernel lower(Program program, Target target, CpuLevel level) {
        boolean mayFlush = FlushMode.suits(program.kernel());
        Machine machine = new Machine(
                target.block(),
                target.stackBytes(),
                Lanes.LOCKSTEP,
                instruction -> isNative(instruction, level, mayFlush));
        BoundGrid.run(program.kernel(), target.block());
        Lowered lowered = Lowering.run(program, machine);
        ProtectReaders.run(lowered.routine());
        PlacedKernel kernel = PlaceMemory.run(lowered, PadRows.run(lowered.routine(), target.block()));
        Simplify.run(kernel.routine());
        CloseLoops.run(kernel.routine());
        ScalariseRegions.run(kernel.routine(), kernel.block());
        return kernel;
    }

    private static boolean isNative(Instruction instruction, CpuLevel level, boolean mayFlush) {
        return switch (instruction.op()) {
            case ATOMIC -> true;
            case REDUCE -> instruction.operand(0) instanceof Constant;
            default -> VectorArithmetic.replacesExpansion(instruction, level, mayFlush);
        };
    }

    private static byte[] print(Stream<Routine> routines) {
        return routines.map(IrText::print).collect(Collectors.joining("\n")).getBytes(StandardCharsets.UTF_8);
    }
}
