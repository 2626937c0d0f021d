package dev.heddle.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.launcher.control.ControlClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds and runs the test programs of the libraries. */
public final class Libraries {
    private Libraries() {}

    /** A C or C++ program that includes NVIDIA's headers, and links to shims such as {@code libcublas.so.13}. */
    public static Path program(String source, String... sonames) {
        List<String> flags = new ArrayList<>(List.of(
                "-isystem",
                Toolkit.HEADERS.headers().toString(),
                "-isystem",
                Toolkit.CUDA_13.headers().resolve("cccl").toString()));
        for (String soname : sonames) {
            flags.add("-l:" + soname);
        }
        return Programs.c(source, flags.toArray(String[]::new));
    }

    /** Moves a program that loops on {@code next_round} between the CPU and the simulated GPU, a round on each. */
    public static void checkAcrossSwaps(Path program, String argument) throws Exception {
        Command command = Command.of(
                Checkout.tests("on-simulated-amd"),
                "gfx1100",
                "--backend",
                "cpu",
                "--control",
                "--",
                program,
                argument);
        try (Running running = command.start()) {
            assertThat(running.ask("round")).isEqualTo("0 failed");
            try (ControlClient control = ControlClient.connect(running.pid(), System.getenv())) {
                for (String backend : List.of("hip", "cpu", "hip")) {
                    assertThat(control.ask("swap", backend)).startsWith("now on " + backend);
                    assertThat(running.ask("round")).as(backend).isEqualTo("0 failed");
                }
            }
            running.finish().succeeded();
        }
    }
}
