package dev.heddle.nvptx;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.gpucodegen.BlockBounds;
import dev.heddle.gpucodegen.KernelWriter;
import dev.heddle.gpucodegen.Pointers;
import dev.heddle.gpucodegen.Vendor;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.pass.Lanes;
import dev.heddle.ir.pass.Lowered;
import dev.heddle.ir.pass.Lowering;
import dev.heddle.ir.pass.Machine;
import dev.heddle.llvm.Llvm;
import java.util.List;
import java.util.StringJoiner;

/** Compilation for one NVIDIA target. Assembly and object are both PTX text. */
final class Nvidia implements Vendor<Lowered> {
    /** What PTX is written for, newest first. The driver compiles it for any later GPU. */
    private static final List<Integer> ARCHITECTURES = List.of(90, 89, 86, 80, 75, 70);

    /** The first version that lets parameters exceed 4 KiB, as ours may with the hidden arguments. */
    private static final String PTX_VERSION = "+ptx81";

    /** The program's own compiler has unrolled and scheduled already, and NVIDIA's driver will again. */
    private static final String PASSES = "function(early-cse,dce)";

    private final Llvm llvm;
    private final Target target;
    private final int architecture;

    Nvidia(Llvm llvm, Target target) {
        this.llvm = llvm;
        this.target = target;
        String name = target.processor();
        int asked = name.matches("sm_\\d{2,3}") ? Integer.parseInt(name.substring("sm_".length())) : 0;
        architecture = ARCHITECTURES.stream()
                .filter(known -> known <= asked)
                .findFirst()
                .orElseThrow(() -> new HeddleException(
                        Status.NOT_SUPPORTED,
                        "cannot compile for " + name + ": Heddle writes PTX for sm_70 and later"));
    }

    @Override
    public Lowered lower(Program program) {
        BlockShape shape = BlockBounds.of(program.signature(), target.block()).shape();
        return Lowering.run(program, new Machine(shape, target.stackBytes(), Lanes.INDEPENDENT, this::isNative));
    }

    @Override
    public Routine routine(Lowered kernel) {
        return kernel.routine();
    }

    private boolean isNative(Instruction instruction) {
        return switch (instruction.op().kind()) {
            case ARITHMETIC -> PtxArithmetic.mnemonic(instruction, architecture) != null;
            case MEMORY -> PtxMemory.claims(instruction);
            case COLLECTIVE -> PtxWarp.claims(instruction, architecture);
            default -> false;
        };
    }

    @Override
    public void write(List<Lowered> kernels, LlvmModule module) {
        StringJoiner annotations = new StringJoiner(", ", "!nvvm.annotations = !{", "}");
        for (Lowered kernel : kernels) {
            String name = LlvmModule.symbol(kernel.routine().name());
            int mostThreads = BlockBounds.of(kernel.signature(), target.block()).mostThreads();
            // A grid constant can have its address taken without being copied.
            String properties = "!\"grid_constant\", " + module.metadata("!{i32 1}")
                    + (mostThreads < BlockBounds.LIMIT ? ", !\"maxntidx\", i32 " + mostThreads : "");
            annotations.add(module.metadata("!{ptr " + name + ", " + properties + "}"));
            LlvmFunction code =
                    module.define("ptx_kernel void %s(ptr byval([%s x i8]) align 16 %s) nounwind null_pointer_is_valid"
                            .formatted(name, GpuArguments.size(kernel.signature()), Pointers.ARGUMENTS));
            KernelWriter writer = new KernelWriter(kernel, code, LlvmType.POINTER);
            writer.write(new PtxDialect(writer, architecture));
        }
        module.line(annotations.toString());
    }

    @Override
    public byte[] assemble(List<Lowered> kernels, String llvmText, CodeGenerator.Stage stage) {
        return llvm.compile(
                        llvmText, new Llvm.Options("sm_" + architecture, PTX_VERSION, PASSES, true), Llvm.Form.ASSEMBLY)
                .bytes();
    }
}
