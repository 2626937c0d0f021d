package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real applications do and other tests' programs do not. {@code tests/clients/run} runs the applications. */
class ClientHabitsTest {
    @Test
    void hostObjectsAndLibrariesAreLinkedAndTheDeviceRuntimeSynchronisesAGrid(@TempDir Path folder) {
        Path program = Programs.c("clients/grid_group.c");
        Path deviceRuntime = Toolkit.CUDA_12.libraries().resolve("libcudadevrt.a");
        Path object = Programs.cuda("runtime/linked_callee.cu", "-dc");
        Path library = folder.resolve("libscale.a");
        Command.of("ar", "rcs", library, object).run().succeeded();

        Command.onHeddle(program, deviceRuntime, "object", object).run().succeeded();
        Command.onHeddle(program, deviceRuntime, "library", library).run().succeeded();
    }

    @Test
    void aTileIsNotRefilledBeforeAllWarpsHaveReadIt() {
        Command.onHeddle(Programs.cuda("clients/missing_barrier.cu")).run().succeeded();
    }

    @Test
    void aKernelMayHaveAnyName() {
        Command.onHeddle(Programs.c("clients/kernel_names.c")).run().succeeded();
    }

    @ParameterizedTest
    @ValueSource(ints = {12, 13})
    void nvrtcGivesPtxInPlaceOfACubin(int major, @TempDir Path folder) throws IOException {
        Path client = Programs.c("clients/nvrtc_client.c");
        String soname = "libnvrtc.so." + major;
        Path vendors = folder.resolve(soname + ".42.1");
        assertThat(Command.heddle("run", client, vendors).run().succeeded().lines())
                .containsExactly("no NVRTC");

        Files.copy(
                Programs.c("clients/nvrtc_stand_in.c", "-shared", "-fPIC", "-DMAJOR=" + major, "-Wl,-soname," + soname),
                vendors);
        assertThat(Command.heddle("run", client, vendors).run().succeeded().lines())
                .containsExactly(major + ".42", "sm_86: 8 bytes, 'the PTX'", "compute_86: 0 bytes, ''");
        assertThat(Command.heddle("run", "--libs=none", client, vendors).run().out())
                .contains("machine code");
    }

    @Test
    void nvJitLinkKeepsThePtxAndTakesWhatNvrtcGaveAsACubin(@TempDir Path folder) throws IOException {
        String soname = "libnvJitLink.so.13";
        Path vendors = Files.copy(
                Programs.c(
                        "clients/nvjitlink_stand_in.c", "-shared", "-fPIC", "-Wl,--default-symver,-soname," + soname),
                folder.resolve(soname));
        Path client = folder.resolve("client");
        Command.of("cc", "-o", client, Programs.source("clients/nvjitlink_client.c"), vendors, "-Wl,-rpath," + folder)
                .run()
                .succeeded();

        assertThat(Command.heddle("run", client).run().succeeded().lines())
                .containsExactly(
                        "option -arch=sm_86",
                        "option -lineinfo",
                        "machine code: type 1, 4 bytes",
                        "from NVRTC: type 2, 7 bytes",
                        "complete");
    }

    @Test
    void theKernelsThatRunsUseAreSavedOnceAndCompile(@TempDir Path folder) throws IOException {
        Path dump = folder.resolve("saved kernels");
        Command.heddle("demo", "--backend=cpu", "--dump", dump).run().succeeded();
        Command.heddle("demo", "--backend=cpu", "--dump", dump).run().succeeded();

        try (Stream<Path> listing = Files.list(dump)) {
            List<Path> files = listing.sorted().toList();
            assertThat(files).hasSize(2);
            assertThat(files.getFirst()).hasExtension("kernels").hasContent("saxpy");
            assertThat(files.getLast()).hasExtension("ptx");
            assertThat(Command.heddle("compile", "--target=cpu", "--emit=ir", "-o", "-", files.getLast())
                            .run()
                            .succeeded()
                            .out())
                    .contains("saxpy");
        }
    }

    @Test
    void aCubinThatAProgramBuildsWithNvccCarriesItsPtx(@TempDir Path folder) {
        Path cubin = folder.resolve("kernel.cubin");
        Path source = Programs.source("clients/missing_barrier.cu");
        Command.heddle("run", Toolkit.CUDA_13.program("nvcc"), "-cubin", "-o", cubin, source)
                .run()
                .succeeded();
        Command.heddle("compile", "--target=cpu", "--emit=ir", "-o", "-", cubin)
                .run()
                .succeeded();
    }

    @Test
    void onlyOldPtxMayLeaveOutTheRoundingOfMad() {
        assertThat(load("1.4", "sm_10")).startsWith("CUDA_SUCCESS");
        assertThat(load("3.1", "sm_20")).startsWith("CUDA_SUCCESS");
        assertThat(load("3.2", "sm_20")).startsWith("CUDA_ERROR_INVALID_PTX");
    }

    private static String load(String version, String target) {
        String ptx = """
                .version %s
                .target %s
                .entry square()
                {
                    .reg .f32 x;
                    mad.f32 x, x, x, x;
                }
                """.formatted(version, target);
        return Command.onHeddle(Programs.c("runtime/load_ptx.c"))
                .reading(ptx)
                .run()
                .succeeded()
                .out();
    }
}
