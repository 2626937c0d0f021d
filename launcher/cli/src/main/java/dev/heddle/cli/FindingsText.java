package dev.heddle.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Findings for people. */
final class FindingsText {
    private static final int NAME_CHARACTERS = 90;

    /** A list of names ends with the one that takes it past such a length. */
    private static final int IMPORTS_CHARACTERS = 50;

    private static final int PROBLEM_CHARACTERS = 400;

    private final List<String> lines = new ArrayList<>();

    private final boolean instructionsChecked;

    private FindingsText(boolean instructionsChecked) {
        this.instructionsChecked = instructionsChecked;
    }

    static String of(Findings findings) {
        FindingsText text = new FindingsText(findings.instructionsChecked());
        findings.files().forEach(text::file);
        text.verdict(findings);
        // Names come from the files, and must not command a terminal or pass for lines of ours.
        return text.lines.stream()
                .map(line -> line.replaceAll("[\\p{Cc}\\p{Cf}]", "?"))
                .collect(Collectors.joining("\n"));
    }

    private void verdict(Findings findings) {
        lines.add("Verdict for " + findings.target() + ": " + findings.verdict().meaning);
        if (findings.files().size() > 1) {
            long alike = findings.files().stream()
                    .filter(file -> file.verdict() == findings.verdict())
                    .count();
            lines.add("That is the worst verdict above, which " + alike + " of the "
                    + findings.files().size() + " files have. A library matters only if it is used.");
        }
        if (!instructionsChecked) {
            lines.add("Instructions were not checked.");
        }
    }

    private void file(Findings.File file) {
        lines.add(file.path() + ": " + file.verdict().meaning);
        file.libraries().forEach(this::library);
        if (!file.mayOpen().isEmpty()) {
            lines.add("  may open " + String.join(", ", file.mayOpen()));
        }
        Findings.Kernels kernels = file.kernels();
        if (kernels.withPtx() + kernels.machineCodeOnly() > 0) {
            String unsupported = instructionsChecked ? " (" + kernels.unsupported() + " unsupported)" : "";
            lines.add("  kernels: %d with PTX%s, %d with machine code only"
                    .formatted(kernels.withPtx(), unsupported, kernels.machineCodeOnly()));
        }
        for (Findings.Problem problem : file.problems()) {
            lines.add("  problem: " + problem.what());
            if (!problem.names().isEmpty()) {
                lines.add("    concerns " + some(problem.names(), PROBLEM_CHARACTERS));
            }
            lines.add("    remedy: " + problem.remedy());
        }
        lines.add("");
    }

    private void library(Findings.Library library) {
        String provider = switch (library.provider()) {
            case HEDDLE -> "from Heddle";
            case PROGRAM -> "the program's own copy";
            case NONE -> "not available";
        };
        List<String> functions = library.functions();
        lines.add("  " + library.name() + " (" + provider + ")"
                + (functions.isEmpty() ? "" : ": " + some(functions, IMPORTS_CHARACTERS)));
    }

    private static String some(List<String> names, int characters) {
        StringJoiner list = new StringJoiner(", ");
        int shown = 0;
        while (shown < names.size() && list.length() < characters) {
            String name = names.get(shown++);
            list.add(name.length() > NAME_CHARACTERS ? name.substring(0, NAME_CHARACTERS) + "..." : name);
        }
        return shown < names.size() ? list + " and " + (names.size() - shown) + " more" : list.toString();
    }
}
