package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.Status;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hip backend on the real HIP runtime, which finds no GPU here, and on simulated GPUs. */
class HipBackendTest {
    private static final Path KERNEL_DRIVER = Path.of("/dev/kfd");

    private static Path program(String name) {
        return Programs.cuda("gpu/" + name + ".cu", "-arch=sm_75");
    }

    /** HIP sees no GPU this way even on a machine that has one. */
    private static Command withRealHip(Object... arguments) {
        return Command.heddle(arguments).with("ROCM_PATH", Toolkit.ROCM.root()).with("ROCR_VISIBLE_DEVICES", -1);
    }

    @Test
    void everySymbolResolvesInTheRealHipWhichThenReportsNoDevice() {
        Outcome outcome = withRealHip("demo", "--backend", "hip").run();

        // All symbols are bound before hipInit is called, and a missing one would be named instead.
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.err())
                .contains("hipInit of " + Toolkit.ROCM.libraries().resolve("libamdhip64.so."), "hipErrorNoDevice");
    }

    @Test
    void withNoDeviceTheCpuIsPicked() {
        String onCpu = Command.heddle("demo", "--backend", "cpu")
                .run()
                .succeeded()
                .lines()
                .getFirst();

        Outcome outcome = withRealHip("demo").run().succeeded();

        assertThat(outcome.lines().getFirst()).isEqualTo(onCpu);
        assertThat(outcome.err().isEmpty()).as("silent unless there is a GPU").isEqualTo(!Files.exists(KERNEL_DRIVER));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void partlyFilledWavesAndSiblingWarpsThatPart(String gpu) {
        Outcome outcome = Command.onSimulatedAmd(gpu)
                .arguments(program("waves"), 33, 96, 128)
                .run();

        assertThat(outcome.succeeded().lines()).hasSize(3 * 4).allMatch(line -> line.endsWith(" ok"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void aTrapEndsTheThreadsThatWaitForIt(String gpu) {
        Outcome outcome = Command.onSimulatedAmd(gpu)
                .arguments(program("trap_while_waiting"))
                .run();

        assertThat(outcome.succeeded().lines()).containsExactly("released ok", "cudaErrorLaunchFailure");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void sharedMemoryAbove64KiB(String gpu) {
        Outcome outcome =
                Command.onSimulatedAmd(gpu).arguments(program("large_shared")).run();

        assertThat(outcome.succeeded().lines()).hasSize(4).allMatch(line -> line.endsWith(" ok"));
    }

    /** {@code PrecompileTest} runs it on gfx1100. */
    @Test
    void unrolledKernelsRunInWavesOfTwoWarps() {
        Path program = Programs.cuda("gpu/unrolled.cu", "-arch=sm_80");

        Outcome outcome = Command.onSimulatedAmd("gfx942").arguments(program).run();

        assertThat(outcome.succeeded().lines()).containsExactly("division ok", "subnormals ok", "barriers ok");
    }

    @Test
    void manyValuesOutliveManyWaits() {
        Outcome outcome = Command.onSimulatedAmd("gfx942")
                .arguments(program("many_polls"))
                .run();

        assertThat(outcome.succeeded().lines()).containsExactly("turns ok");
    }

    @Test
    void aWarpWithoutASiblingMultipliesMatrices() {
        Path program = Programs.cuda("gpu/lone_warp_product.cu", "-arch=sm_80");

        Outcome outcome = Command.onSimulatedAmd("gfx942").arguments(program).run();

        assertThat(outcome.succeeded().lines()).containsExactly("product ok");
    }

    @Test
    void twoGpusWorkTogetherAndDiscreteOnesComeFirst() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100:integrated,gfx942,gfx1100")
                .arguments(program("two_gpus"))
                .run();

        assertThat(outcome.succeeded().lines())
                .containsExactly(
                        "device 0 is discrete", "device 1 is discrete", "a copy between devices ok", "peer access ok");
    }

    @Test
    void visibleDevicesCountsInHeddlesOrder() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100:integrated,gfx942")
                .with("CUDA_VISIBLE_DEVICES", 1)
                .arguments(Checkout.HOME.resolve("bin/demo"))
                .run();

        assertThat(outcome.succeeded().out()).contains("gfx1100");
    }

    @Test
    void callsAfterHipHasShutDownAreRefused() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .arguments(Programs.c("gpu/late_exit_handler.c"))
                .run();

        assertThat(outcome.succeeded().lines()).containsExactly(String.valueOf(Status.DEINITIALIZED.code()));
    }

    @Test
    void doctorNamesHipAndTestsEachDevice() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100,gfx942")
                .arguments(Checkout.ROOT.resolve("heddle"), "doctor")
                .run();

        assertThat(outcome.succeeded().out())
                .contains("HIP version: 6.3.", "(gfx1100)", "(gfx942)", "No problems found.")
                .doesNotContain("FAILED");
    }

    @Test
    void doctorFailsAndSaysWhyWhenComgrIsBroken(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("libamd_comgr.so.3"), "not a library");

        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("LD_LIBRARY_PATH", folder)
                .with("HEDDLE_CACHE_DIR", folder)
                .arguments(Checkout.ROOT.resolve("heddle"), "doctor")
                .run();

        assertThat(outcome.exitedWith(1).out())
                .containsPattern("FAILED: .*libamd_comgr.so.3")
                .contains("Problems found");
    }
}
