package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** cuFFT's programs, which are written to run on NVIDIA's library too. */
class CufftTest {
    @ParameterizedTest
    @ValueSource(strings = {"transforms", "plans"})
    void passesOnTheCpu(String name) {
        Command.onHeddle(program(name)).run().succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transforms", "plans"})
    void passesOnTheSimulatedGpu(String name) {
        Command.onSimulatedAmd("gfx1100").arguments(program(name)).run().succeeded();
    }

    @Test
    void plansAndCapturedTransformsSurviveSwaps() throws Exception {
        Libraries.checkAcrossSwaps(program("plans"), "swaps");
    }

    @Test
    void planningNamesTheMissingPackage() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .arguments(program("plans"))
                .run();

        assertThat(outcome.err())
                .containsOnlyOnce("librocfft.so.0")
                .contains("cufftPlan1d(&plan, N, CUFFT_C2C, BATCH) is 16");
    }

    private static Path program(String name) {
        return Libraries.program("fft/" + name + ".c", "libcufft.so.12");
    }
}
