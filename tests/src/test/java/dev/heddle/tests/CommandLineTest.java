package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final String PTX = """
            .version 7.0
            .target sm_75
            .address_size 64
            .visible .entry first(.param .u64 out)
            {
                .reg .u64 %out;
                .reg .u32 %i;
                ld.param.u64 %out, [out];
                mov.u32 %i, %tid.x;
                st.global.u32 [%out], %i;
                ret;
            }
            .visible .entry second()
            {
                ret;
            }
            """;

    @TempDir
    Path folder;

    private Command compile(String ptx, Object... options) throws IOException {
        Path input = Files.writeString(folder.resolve("two kernels.ptx"), ptx);
        return Command.heddle("compile").arguments(options).arguments("-o", folder.resolve("out"), input);
    }

    @Test
    void theDemoChecksItsResultAndStatsCountItsLaunch() {
        Outcome outcome =
                Command.heddle("demo", "--backend", "cpu", "--stats").run().succeeded();
        assertThat(outcome.out()).matches("saxpy of 100000 elements on .+: ok\n");
        assertThat(outcome.err()).contains("saxpy");
    }

    @Test
    void anUnknownBackendIsRefusedWithTheChoices() {
        assertThat(Command.heddle("demo", "--backend=metal").run().exitedWith(1).err())
                .contains("metal", "cpu");
    }

    @Test
    void runLeavesArgumentsStreamsAndStatusToTheProgram() {
        String script = "cat; printf '[%s]' \"$@\"; echo problem >&2; exit 7";
        Outcome outcome = Command.heddle("run", "--", "sh", "-c", script, "name", "two words", "", "--stats", "*")
                .reading("input ")
                .run();
        assertThat(outcome.exitedWith(7).out()).isEqualTo("input [two words][][--stats][*]");
        assertThat(outcome.err()).isEqualTo("problem\n");
    }

    @Test
    void runBecomesTheProgram() {
        Outcome outcome =
                Command.heddle("run", "sh", "-c", "echo $PPID; kill -TERM $$").run();
        assertThat(outcome.exitedWith(128 + 15).lines())
                .containsExactly(Long.toString(ProcessHandle.current().pid()));
    }

    @Test
    void optionsBecomeVariablesAndTheLibraryPathIsKept() {
        Outcome outcome = Command.heddle("run", "--backend", "cpu", "--stats", "--retranslate", "--", "env")
                .with("LD_LIBRARY_PATH", "/own")
                .run();
        assertThat(outcome.succeeded().lines())
                .contains("HEDDLE_BACKEND=cpu", "HEDDLE_STATS=1", "HEDDLE_RETRANSLATE=1")
                .contains("LD_LIBRARY_PATH=" + Checkout.LIBDIR + ":/own");
    }

    @Test
    void libdirHoldsTheDriverEvenThroughALinkToTheScript() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("heddle"), Checkout.ROOT.resolve("heddle"));
        String libdir = Command.of(link, "libdir").run().succeeded().out().strip();
        Files.delete(link);
        assertThat(Path.of(libdir, "libcuda.so.1")).isAbsolute().isRegularFile();
    }

    @Test
    void devicesListsTheProcessor() {
        assertThat(Command.heddle("devices").run().succeeded().out()).containsPattern("(?m)^cpu +0 +avx\\d+ +\\d+ MiB");
    }

    @Test
    void helpAndVersionGoToTheStandardOutput() {
        assertThat(Command.heddle("--help").run().succeeded().out()).contains("demo", "run", "libdir", "compile");
        assertThat(Command.heddle("run", "--help").run().succeeded().out()).contains("--backend", "HEDDLE_BACKEND");
        assertThat(Command.heddle("--version").run().succeeded().out()).matches("heddle \\d+\\.\\d+.*\n");
    }

    @Test
    void everyCommandHasHelpAndIsCompleted() {
        String complete = """
                source <("$0" completion)
                COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
                _complete_heddle 2> /dev/null
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        Path heddle = Checkout.ROOT.resolve("heddle");
        List<String> commands =
                Command.of("bash", "-c", complete, heddle, "heddle", "").run().lines();
        assertThat(commands).contains("run", "swap", "bundles", "package", "completion");
        for (String command : commands) {
            assertThat(Command.heddle(command, "--help").run().succeeded().out())
                    .startsWith("Usage: heddle " + command);
        }
        assertThat(Command.of("bash", "-c", complete, heddle, "heddle", "run", "--backend", "n")
                        .run()
                        .lines())
                .containsExactly("nvidia");
    }

    @ParameterizedTest
    @CsvSource({
        "swap 1, --backend",
        "swap 1 --backend cpu --timeout 0, positive",
        "bundles 1, subcommand",
        "frobnicate, frobnicate",
        "run, PROGRAM",
        "run --fast -- true, --fast",
        "run --stats=true -- true, as shown",
        "compile --target z80 -o out in, gfxNNN",
        "'compile --target cpu --block 64,64 -o out in', 1024"
    })
    void wrongUsageIsExplained(String words, String hint) {
        Outcome outcome = Command.heddle((Object[]) words.split(" ")).run().exitedWith(2);
        assertThat(outcome.err()).contains(hint);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void compileWritesOneObjectWithEveryKernel() throws IOException {
        compile(PTX, "--target", "cpu").run().succeeded();
        assertThat(Command.of("nm", "--defined-only", folder.resolve("out"))
                        .run()
                        .succeeded()
                        .out())
                .contains(" T first", " T second");
    }

    @ParameterizedTest
    @CsvSource({"ir, first", "llvm, define ", "assembly, first:"})
    void compileStopsAtAStage(String stage, String sign) throws IOException {
        compile(PTX, "--target", "avx2", "--block", "16,16", "--emit", stage)
                .run()
                .succeeded();
        assertThat(folder.resolve("out")).content().contains(sign);
    }

    @Test
    void compileReportsBadPtxWithItsLineAndKeepsTheOldOutput() throws IOException {
        Files.writeString(folder.resolve("out"), "old");
        Outcome outcome =
                compile(PTX.replace("mov.u32", "move.u32"), "--target", "cpu").run();
        assertThat(outcome.exitedWith(1).err())
                .contains("two kernels.ptx", "line 9", "move")
                .doesNotContain("Exception");
        assertThat(folder.resolve("out")).hasContent("old");
    }

    @Test
    void compileNamesAMissingInput() {
        Outcome outcome = Command.heddle("compile", "--target", "cpu", "-o", "out", "absent.ptx")
                .in(folder)
                .run();
        assertThat(outcome.exitedWith(1).err()).isEqualTo("heddle: absent.ptx: no such file or folder\n");
    }
}
