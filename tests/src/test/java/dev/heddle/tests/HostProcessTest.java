package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM inside a program leaves that program's process as it was. */
class HostProcessTest {
    private static final int KILLED_BY = 128;
    private static final int SIGSEGV = 11;
    private static final int SIGPIPE = 13;

    @TempDir
    Path folder;

    private Command scenario(String source, String name) {
        return Command.onHeddle(Programs.cuda("host/" + source), name).in(folder);
    }

    private static void assertDoneInSilence(Command scenario, String name) {
        Outcome outcome = scenario.run().succeeded();
        assertThat(outcome.lines()).containsExactly(name + " done");
        assertThat(outcome.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set-before",
                "set-after",
                "set-unseen",
                "own-signal-stack",
                "wait-for-signals",
                "block-all",
                "reset-in-vfork"
            })
    void signalsStayTheProgramsOwn(String name) {
        assertDoneInSilence(scenario("signals.cu", name), name);
    }

    @Test
    void aCrashIsAPlainSegmentationFault() {
        Outcome outcome = scenario("signals.cu", "unhandled-crash").run().exitedWith(KILLED_BY + SIGSEGV);
        assertThat(outcome.out() + outcome.err()).isEmpty();
        assertThat(folder).isDirectoryNotContaining("glob:**hs_err*");
    }

    @Test
    void aBrokenPipeEndsTheProgram() {
        scenario("signals.cu", "broken-pipe").run().exitedWith(KILLED_BY + SIGPIPE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"main-stack", "small-stacks", "short-lived-threads", "fiber", "rounding-mode", "fork-first"})
    void callsWorkFromAnywhere(String name) {
        assertDoneInSilence(scenario("process.cu", name), name);
    }

    @Test
    void localeAndLimitsStayAndOtherJavaSettingsAreIgnored() {
        Command command = scenario("process.cu", "settings")
                .with("LC_ALL", "C.UTF-8")
                .with("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .with("_JAVA_OPTIONS", "-Xmx1k");
        assertDoneInSilence(command, "settings");
    }

    @Test
    void exitKeepsItsStatusAndOutputAndLeavesNoFiles() {
        Outcome outcome = scenario("process.cu", "exit-status")
                .with("TMPDIR", folder)
                .run()
                .exitedWith(42);
        assertThat(outcome.out()).isEqualTo("buffered");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aForkedChildGetsAnError() {
        assertThat(scenario("process.cu", "forked-child").run().succeeded().lines())
                .containsExactly("forked-child done");
    }

    @Test
    void callsWorkWhileTheProcessEnds() {
        Outcome outcome = Command.onHeddle(Programs.c("host/late_calls.cpp"))
                .with("HEDDLE_JAVA_OPTIONS", "-Xmn1m")
                .in(folder)
                .run();
        assertThat(outcome.succeeded().lines())
                .containsExactlyInAnyOrder(
                        "thread: 0",
                        "thread destructor: 0",
                        "late atexit: 0",
                        "early atexit: 0",
                        "static destructor: 0",
                        "ELF destructor: 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xnonsense", "-Xmx1k"})
    void aJvmThatCannotStartIsAnErrorOfCuInit(String option) {
        Outcome outcome = Command.onHeddle(Programs.c("host/init.c"))
                .with("HEDDLE_JAVA_OPTIONS", option)
                .run();
        assertThat(outcome.succeeded().lines()).containsExactly("cuInit: 304");
        assertThat(outcome.err()).contains("heddle: the JVM could not start");
    }

    @Test
    void callsWorkFromTheConstructorOfALibraryBeingLoaded() {
        Path plugin = Programs.cuda("host/plugin.cu", "-shared", "-Xcompiler=-fPIC");
        Command command =
                Command.onHeddle(Programs.c("host/load_plugin.c"), plugin).with("HEDDLE_CACHE_DIR", folder);
        assertDoneInSilence(command, "constructor");
    }

    @Test
    void aProgramWithItsOwnAllocatorCanCompileKernels() {
        Path program = Programs.cuda("host/own_allocator.cu", "-Xlinker=--export-dynamic");
        assertDoneInSilence(Command.onHeddle(program).with("HEDDLE_CACHE_DIR", folder), "allocator");
    }

    @Test
    void anOlderJvmIsToldWhyItCannotBeServed() {
        Command.of(Checkout.HOME.resolve("jdk/bin/javac"), "--release", 17, "-d", folder)
                .arguments(Programs.source("host/LoadsLibrary.java"))
                .run()
                .succeeded();
        Outcome outcome = Command.onHeddle(Checkout.ROOT.resolve("target/old-jdk/bin/java"), "-cp", folder)
                .arguments("LoadsLibrary", Programs.c("host/init_on_load.c", "-shared", "-fPIC"))
                .run();
        assertThat(outcome.succeeded().lines()).containsExactly("cuInit: 304");
        assertThat(outcome.err()).containsPattern("which is Java (17|21); start the program with Java 25");
    }

    @Test
    void aJavaProgramSharesItsJvm() {
        Outcome outcome = Command.onHeddle(Checkout.HOME.resolve("jdk/bin/java"))
                .arguments("--enable-native-access=ALL-UNNAMED", Programs.source("host/JavaHost.java"))
                .run();
        assertThat(outcome.succeeded().lines()).containsExactly("cuInit: 0", "cuDeviceGetCount: 0", "devices: 1");
    }
}
