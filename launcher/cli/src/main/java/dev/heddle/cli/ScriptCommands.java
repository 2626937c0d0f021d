package dev.heddle.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * The help and the usage errors of the commands that the {@code heddle} script carries out itself. Only the script
 * can replace its own process with the program, and it does so without starting a JVM.
 */
final class ScriptCommands {
    private ScriptCommands() {}

    /** Runs only for a spelling that picocli accepts and the script does not, such as {@code --stats=true}. */
    static class Unparsed implements Callable<Integer> {
        @Spec
        CommandSpec spec = CommandSpec.create();

        @Override
        public Integer call() {
            throw new ParameterException(spec.commandLine(), "Write the options as shown here:");
        }
    }

    static final class RunOptions {
        @Option(
                names = "--backend",
                completionCandidates = Completion.Backends.class,
                paramLabel = "NAME",
                description = "hip, cpu or nvidia. Default: hip if there is an AMD GPU, else cpu. (HEDDLE_BACKEND)")
        String backend = "";

        @Option(
                names = "--libs",
                paramLabel = "LIST",
                description = "Which of NVIDIA's libraries Heddle stands in for: all (the default), none, or names"
                        + " such as blas,fft. (HEDDLE_LIBS)")
        String libraries = "";

        @Option(
                names = "--trace",
                paramLabel = "FILE",
                description = "Record every call, compile, copy and kernel: as text, or as a timeline for Perfetto if"
                        + " FILE ends in .json. May be repeated. (HEDDLE_TRACE)")
        List<Path> traces = new ArrayList<>();

        @Option(
                names = "--stats",
                description = "Print launches, kernel times and compile times at exit. (HEDDLE_STATS)")
        boolean stats;

        @Option(
                names = "--sanitize",
                description = "On the cpu backend, check every access that a kernel makes. (HEDDLE_SANITIZE)")
        boolean sanitize;

        @Option(
                names = "--dump",
                paramLabel = "DIR",
                description = "Save the PTX and the names of the kernels that the program uses. (HEDDLE_DUMP_DIR)")
        String dumpFolder = "";

        @Option(
                names = "--retranslate",
                description = "On the nvidia backend, run Heddle's translation of each kernel. (HEDDLE_RETRANSLATE)")
        boolean retranslate;

        @Option(
                names = "--bundle",
                paramLabel = "FILE",
                description = "Add a bundle, such as another backend. May be repeated. (HEDDLE_BUNDLES)")
        List<Path> bundles = new ArrayList<>();

        @Option(
                names = "--control",
                description = "Accept 'heddle swap' and 'heddle bundles' while the program runs. (HEDDLE_CONTROL)")
        boolean control;

        @Option(
                names = "--watch",
                paramLabel = "DIR",
                description = "As --control, and use the bundles in this folder whenever they are rebuilt."
                        + " May be repeated. (HEDDLE_WATCH)")
        List<Path> watched = new ArrayList<>();
    }

    @Command(name = "demo", description = "Run a bundled CUDA program on the best device and check its result.")
    static final class Demo extends Unparsed {
        @Mixin
        RunOptions options = new RunOptions();
    }

    @Command(
            name = "run",
            description = "Run a program on Heddle. Its streams, signals and exit status are its own.",
            showEndOfOptionsDelimiterInUsageHelp = true)
    static final class Run extends Unparsed {
        @Mixin
        RunOptions options = new RunOptions();

        @Parameters(arity = "1..*", paramLabel = "PROGRAM", description = "The program and its arguments.")
        List<String> command = new ArrayList<>();
    }

    @Command(name = "libdir", description = "Print the folder that holds libcuda.so.1, for LD_LIBRARY_PATH.")
    static final class Libdir extends Unparsed {}

    @Command(name = "home", description = "Print the installation's folder, for Java programs and bundles' builds.")
    static final class Home extends Unparsed {}

    @Command(name = "package", description = "In a checkout, build the release archive and print its path.")
    static final class Release extends Unparsed {}
}
