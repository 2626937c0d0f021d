package dev.heddle.tests.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs random kernels on every target. HEDDLE_RANDOM_FIRST and HEDDLE_RANDOM_KERNELS choose other and more seeds. */
class RandomKernelsTest {
    private static final long FIRST = setting("HEDDLE_RANDOM_FIRST", 0);
    private static final long KERNELS = setting("HEDDLE_RANDOM_KERNELS", 40);
    /** Kernels that the LLVM of ROCm 6 gets wrong but for the measures in docs/amd-code.md. */
    private static final long[] KNOWN_HARD = {11, 148, 329, 584};

    private static final List<Long> SEEDS = LongStream.concat(
                    LongStream.range(FIRST, FIRST + KERNELS), LongStream.of(KNOWN_HARD))
            .distinct()
            .boxed()
            .toList();
    private static final Duration LIMIT = Duration.ofSeconds(300 + 10 * KERNELS);
    private static final Path CASES = Checkout.output("random-kernels");

    @BeforeAll
    static void writeCases() throws IOException {
        CaseFolder.write(CASES, SEEDS.stream().map(RandomKernel::of).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "bf16, always, full",
        "avx512, never, full",
        "avx2, always, full",
        "avx2, never, compact",
        "bf16, always, compact",
        "bf16, never, draft",
        "avx2, always, draft"
    })
    void agreeWithTheModelOnTheCpu(String features, String specialise, String effort) {
        check(Command.onHeddle(runner())
                .with("HEDDLE_CPU_FEATURES", features)
                .with("HEDDLE_CPU_SPECIALISE", specialise)
                .with("HEDDLE_CPU_EFFORT", effort));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void agreeWithTheModelOnSimulatedAmd(String processor) {
        check(Command.of(Checkout.tests("on-simulated-amd"), processor, "--", runner()));
    }

    private static void check(Command runner) {
        Outcome outcome = runner.arguments("-t", LIMIT.toSeconds(), "check", CASES)
                .within(LIMIT)
                .run()
                .succeeded();
        assertThat(outcome.lines()).endsWith(SEEDS.size() + " passed, 0 failed");
    }

    private static Path runner() {
        Path source = Checkout.tests("conformance/ptx/run.c");
        return Programs.build(source, List.of("cc", "-O2", source.toString(), "-ldl", "-lm"));
    }

    private static long setting(String variable, long otherwise) {
        String value = System.getenv(variable);
        return value == null ? otherwise : Long.parseLong(value);
    }
}
