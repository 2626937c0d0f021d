package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** NVML's program, which can also be run on NVIDIA's library. */
class NvmlTest {
    private static Path program() {
        return Libraries.program("nvml/nvml.c", "libnvidia-ml.so.1");
    }

    @Test
    void passesOnTheCpu() {
        Outcome outcome =
                Command.onHeddle(program()).with("HEDDLE_CPU_DEVICES", 2).run();

        assertThat(outcome.succeeded().err()).isEmpty();
    }

    @Test
    void readsEachSimulatedGpuByItsAddress() {
        Command.onSimulatedAmd("gfx1100,gfx942")
                .arguments(program(), "stand-in")
                .run()
                .succeeded();
    }

    @Test
    void withoutRocmSmiItListsDevicesAndNamesThePackage() {
        Outcome outcome = Command.onSimulatedAmd("gfx1100")
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .arguments(program())
                .run();

        assertThat(outcome.succeeded().err()).contains("NVML can read no sensors", "rocm-smi-lib");
    }

    @Test
    void theBindingAgreesWithRocmsHeader() throws IOException {
        Path binding =
                Checkout.ROOT.resolve("library-bundles/nvml/src/main/resources/dev/heddle/nvml/rocm_smi.binding");
        check(binding).succeeded();

        Path wrong = Checkout.output("nvml").resolve("wrong.binding");
        Files.writeString(
                wrong,
                Files.readString(binding)
                        .replace("RSMI_CLK_TYPE_MEM 4", "RSMI_CLK_TYPE_MEM 3")
                        .replace("rsmi_init(uint64_t)", "rsmi_init(uint32_t)"));
        assertThat(check(wrong).exitedWith(1).err()).contains("RSMI_CLK_TYPE_MEM", "rsmi_init");
    }

    private static Outcome check(Path binding) {
        return Command.of(Checkout.tests("stand-ins/check-binding"), binding)
                .arguments("-isystem", Toolkit.HEADERS.headers(), "-isystem", Toolkit.ROCM.headers())
                .run();
    }
}
