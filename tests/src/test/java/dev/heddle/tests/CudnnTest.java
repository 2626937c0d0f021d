package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** cuDNN's program, which also passes on NVIDIA's library. */
class CudnnTest {
    @Test
    void passesOnTheCpu() {
        Command.onHeddle(program()).run().succeeded();
    }

    @Test
    void passesOnTheSimulatedGpu() {
        Command.onSimulatedAmd("gfx1100").arguments(program()).run().succeeded();
    }

    @Test
    void onlyConvolutionsNeedMiopen() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .arguments(program(), "ctc", "graph")
                .run();

        assertThat(outcome.err())
                .containsOnlyOnce("libMIOpen.so.1")
                .contains("is 3000")
                .doesNotContain("CTC");
    }

    @Test
    void theOlderReleaseHasItsOwnStatusesAndVersion() {
        Command.onHeddle(Libraries.program("cudnn/release8.c", "libcudnn.so.8"))
                .run()
                .succeeded();
    }

    private static Path program() {
        return Libraries.program("cudnn/main.cpp", "libcudnn.so.9");
    }
}
