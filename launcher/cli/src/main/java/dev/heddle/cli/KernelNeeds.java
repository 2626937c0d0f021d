package dev.heddle.cli;

import dev.heddle.api.frontend.Survey;
import dev.heddle.cli.Findings.Problem;
import dev.heddle.cli.Findings.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gathers what the modules of one file hold. Thread-safe. */
final class KernelNeeds {
    private final Set<String> withPtx = new HashSet<>();
    private final Set<String> withMachineCode = new HashSet<>();
    private final Map<String, Set<String>> kernelsByGap = new TreeMap<>();

    void add(Survey.Part part, boolean readsInstructions) {
        Map<String, List<String>> gaps = readsInstructions ? part.gaps() : Map.of();
        Set<String> kernels = readsInstructions ? gaps.keySet() : part.kernels();
        Set<String> machineKernels = kernels.isEmpty() ? part.machineKernels() : Set.of();
        synchronized (this) {
            withPtx.addAll(kernels);
            withMachineCode.addAll(machineKernels);
            gaps.forEach((kernel, reasons) -> reasons.forEach(reason ->
                    kernelsByGap.computeIfAbsent(reason, _ -> new TreeSet<>()).add(kernel)));
        }
    }

    synchronized Findings.Kernels counts() {
        long unsupported =
                kernelsByGap.values().stream().flatMap(Set::stream).distinct().count();
        return new Findings.Kernels(withPtx.size(), machineCodeOnly().size(), (int) unsupported);
    }

    synchronized List<Problem> problems() {
        Verdict verdict = counts().unsupported() < withPtx.size() ? Verdict.PARTLY : Verdict.FAILS;
        List<Problem> problems = new ArrayList<>();
        if (!machineCodeOnly().isEmpty()) {
            problems.add(new Problem(
                    verdict,
                    "these kernels have only NVIDIA machine code, and Heddle needs PTX",
                    machineCodeOnly(),
                    "rebuild with -gencode arch=compute_80,code=compute_80, or find a build that has PTX"));
        }
        // The frontend puts its advice behind a semicolon.
        kernelsByGap.forEach((gap, kernels) -> {
            String[] parts = gap.split("; ", 2);
            String remedy = parts.length > 1 ? parts[1] : "avoid these kernels; the others are not affected";
            problems.add(new Problem(verdict, parts[0], List.copyOf(kernels), remedy));
        });
        return problems;
    }

    /** A program that was linked with -rdc=true has a kernel's PTX in one module, and its machine code in another. */
    private List<String> machineCodeOnly() {
        return withMachineCode.stream()
                .filter(kernel -> !withPtx.contains(kernel))
                .sorted()
                .toList();
    }
}
