package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Running;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NCCL's programs, on the CPU and through the stand-in for RCCL. */
class NcclTest {
    private static final String TWO_GPUS = "gfx1100,gfx1100";

    @Test
    void passesOnThreeDevicesOfTheCpu() {
        Command.onHeddle(program("main")).with("HEDDLE_CPU_DEVICES", 3).run().succeeded();
    }

    @Test
    void passesOnTwoSimulatedGpus() {
        Command.onSimulatedAmd(TWO_GPUS).arguments(program("main")).run().succeeded();
    }

    @Test
    void spansProcessesOnSimulatedGpus(@TempDir Path folder) throws Exception {
        Path id = folder.resolve("id");
        try (Running first = Command.onSimulatedAmd(TWO_GPUS)
                .arguments(program("main"), 0, 2, id)
                .start()) {
            Command.onSimulatedAmd(TWO_GPUS)
                    .arguments(program("main"), 1, 2, id)
                    .run()
                    .succeeded();
            first.finish().succeeded();
        }
    }

    @Test
    void ranksThatDisagreeAreToldWhy() {
        Outcome outcome = Command.onHeddle(program("misuse"))
                .with("HEDDLE_CPU_DEVICES", 2)
                .run()
                .succeeded();

        assertThat(outcome.err())
                .contains("rank 1 calls ALL_REDUCE of 7 INT32", "rank 0 sends 32 bytes", "rank 0 has aborted")
                .contains("not from this process");
    }

    @Test
    void namesThePackageOfAMissingRccl() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .arguments(program("main"))
                .run()
                .exitedWith(1);

        assertThat(outcome.err()).containsOnlyOnce("package rccl");
    }

    @ParameterizedTest
    @CsvSource({"cpu,hip", "hip,cpu"})
    void communicatorsSurviveSwaps(String first, String other) throws Exception {
        Path simulator = Checkout.tests("on-simulated-amd");
        Command command = Command.of(simulator, TWO_GPUS, "--backend", first, "--control", "--", program("swap"));
        try (Running program = command.with("HEDDLE_CPU_DEVICES", 2).start()) {
            assertThat(program.ask("sum")).isEqualTo("2 ranks, 0 failed");
            try (ControlClient control = ControlClient.connect(program.pid(), System.getenv())) {
                for (String backend : List.of(other, first)) {
                    assertThat(control.ask("swap", backend)).startsWith("now on " + backend);
                    assertThat(program.ask("sum")).isEqualTo("2 ranks, 0 failed");
                }
            }
            program.finish().succeeded();
        }
    }

    private static Path program(String name) {
        return Libraries.program("nccl/" + name + ".cpp", "libnccl.so.2");
    }
}
