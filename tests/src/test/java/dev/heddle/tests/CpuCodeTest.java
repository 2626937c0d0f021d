package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CPU's vector code gives a scalar program's results, at each width and with or without a known block shape. */
class CpuCodeTest {
    @ParameterizedTest
    @CsvSource({
        "bf16, always, full",
        "avx512, never, full",
        "avx2, always, full",
        "avx2, never, compact",
        "bf16, always, compact",
        "bf16, always, draft",
        "avx2, never, draft"
    })
    void accessPatternsMatchTheHost(String level, String specialise, String effort) {
        assertThat(run("cpu/access_patterns.cu", level, specialise, effort)).isEqualTo("0 of 80 runs differ\n");
    }

    @ParameterizedTest
    @CsvSource({"bf16, full", "bf16, compact", "bf16, draft", "avx512, full", "avx2, full"})
    void matrixProductsAreTheSameAtEachLevel(String level, String effort) {
        Command command = Command.onHeddle(Programs.cuda("cpu/matrix_products.cu", "-arch=sm_80"))
                .with("HEDDLE_CPU_FEATURES", level)
                .with("HEDDLE_CPU_EFFORT", effort);
        assertThat(command.run().succeeded().lines()).containsExactly("0 of 1024 results differ");
    }

    @Test
    void hotDraftIsReplacedInTheMiddleOfItsWork(@TempDir Path folder) throws IOException {
        for (String effort : List.of("draft", "prompt")) {
            Outcome outcome = Command.onHeddle(Programs.cuda("cpu/long_kernel.cu"))
                    .with("HEDDLE_CACHE_DIR", folder.resolve(effort).toString())
                    .with("HEDDLE_CPU_EFFORT", effort)
                    .run()
                    .succeeded();
            assertThat(outcome.lines()).containsExactly("0 results differ");
        }
        assertThat(countFiles(folder.resolve("prompt"))).isEqualTo(countFiles(folder.resolve("draft")) + 1);
    }

    @ParameterizedTest
    @CsvSource({"avx512, always, full", "avx2, always, full", "avx2, never, compact", "avx2, always, draft"})
    void anotherBlockSeesAllOfAStrongAccessOrNothing(String level, String specialise, String effort) {
        assertThat(run("cpu/whole_accesses.cu", level, specialise, effort)).isEqualTo("0 torn\n");
    }

    @Test
    void eachLaneReportsItsOwnFailedAssertion() {
        Outcome outcome =
                Command.onHeddle(Programs.cuda("cpu/last_words.cu")).run().succeeded();

        assertThat(outcome.lines()).containsExactly("cudaErrorAssert");
        assertThat(outcome.err())
                .containsPattern(":8: .* thread: \\[6,0,0] Assertion `threadIdx.x != 6")
                .containsPattern(":10: .* thread: \\[13,0,0] Assertion `threadIdx.x != 13")
                .containsPattern(":8: .* thread: \\[20,0,0] Assertion `threadIdx.x != 6")
                .hasLineCount(3);
    }

    private static long countFiles(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).count();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "avx512, always, full",
        "avx512, never, full",
        "avx2, always, full",
        "avx512, always, compact",
        "avx2, always, draft"
    })
    void indicesWrapAroundWithinAWarp(String level, String specialise, String effort) {
        assertThat(run("cpu/wrapping_indices.cu", level, specialise, effort))
                .isEqualTo("abcdefghij klmnopqrstuvwxyz\nABCDEFGHIJ KLMNOPQRSTUVWXYZ\n");
    }

    @ParameterizedTest
    @CsvSource({"streams, 4000", "chain, 300", "huge, -67108863", "shapes, 60300"})
    void launchesCompleteWithOneWorkerOrMany(String scenario, String expected) {
        Path program = Programs.cuda("cpu/scheduling.cu");
        for (int processors : List.of(1, 5)) {
            Command command = Command.onHeddle(program, scenario)
                    .with("HEDDLE_JAVA_OPTIONS", "-XX:ActiveProcessorCount=" + processors);
            assertThat(command.run().succeeded().lines()).containsExactly(expected);
        }
    }

    private static String run(String source, String level, String specialise, String effort) {
        return Command.onHeddle(Programs.cuda(source, "-std=c++17"))
                .with("HEDDLE_CPU_FEATURES", level)
                .with("HEDDLE_CPU_SPECIALISE", specialise)
                .with("HEDDLE_CPU_EFFORT", effort)
                .run()
                .succeeded()
                .out();
    }
}
