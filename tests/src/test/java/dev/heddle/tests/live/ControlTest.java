package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The control socket and the commands that use it, with the example backend of the docs. */
class ControlTest {
    @TempDir
    Path sockets;

    private Command run(Object... options) {
        return Command.heddle("run", "--backend", "cpu").arguments(options).with("HEDDLE_CONTROL_DIR", sockets);
    }

    private static Running started(Command command) throws IOException {
        Running program = command.arguments(Programs.c("live/marks.c")).start();
        program.line();
        return program;
    }

    private List<Path> folders() throws IOException {
        try (Stream<Path> list = Files.list(sockets)) {
            return list.toList();
        }
    }

    @Test
    void nothingListensUnlessAskedFor() throws Exception {
        try (Running program = started(run());
                Stream<Path> files = Files.list(Path.of("/proc/" + program.pid() + "/fd"))) {
            for (Path file : files.filter(Files::exists).toList()) {
                assertThat(Files.readSymbolicLink(file).toString()).doesNotStartWith("socket:");
            }
            assertThat(sockets).isEmptyDirectory();
            assertThat(Command.heddle("swap", program.pid(), "--backend", "cpu")
                            .run()
                            .exitedWith(1)
                            .err())
                    .contains("heddle run --control");
        }
    }

    @Test
    void theSocketIsPrivateAndGoesAtExitOrWithTheNextProgram() throws Exception {
        long killed;
        try (Running program = started(run("--control"))) {
            killed = program.pid();
        }
        Path stale = folders().getFirst();
        assertThatThrownBy(() -> ControlClient.connect(killed, Map.of("HEDDLE_CONTROL_DIR", sockets.toString())))
                .hasMessage("there is no process " + killed);

        // The shell stays, as a script that starts a program does.
        try (Running script = started(run("--control", "sh", "-c", "\"$0\"; exit $?"))) {
            assertThat(folders()).hasSize(1).doesNotContain(stale);
            assertThat(Files.getPosixFilePermissions(folders().getFirst()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            try (ControlClient control = ControlClient.connect(script.pid(), Map.of())) {
                assertThatThrownBy(() -> control.ask("swap")).hasMessageContaining("cannot understand");
                assertThat(control.ask("swap", "cpu")).isEqualTo("already on cpu");
            }
            script.finish().succeeded();
        }
        assertThat(sockets).isEmptyDirectory();
    }

    @Test
    void theExampleBackendIsBuiltAddedAndSwappedTo(@TempDir Path folder) throws Exception {
        Command.of("cp", "-r", Checkout.ROOT.resolve("docs/examples/metered-backend"), folder)
                .run()
                .succeeded();
        Path project = folder.resolve("metered-backend");
        Command.of(Path.of(System.getProperty("maven.home"), "bin/mvn"), "--batch-mode", "--quiet", "package")
                .arguments("-Dheddle.home=" + Checkout.HOME)
                .with("JAVA_HOME", System.getProperty("java.home"))
                .in(project)
                .run()
                .succeeded();
        String jar = "target/metered-backend.jar";
        assertThat(Command.heddle("demo", "--bundle", jar, "--backend", "metered")
                        .in(project)
                        .run()
                        .succeeded()
                        .err())
                .isEqualTo("heddle: launching 100096 threads\n");

        try (Running program = started(run("--control"))) {
            Function<String, String> heddle = words -> Command.heddle(
                            (Object[]) words.replace("PID", "" + program.pid()).split(" "))
                    .in(project)
                    .run()
                    .succeeded()
                    .out();
            assertThat(heddle.apply("bundles PID update " + jar)).isEqualTo("updated metered-backend\n");
            assertThat(heddle.apply("swap PID --backend metered --timeout 30")).startsWith("now on metered: moved ");
            assertThat(program.ask("")).isEqualTo("0 0 0");
            assertThat(program.err()).contains("heddle: launching 1 threads");
            assertThat(heddle.apply("swap PID --backend cpu")).startsWith("now on cpu");
            assertThat(heddle.apply("bundles PID stop metered-backend")).isEqualTo("stopped metered-backend\n");
            assertThat(heddle.apply("bundles PID list"))
                    .containsPattern("metered-backend +stopped +1.0.0")
                    .contains("backend: cpu", "still in memory: 0");
            program.finish().succeeded();
        }
    }
}
