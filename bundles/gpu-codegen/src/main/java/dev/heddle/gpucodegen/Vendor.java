package dev.heddle.gpucodegen;

import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.llvm.LlvmModule;
import java.util.List;

/**
 * One vendor's part in compiling for one target.
 *
 * @param <K> a kernel after the vendor's passes
 */
public interface Vendor<K> {
    /** Runs the passes. Uses up the program. */
    K lower(Program program);

    Routine routine(K kernel);

    /** Writes the kernels, and all else that their module needs. */
    void write(List<K> kernels, LlvmModule module);

    /** Compiles the kernels' module to {@code ASSEMBLY} or {@code OBJECT}. */
    byte[] assemble(List<K> kernels, String llvmText, CodeGenerator.Stage stage);
}
