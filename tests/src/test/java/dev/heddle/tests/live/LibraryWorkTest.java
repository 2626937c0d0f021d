package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Library calls in streams and graphs, and while what runs them changes. */
class LibraryWorkTest {
    @TempDir
    private Path folder;

    /** It can also be run on NVIDIA's libraries. */
    private static Path graphs() {
        return Libraries.program("library/graphs.c", "libcublas.so.13", "libcufft.so.12");
    }

    private static Path survivor() {
        return Libraries.program(
                "library/survivor.c", "libcublas.so.13", "libcufft.so.12", "libcudnn.so.9", "libcusparse.so.12");
    }

    private static Command onSimulator(Object... options) {
        return Command.of(Checkout.tests("on-simulated-amd"), "gfx1100").arguments(options);
    }

    @Test
    void keepsItsOrderAndIsCapturedOnTheCpu() {
        assertThat(Command.onHeddle(graphs()).run().succeeded().err()).isEmpty();
    }

    @Test
    void keepsItsOrderAndIsCapturedOnTheSimulatedGpu() {
        assertThat(onSimulator(graphs()).run().succeeded().err()).isEmpty();
    }

    /** The run is traced too, since a trace keeps events on the backend. */
    @Test
    void handlesPlansAndGraphsSurviveSwapsAndUpdatesOfTheirProviders() throws Exception {
        Command command = onSimulator("--control", "--trace", folder.resolve("trace"), survivor());
        try (Running program = command.start()) {
            assertThat(program.ask("")).isEqualTo("right");
            try (ControlClient control = ControlClient.connect(program.pid(), Map.of())) {
                for (String backend : List.of("cpu", "hip")) {
                    assertThat(control.ask("swap", backend)).startsWith("now on " + backend);
                    assertThat(program.ask("")).isEqualTo("right");
                    for (String library : List.of("blas", "fft", "dnn", "sparse")) {
                        String provider = library + (backend.equals("cpu") ? "-cpu" : "-rocm");
                        control.ask("update", withNewVersion(provider));
                        assertThat(program.ask("")).isEqualTo("right");
                        assertThat(control.ask("list"))
                                .containsPattern(provider + " +active +7.0.0")
                                .endsWith("replaced bundles still in memory: 0");
                    }
                }
            }
            assertThat(program.finish().succeeded().err()).isEmpty();
        }
    }

    private String withNewVersion(String bundle) throws IOException {
        byte[] jar = Variants.edited(bundle, (headers, _) -> headers.putValue("Bundle-Version", "7.0.0"));
        return Files.write(folder.resolve(bundle + ".jar"), jar).toString();
    }

    /** As on the nvidia backend, which has none. */
    @Test
    void aGpuWithoutProvidersStagesItsDataAndSaysSoOnce() throws IOException {
        Command command = onSimulator();
        for (String provider : List.of("blas-rocm", "fft-rocm")) {
            byte[] jar = Variants.edited(provider, (headers, _) -> headers.putValue("Heddle-Provides", "Nothing"));
            command.arguments("--bundle", Files.write(folder.resolve(provider + ".jar"), jar));
        }

        assertThat(command.arguments(graphs()).run().succeeded().err().lines())
                .singleElement()
                .asString()
                .contains("run on the CPU, on copies of their data");
    }

    @Test
    void aMissingRocmLibraryDisablesOnlyItsOwnMapping() throws IOException {
        onSimulator("true").run().succeeded();
        Path standIn = Checkout.tests("simulated-amd/target/stand-ins/librocfft.so.0");
        Files.createSymbolicLink(folder.resolve(standIn.getFileName()), standIn);

        Outcome outcome = onSimulator(graphs())
                .with("SIMULATED_AMD_LIBRARIES", 0)
                .with("LD_LIBRARY_PATH", folder)
                .run();

        assertThat(outcome.exitedWith(1).err().lines().filter(line -> line.startsWith("heddle:")))
                .singleElement()
                .asString()
                .contains("librocblas.so", "package rocblas");
        assertThat(outcome.err()).contains("cublasCreate").doesNotContain("cufft");
    }
}
