package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.llvm.Llvm;
import java.util.Set;

/** What LLVM is asked to do with generated code. */
final class Pipeline {
    /** The code is in SSA form and vectorised already, so most of LLVM's standard pipeline would only take time. */
    private static final String PASSES = "function(sroa,simplifycfg,early-cse<memssa>,"
            + "instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,loop-mssa(licm),early-cse<memssa>,"
            + "instcombine<no-verify-fixpoint>,adce,simplifycfg,sink)";

    private static final String DRAFT_PASSES = "function(early-cse)";

    private Pipeline() {}

    static LlvmModule newModule(CpuLevel level) {
        return new LlvmModule(level.includes(CpuLevel.AVX512) ? Set.of(Mask.REGISTERS_FEATURE) : Set.of());
    }

    static Llvm.Options optimising(CpuLevel level) {
        return new Llvm.Options(processor(level), features(level), PASSES, true);
    }

    /** A draft goes to LLVM's unoptimising back end, which takes a fifth of the time, and no longer than linear. */
    static Llvm.Options drafting(CpuLevel level) {
        return new Llvm.Options(processor(level), features(level), DRAFT_PASSES, false);
    }

    private static String processor(CpuLevel level) {
        return level == CpuLevel.AVX2 ? "x86-64-v3" : "x86-64-v4";
    }

    /** {@code vzeroupper} would undo what subroutines restore. Fibers issue it themselves when they leave. */
    private static String features(CpuLevel level) {
        return "-vzeroupper" + (level.includes(CpuLevel.VNNI) ? ",+avx512vnni" : "")
                + (level.includes(CpuLevel.BF16) ? ",+avx512bf16" : "");
    }
}
