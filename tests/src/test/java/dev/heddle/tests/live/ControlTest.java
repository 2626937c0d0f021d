package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who can reach the control socket, and for how long. */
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
    void aSignalThatEndsTheProgramRemovesTheSocket() throws Exception {
        try (Running program = started(run("--control"))) {
            assertThat(folders()).hasSize(1);
            Command.of("sh", "-c", "kill -TERM " + program.pid()).run().succeeded();
            program.finish().exitedWith(128 + 15);
        }
        assertThat(sockets).isEmptyDirectory();
    }
}
