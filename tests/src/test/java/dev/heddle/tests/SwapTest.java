package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Moves running programs between the CPU and the simulated AMD GPU. */
class SwapTest {
    /** A program under {@code --control}. */
    private record Swappable(Running program, ControlClient control) implements AutoCloseable {
        static Swappable start(Command command) throws IOException {
            Running program = command.start();
            // Both programs answer this once they have started.
            program.ask("wait");
            return new Swappable(program, ControlClient.connect(program.pid(), System.getenv()));
        }

        void swap(String backend) {
            assertThat(control.ask("swap", backend)).startsWith("now on " + backend);
        }

        void tell(String... commands) throws IOException {
            for (String command : commands) {
                assertThat(program.ask(command)).as(command).isEqualTo("ok");
            }
        }

        void swapAndCheck(String... backends) throws IOException {
            for (String backend : backends) {
                swap(backend);
                tell("check");
            }
        }

        @Override
        public void close() throws IOException {
            control.close();
            program.close();
        }
    }

    @TempDir
    private Path folder;

    private static Command onSimulator(String gpus, String backend, Path program) {
        return Command.of(Checkout.tests("on-simulated-amd"), gpus, "--backend", backend, "--control", "--", program)
                .within(Duration.ofMinutes(10));
    }

    private static Command states(String gpus, String backend) {
        Path program = Programs.cuda("swap/states.cu", "-L" + Checkout.LIBDIR, "-l:libcuda.so.1");
        return onSimulator(gpus, backend, program);
    }

    @Test
    void anUnmodifiedProgramSurvivesAHundredSwaps() throws Exception {
        Path launches = Files.createFile(folder.resolve("launches"));
        Command command = onSimulator("gfx1100", "cpu", Programs.cuda("swap/survivor.cu"));
        try (Swappable run = Swappable.start(command.with("SIMULATED_AMD_COUNTS", launches))) {
            for (int swap = 0; swap < 100; swap++) {
                String backend = swap % 2 == 0 ? "hip" : "cpu";
                run.swap(backend);
                long before = Files.size(launches);
                assertThat(run.program.ask("")).isEqualTo("exact");
                assertThat(Files.size(launches) > before)
                        .as("kernels ran on the GPU after a swap to %s", backend)
                        .isEqualTo(backend.equals("hip"));
            }
            assertThat(run.program.finish().succeeded().err()).isEmpty();
        }
    }

    @Test
    void everyKindOfStateGoesAlongAndTwoGpusShareTheOneCpu() throws Exception {
        try (Swappable run = Swappable.start(states("gfx942,gfx1100", "hip"))) {
            run.tell("peer", "check", "touch");
            run.swapAndCheck("cpu", "hip", "cpu");
            run.tell("stop", "handshake");
            run.swapAndCheck("hip", "cpu");
            run.tell("stop", "print");
            run.swap("hip");
            assertThat(run.program.ask("wait")).isEqualTo("greeting 6");
            assertThat(run.program.finish().succeeded().err()).isEmpty();
        }
    }

    @Test
    void nvidiasDriverStartsWhileTheProgramsAddressesAreFree() throws IOException {
        Path symbols = Checkout.tests("conformance/driver/reference/exported-symbols.txt");
        Path aliases = Files.write(
                folder.resolve("aliases.ld"),
                Files.readAllLines(symbols).stream()
                        .map(name -> name + " = note_addresses;")
                        .toList());
        Command.of("cc", "-Wall", "-Werror", "-shared", "-fPIC", "-o", folder.resolve("libcuda.so.1"))
                .arguments(Programs.source("swap/noting_driver.c"), aliases)
                .run()
                .succeeded();

        Outcome outcome = Command.heddle("run", "--backend", "cpu", "--control", "--")
                .arguments(Programs.c("swap/first_address.c"))
                .with("LD_LIBRARY_PATH", folder)
                .with("NOTED_ADDRESSES", folder.resolve("noted"))
                .run();

        long address = Long.parseLong(outcome.succeeded().out().strip(), 16);
        assertThat(outcome.err()).isEmpty();
        assertThat(Files.readAllLines(folder.resolve("noted")))
                .isNotEmpty()
                .map(line -> line.split("[- ]", 3))
                .noneMatch(range -> Long.parseUnsignedLong(range[0], 16) <= address
                        && address < Long.parseUnsignedLong(range[1], 16));
    }

    @Test
    void noSwapBeginsOnceExitHandlersRun() throws Exception {
        try (Swappable run = Swappable.start(onSimulator("gfx1100", "cpu", Programs.c("swap/ending.c")))) {
            assertThatThrownBy(() -> run.swap("hip")).hasMessage("the program is ending");
            run.program.finish().succeeded();
        }
    }

    @Test
    void aSwapThatCannotWorkSaysWhyAndHarmsNothing() throws Exception {
        try (Swappable run = Swappable.start(states("gfx1100", "cpu"))) {
            run.tell("check");
            assertThatThrownBy(() -> run.swap("abacus")).hasMessageContaining("there is no backend 'abacus'");
            run.tell("spin");
            assertThatThrownBy(() -> run.control.ask("swap", "hip", ControlClient.WITHIN, "0.3"))
                    .hasMessageContaining("did not end within 0.3 s");
            run.tell("stop", "check", "cooperate in twos");
            run.swapAndCheck("hip", "cpu");
            run.tell("cooperate on all");
            assertThatThrownBy(() -> run.swap("hip")).hasMessageContaining("running at once");
            run.tell("cooperate on all", "check", "fault");
            assertThatThrownBy(() -> run.swap("hip")).hasMessageContaining("contexts has failed");
            run.tell("still faulted", "reset");
            run.swap("hip");
            assertThat(run.program.finish().succeeded().err()).isEmpty();
        }
    }

    @Test
    void aFailureOfEachCallToEitherBackendLeavesTheProgramRunning() throws Exception {
        Path plan = Files.writeString(folder.resolve("plan"), "0");
        Command command = states("gfx1100", "faulty-cpu")
                .with("HEDDLE_BUNDLES", faultyBackends())
                .with("FAULT_PLAN", plan);
        try (Swappable run = Swappable.start(command)) {
            run.tell("check");
            for (List<String> way : List.of(List.of("faulty-cpu", "faulty-hip"), List.of("faulty-hip", "faulty-cpu"))) {
                assertThat(failEachCall(run, plan, way.getFirst(), way.getLast()))
                        .contains("DeviceBackend.devices", "Device.load", "LoadedKernel.prepare", "Device.newQueue")
                        .contains("VirtualMemory.createUnaliased", "Queue.copy", "Event.since", "VirtualMemory.unmap")
                        .contains("VirtualMemory.release", "VirtualMemory.map", "Device.registerInPlace");
            }
            run.program.finish().succeeded();
        }
    }

    /** Has the first call of a swap fail, then the second, until one swap is whole. Returns the calls that stopped one. */
    private static Set<String> failEachCall(Swappable run, Path plan, String from, String to) throws IOException {
        Set<String> fatal = new HashSet<>();
        for (int number = 1; ; number++) {
            Files.writeString(plan, Integer.toString(number));
            Throwable refusal = catchThrowable(() -> run.swap(to));
            String call = Files.readString(plan);
            run.tell("check");
            if (refusal != null) {
                assertThat(refusal).hasMessageContaining("injected into " + call);
                fatal.add(call);
            } else if (call.equals(Integer.toString(number))) {
                return fatal;
            } else {
                // Only tidying up failed.
                assertThat(run.program.err()).contains("injected into " + call);
                Files.writeString(plan, "0");
                run.swap(from);
            }
        }
    }

    private Path faultyBackends() throws IOException {
        Path classes = folder.resolve("classes");
        Path manifest = Files.writeString(folder.resolve("manifest"), """
                Bundle-ManifestVersion: 2
                Bundle-SymbolicName: faulty
                Bundle-Activator: faulty.FaultyBackends
                Import-Package: dev.heddle.api,dev.heddle.api.backend,org.osgi.framework
                DynamicImport-Package: dev.heddle.api.*
                Heddle-Provides: DeviceBackend:faulty-cpu,DeviceBackend:faulty-hip
                """);
        Path jar = folder.resolve("faulty.jar");
        Path tools = Checkout.HOME.resolve("jdk/bin");
        Command.of(tools.resolve("javac"), "-cp", Checkout.HOME.resolve("boot") + "/*", "-d", classes)
                .arguments(Programs.source("swap/FaultyBackends.java"))
                .run()
                .succeeded();
        Command.of(tools.resolve("jar"), "cfm", jar, manifest, "-C", classes, ".")
                .run()
                .succeeded();
        return jar;
    }
}
