package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** cuSPARSE's programs, which are written to run on NVIDIA's library too. */
class CusparseTest {
    @ParameterizedTest
    @ValueSource(strings = {"descriptors", "formats", "products"})
    void passesOnTheCpu(String name) {
        Command.onHeddle(program(name)).run().succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"descriptors", "formats", "products"})
    void passesOnTheSimulatedGpu(String name) {
        // The argument keeps products to one storage for each type, since kernels are slow to compile for a GPU.
        Command.onSimulatedAmd("gfx1100").arguments(program(name), 1).run().succeeded();
    }

    @Test
    void aProductIsAddedOnlyToAMatrixWithItsPattern() {
        Outcome outcome =
                Command.onHeddle(program("descriptors"), "patterns").run().succeeded();

        assertThat(outcome.err()).contains("exactly the product's entries");
    }

    @Test
    void analysesAndCapturedSolvesSurviveSwaps() throws Exception {
        Libraries.checkAcrossSwaps(program("descriptors"), "swaps");
    }

    @Test
    void creatingAHandleNamesTheMissingPackage() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .arguments(program("descriptors"))
                .run();

        assertThat(outcome.err()).containsOnlyOnce("librocsparse.so.1").contains("cusparseCreate(&handle) is 10");
    }

    private static Path program(String name) {
        return Libraries.program("sparse/" + name + ".c", "libcusparse.so.12");
    }
}
