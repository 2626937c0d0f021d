package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive read-only under an awkward path, and uses it with nothing but bash on the PATH. */
class ReleaseTest {
    @TempDir
    static Path folder;

    private static Path home;
    private static Path tools;
    private static String listing;

    @BeforeAll
    static void unpack() throws IOException {
        String archive = Command.heddle("package")
                .with("GZIP", "-1")
                .within(Duration.ofMinutes(10))
                .run()
                .succeeded()
                .out()
                .strip();
        Path place = Files.createDirectory(folder.resolve("50% of #1, ünpacked"));
        // Without the files' times, as after a copy.
        Command.of("tar", "--extract", "--touch", "--file", archive, "-C", place)
                .run()
                .succeeded();
        Command.of("chmod", "-R", "a-w", place).run().succeeded();
        String version = Command.heddle("--version").run().succeeded().out().strip();
        home = place.resolve(version.replace(' ', '-')).toRealPath();
        tools = Files.createDirectory(folder.resolve("tools"));
        Files.createSymbolicLink(tools.resolve("bash"), Path.of("/bin/bash"));
        listing = list();
    }

    @AfterAll
    static void checkThatNothingWasWritten() {
        // The superuser could write in spite of the modes.
        String after = list();
        Command.of("chmod", "-R", "u+w", folder).run().succeeded();
        assertThat(after).isEqualTo(listing);
    }

    private static String list() {
        return Command.of("find", home, "-printf", "%P %T@\\n")
                .run()
                .succeeded()
                .out();
    }

    private static Command heddle(Object... arguments) {
        return Command.of(home.resolve("bin/heddle"), arguments)
                .with("PATH", tools)
                .with("JAVA_HOME", "")
                .with("HEDDLE_NO_BUILD", "")
                .with("HEDDLE_BACKEND", "cpu")
                .with("HEDDLE_CACHE_DIR", folder.resolve("cache"));
    }

    @Test
    void theDemoStartsFromTheAotCache() {
        String classes = heddle("demo")
                .with("HEDDLE_JAVA_OPTIONS", "-Xlog:class+load:stderr")
                .run()
                .succeeded()
                .err();
        assertThat(classes)
                .contains("dev.heddle.launcher.Dispatcher source: shared objects file")
                .contains("dev.heddle.driver.Activator source: shared objects file");
    }

    @Test
    void anNvccBinaryRuns() {
        heddle("run", Programs.cuda("runtime/polynomial.cu")).run().succeeded();
    }

    /** Both bring libraries, whose needs played no part in trimming the Java runtime. */
    @Test
    void aLibraryAndTheJsonReportWork() {
        Path transform = Libraries.program("live/transform.c", "libcufft.so.12");
        assertThat(heddle("run", transform).run().succeeded().lines()).containsExactly("-2+2i");
        assertThat(heddle("check", "--json", transform).run().succeeded().out()).contains("cufftExecC2C");
    }

    @Test
    void aProgramUsesNoOtherInstallationAndCanBeUpdated() throws Exception {
        try (Running program =
                heddle("run", "--control", Programs.c("live/marks.c")).start()) {
            program.line();
            heddle("bundles", program.pid(), "update", home.resolve("bundles/cpu-backend.jar"))
                    .run()
                    .succeeded();
            assertThat(Files.readString(Path.of("/proc/" + program.pid() + "/maps")))
                    .contains(home + "/jdk/lib/server/libjvm.so", home + "/native/libLLVM.so")
                    .doesNotContain(Checkout.HOME.toString(), System.getProperty("java.home"));
            program.finish().succeeded();
        }
    }

    @Test
    void aJavaProgramCanJoinIt() {
        assertThat(heddle("run", Checkout.HOME.resolve("jdk/bin/java"), Programs.source("host/JavaHost.java"))
                        .with("LC_ALL", "C.UTF-8")
                        .run()
                        .succeeded()
                        .out())
                .contains("devices: 1");
    }

    @Test
    void everyComponentHasItsLicence() throws IOException {
        List<String> rows = Files.readAllLines(home.resolve("licenses/README.md"));
        assertThat(String.join("\n", rows)).contains("| OpenJDK", "| LLVM", "| Apache Felix", "| ANTLR");
        for (String row : rows.subList(4, rows.size())) {
            for (String text : row.split("\\|", -1)[2].strip().split(" ", -1)) {
                assertThat(home.resolve("licenses").resolve(text)).exists();
            }
        }
    }

    @Test
    void packagingRefusesALibraryWithoutALicence() throws IOException {
        Path installation =
                Files.createDirectories(folder.resolve("installation/native")).getParent();
        Files.createSymbolicLink(installation.resolve("jdk"), Checkout.HOME.resolve("jdk"));
        Files.createFile(installation.resolve("native/libstranger.so.1"));
        Command.of("cp", "-r", Checkout.HOME.resolve("bin"), Checkout.HOME.resolve("boot"), installation)
                .run()
                .succeeded();
        assertThat(Command.of(Checkout.ROOT.resolve("launcher/scripts/package"), installation, folder)
                        .run()
                        .exitedWith(1)
                        .err())
                .contains("names no licence for: native/libstranger.so.1");
    }
}
