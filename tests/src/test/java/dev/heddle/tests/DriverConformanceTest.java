package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs all probes of the driver API, and compares their answers with those recorded on NVIDIA's driver. */
class DriverConformanceTest {
    private static final Path BUILD = Checkout.output("driver-probes");
    private static final Path CHECK = BUILD.resolve("check");
    private static final Duration LIMIT = Duration.ofMinutes(20);
    private static final String ABORTS_ON_HIP_6 = "fault.illegal_address_is_sticky";

    @BeforeAll
    static void buildTheProbes() {
        Command.of("make", "-s", "-j2", "-C", Checkout.tests("conformance/driver"), "BUILD=" + BUILD)
                .arguments("CUDA_INCLUDE=" + Toolkit.CUDA_13.headers(), CHECK)
                .run()
                .succeeded();
    }

    @Test
    void everyProbePassesOnTheCpu() {
        assertThat(Command.onHeddle(CHECK).within(LIMIT).run().succeeded().out())
                .contains("378 passed, 0 failed");
    }

    @Test
    void everyProbeThatHip6CanMeetPassesOnTheSimulatedRadeon() {
        Outcome outcome = onSimulatedRadeon(6).run().exitedWith(1);
        assertThat(outcome.lines())
                .filteredOn(line -> line.startsWith("FAIL"))
                .as(outcome.out())
                .containsExactly("FAIL " + ABORTS_ON_HIP_6);
        assertThat(outcome.out()).contains("killed by signal 6", "377 passed, 1 failed");
    }

    @Test
    void theProbeThatHip6AbortsOnPassesWithHip7() {
        Outcome outcome = onSimulatedRadeon(7).arguments(ABORTS_ON_HIP_6).run();
        assertThat(outcome.succeeded().out()).contains("1 passed, 0 failed");
    }

    private static Command onSimulatedRadeon(int hip) {
        return Command.of(Checkout.tests("on-simulated-amd"), "gfx1100", "--", CHECK)
                .with("SIMULATED_AMD_HIP", hip)
                // Each probe is a process, and too short to repay the optimising compiler.
                .with("HEDDLE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                .within(LIMIT);
    }

    @Test
    void theLibraryExportsExactlyTheSymbolsOfNvidias() throws IOException {
        Command symbols = Command.of(
                "nm", "-D", "--defined-only", "--format=just-symbols", Checkout.LIBDIR.resolve("libcuda.so.1"));
        assertThat(symbols.run().succeeded().lines())
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Checkout.tests("conformance/driver/reference/exported-symbols.txt")));
    }
}
