package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that run out of memory, write out of bounds, never end or do nothing. */
class RobustnessTest {
    private static Path program() {
        return Programs.cuda("cpu/robustness.cu", "-std=c++17", "-L" + Checkout.LIBDIR, "-l:libcuda.so.1");
    }

    /** A swappable run has an allocator of its own. */
    @ParameterizedTest
    @CsvSource({"out-of-memory, ''", "out-of-memory, 1", "overruns, ''", "overruns, 1"})
    void aProgramGoesOnAfterAFailureOfMemory(String scenario, String swappable) {
        Outcome outcome = Command.onHeddle(program(), scenario)
                .with("HEDDLE_SWAPPABLE", swappable)
                .run();

        assertThat(outcome.succeeded().err()).isEmpty();
    }

    @Test
    void aProgramGoesOnAfterFillingTheSimulatedGpu() {
        Command command = Command.onSimulatedAmd("gfx1100").arguments(program(), "out-of-memory");

        assertThat(command.run().succeeded().err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"waiting, default, 130", "computing, default, 130", "waiting, handler, 3", "computing, handler, 3"})
    void controlCEndsAProgramThatIsStuckInAKernel(String kernel, String action, int status) throws Exception {
        Command command = Command.heddle("run", "--backend", "cpu", "--", program(), kernel, action);
        try (Running stuck = command.within(Duration.ofSeconds(40)).start()) {
            assertThat(stuck.line()).isEqualTo("stuck");

            Command.of("sh", "-c", "kill -INT " + stuck.pid()).run().succeeded();

            stuck.finish().exitedWith(status);
        }
    }

    @Test
    void workersFollowTheAffinityAndSleepWhenIdle() {
        String own = Command.of("sh", "-c", "taskset -cp $$").run().succeeded().out();
        String first = own.replaceFirst("(?s).*: (\\d+).*", "$1");

        assertThat(Command.onHeddle(program(), "workers").run().succeeded().out())
                .isEqualTo(Runtime.getRuntime().availableProcessors() + "\n");
        assertThat(Command.onHeddle("taskset", "-c", first, program(), "workers")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("1\n");
    }
}
