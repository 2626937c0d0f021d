package dev.heddle.gpucodegen;

import dev.heddle.api.HeddleException;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.pass.IrText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stages of a GPU code generator. */
public final class Pipeline {
    private Pipeline() {}

    /** Does what {@link CodeGenerator#compile} promises. */
    public static <K> byte[] run(List<Program> programs, Vendor<K> vendor, CodeGenerator.Stage stage) {
        if (stage == CodeGenerator.Stage.IR) {
            return print(programs.stream().map(Program::kernel));
        }
        List<K> kernels = programs.stream().map(vendor::lower).toList();
        if (stage == CodeGenerator.Stage.LOWERED) {
            return print(kernels.stream().map(vendor::routine));
        }
        LlvmModule module = new LlvmModule();
        vendor.write(kernels, module);
        if (stage == CodeGenerator.Stage.LLVM) {
            return module.toString().getBytes(StandardCharsets.UTF_8);
        }
        try {
            return vendor.assemble(kernels, module.toString(), stage);
        } catch (HeddleException e) {
            String subject = kernels.size() == 1
                    ? "kernel " + programs.getFirst().kernel().name()
                    : kernels.size() + " kernels";
            throw new HeddleException(e.status(), "cannot compile " + subject + ": " + e.getMessage(), e);
        }
    }

    private static byte[] print(Stream<Routine> routines) {
        return routines.map(IrText::print).collect(Collectors.joining("\n")).getBytes(StandardCharsets.UTF_8);
    }
}
