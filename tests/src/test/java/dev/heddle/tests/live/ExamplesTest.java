package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example bundles of the docs as a third party would, and uses them through the command line. */
class ExamplesTest {
    private static final String BACKEND = "examples/metered-backend/target/metered-backend.jar";
    private static final String PROVIDER = "examples/textbook-fft/target/textbook-fft.jar";
    private static final String SPECTRUM = "-2+2i";
    private static final String BY_THE_EXAMPLE = "heddle: transforming 4 points by the textbook\n";

    @TempDir
    Path folder;

    /** One test, so that Maven runs once. */
    @Test
    void theExamplesAreBuiltWatchedAddedAndSwappedTo() throws Exception {
        Command.of("cp", "-r", Checkout.ROOT.resolve("docs/examples"), folder)
                .run()
                .succeeded();
        Path transform = Libraries.program("live/transform.c", "libcufft.so.12");
        buildWhileAProgramWatches(transform);

        Outcome provided = heddle("run", "--backend", "cpu", "--bundle", PROVIDER, transform);
        assertThat(provided.lines()).containsExactly(SPECTRUM);
        assertThat(provided.err()).isEqualTo(BY_THE_EXAMPLE);
        assertThat(heddle("demo", "--bundle", BACKEND, "--backend", "metered").err())
                .isEqualTo("heddle: launching 100096 threads\n");
        addTheBackendToARunningProgram();
    }

    private void buildWhileAProgramWatches(Path transform) throws Exception {
        try (Running program = Command.heddle("run", "--backend", "cpu", "--watch", "examples/textbook-fft", transform)
                .in(folder)
                .start()) {
            assertThat(program.line()).isEqualTo(SPECTRUM);
            Command.of(Path.of(System.getProperty("maven.home"), "bin/mvn"), "--batch-mode", "--quiet", "package")
                    .arguments("-Dheddle.home=" + Checkout.HOME)
                    .with("JAVA_HOME", System.getProperty("java.home"))
                    .with(
                            "MAVEN_OPTS",
                            "-XX:TieredStopAtLevel=1 " + System.getenv().getOrDefault("MAVEN_OPTS", ""))
                    .in(folder.resolve("examples"))
                    .run()
                    .succeeded();
            program.awaitErr("updated");
            assertThat(program.ask("")).isEqualTo(SPECTRUM);
            assertThat(program.finish().succeeded().err()).isEqualTo("heddle: updated textbook-fft\n" + BY_THE_EXAMPLE);
        }
    }

    private void addTheBackendToARunningProgram() throws Exception {
        try (Running program = Command.heddle("run", "--backend", "cpu", "--control", Programs.c("live/marks.c"))
                .start()) {
            program.line();
            long pid = program.pid();
            assertThat(heddle("bundles", pid, "update", BACKEND).out()).isEqualTo("updated metered-backend\n");
            assertThat(heddle("swap", pid, "--backend", "metered", "--timeout", 30)
                            .out())
                    .startsWith("now on metered: moved ");
            assertThat(program.ask("")).isEqualTo("0 0 0");
            assertThat(program.err()).contains("heddle: launching 1 threads");
            assertThat(heddle("swap", pid, "--backend", "cpu").out()).startsWith("now on cpu");
            assertThat(heddle("bundles", pid, "stop", "metered-backend").out()).isEqualTo("stopped metered-backend\n");
            assertThat(heddle("bundles", pid, "list").out())
                    .containsPattern("metered-backend +stopped +1.0.0")
                    .contains("backend: cpu", "still in memory: 0");
            assertThat(heddle("bundles", pid, "start", "metered-backend").out()).isEqualTo("started metered-backend\n");
            program.finish().succeeded();
        }
    }

    private Outcome heddle(Object... arguments) {
        return Command.heddle(arguments).in(folder).run().succeeded();
    }
}
