package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.llvm.Llvm;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * Optimised assembly for the subroutines of drafts, where most of a draft's time goes. Kernels share the same few, so the
 * latest are kept. Thread-safe.
 */
final class Assemblies {
    private static final int MOST_KEPT = 256;

    private record Source(CpuLevel level, String module) {}

    private final Llvm llvm;
    private final SequencedMap<Source, String> kept = new LinkedHashMap<>();

    Assemblies(Llvm llvm) {
        this.llvm = llvm;
    }

    String of(CpuLevel level, String module) {
        Source source = new Source(level, module);
        String assembly;
        synchronized (kept) {
            assembly = kept.get(source);
        }
        if (assembly == null) {
            Llvm.Output output = llvm.compile(module, Pipeline.optimising(level), Llvm.Form.ASSEMBLY);
            assembly = new String(output.bytes(), StandardCharsets.UTF_8);
        }
        synchronized (kept) {
            kept.putLast(source, assembly);
            if (kept.size() > MOST_KEPT) {
                kept.pollFirstEntry();
            }
        }
        return assembly;
    }
}
