package dev.heddle.cli;

import com.google.gson.annotations.SerializedName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What {@code heddle check} reports. The components of these records are the fields of its JSON. */
record Findings(Verdict verdict, String target, boolean instructionsChecked, List<Findings.File> files) {
    Findings(String target, boolean instructionsChecked, List<File> files) {
        this(Verdict.worst(files.stream().map(File::verdict)), target, instructionsChecked, files);
    }

    /** From the best to the worst. */
    enum Verdict {
        @SerializedName("no-cuda")
        NO_CUDA("uses no CUDA"),
        @SerializedName("ready")
        READY("ready: Heddle has all that it needs"),
        @SerializedName("partly")
        PARTLY("partly ready: it runs unless it uses what Heddle lacks"),
        @SerializedName("unreadable")
        UNREADABLE("unreadable"),
        @SerializedName("fails")
        FAILS("fails: it cannot run on Heddle");

        final String meaning;

        Verdict(String meaning) {
            this.meaning = meaning;
        }

        static Verdict worst(Stream<Verdict> verdicts) {
            return verdicts.max(Comparator.naturalOrder()).orElse(NO_CUDA);
        }

        boolean lacksNothing() {
            return this == NO_CUDA || this == READY;
        }
    }

    /** Where a program gets one of NVIDIA's libraries from. */
    enum Provider {
        @SerializedName("heddle")
        HEDDLE,
        @SerializedName("program")
        PROGRAM,
        @SerializedName("none")
        NONE
    }

    /** A file. It may open the libraries of {@code mayOpen} as it runs, and then asks them for functions by name. */
    record File(
            String path,
            Verdict verdict,
            List<Library> libraries,
            List<String> mayOpen,
            Kernels kernels,
            List<Problem> problems) {}

    /** A library that a file links to, and the functions that it imports from there. */
    record Library(String name, Provider provider, List<String> functions) {}

    /** How many kernels of different names a file has. The unsupported ones are among those with PTX. */
    record Kernels(int withPtx, int machineCodeOnly, int unsupported) {}

    /** Something that Heddle lacks, and the names of the functions or kernels that it concerns. */
    record Problem(Verdict verdict, String what, List<String> names, String remedy) {}
}
