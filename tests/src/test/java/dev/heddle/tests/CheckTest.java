package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code heddle check}. */
class CheckTest {
    private record Report(String verdict, String target, List<Checked> files) {
        Checked file(String name) {
            return files.stream()
                    .filter(file -> file.path().endsWith("/" + name))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(name + " is not in " + this));
        }
    }

    private record Checked(
            String path,
            String verdict,
            List<Library> libraries,
            List<String> mayOpen,
            Kernels kernels,
            List<Problem> problems) {}

    private record Library(String name, String provider, List<String> functions) {}

    private record Kernels(int withPtx, int machineCodeOnly, int unsupported) {}

    private record Problem(String what, List<String> names, String remedy) {}

    @TempDir
    private Path folder;

    private static Path sound() {
        return Programs.cuda("runtime/polynomial.cu");
    }

    private static Path needy() {
        return Programs.cuda(
                "check/needy.cu",
                "-arch=compute_90",
                "--cudart=shared",
                "-isystem=" + Toolkit.HEADERS.headers(),
                "-L" + Checkout.LIBDIR,
                "-l:libcufft.so.12",
                "-l:libcuda.so.1");
    }

    private static Report report(int status, Object... arguments) {
        Outcome outcome = Command.heddle("check", "--json").arguments(arguments).run();
        return new Gson().fromJson(outcome.exitedWith(status).out(), Report.class);
    }

    @Test
    void aProgramWithPtxIsReady() {
        Outcome outcome = Command.heddle("check", "--target", "gfx1100", sound(), "/bin/sh")
                .run();

        assertThat(outcome.succeeded().out())
                .contains("may open libcuda.so.1", "1 with PTX (0 unsupported), 0 with machine code only")
                .contains("Verdict for gfx1100: ready")
                .doesNotContain("/bin/sh");
    }

    @Test
    void namesTheFunctionsAndInstructionsThatAreLacking() {
        Checked file = report(1, needy()).file("needy");

        assertThat(file.verdict()).isEqualTo("partly");
        assertThat(file.libraries())
                .contains(
                        new Library("libcufft.so.12", "heddle", List.of("cufftPlan1d")),
                        new Library("libcuda.so.1", "heddle", List.of("cuIpcCloseMemHandle", "cuMemAlloc_v2")));
        assertThat(file.kernels()).isEqualTo(new Kernels(2, 0, 1));
        assertThat(file.problems())
                .flatMap(Problem::names)
                .containsExactlyInAnyOrder("cuIpcCloseMemHandle", "cudaIpcGetMemHandle", "newer");
        assertThat(file.problems().getLast().what()).startsWith("barrier.cluster.arrive");
        assertThat(file.problems().getLast().remedy()).contains("-arch=sm_80");
    }

    @Test
    void searchesAFolderOfAwkwardFiles() throws IOException {
        byte[] program = Files.readAllBytes(sound());
        Path inner = Files.createDirectories(folder.resolve("in \"here\" é"));
        Files.write(inner.resolve("two\nlines"), program);
        Files.write(inner.resolve("cut"), Arrays.copyOf(program, program.length / 2));
        Files.copy(
                Programs.cuda("runtime/polynomial.cu", "-gencode=arch=compute_80,code=sm_80"), inner.resolve("no-ptx"));
        Files.writeString(
                inner.resolve("windows.ptx"),
                "// é\r\n.version 7.0\r\n.target sm_52\r\n.address_size 64\r\n.entry k() { ret; }\r\n");
        Files.createFile(inner.resolve("empty"));
        Files.createSymbolicLink(inner.resolve("loop"), folder);
        Files.createSymbolicLink(inner.resolve("dangling"), Path.of("nowhere"));

        Report report = report(1, folder);

        assertThat(report.verdict()).isEqualTo("fails");
        assertThat(report.files()).hasSize(4);
        assertThat(report.file("two\nlines").verdict()).isEqualTo("ready");
        assertThat(report.file("windows.ptx").verdict()).isEqualTo("ready");
        assertThat(report.file("cut").verdict()).isEqualTo("unreadable");
        assertThat(report.file("no-ptx").kernels()).isEqualTo(new Kernels(0, 1, 0));
        assertThat(report.file("no-ptx").problems().getFirst().remedy()).contains("code=compute_80");
    }

    @Test
    void followsAProgramToItsLibrariesAndKnowsOtherReleases() throws IOException {
        Path newer = library("libcufft.so.12", "int cufftOfTomorrow(void) { return 0; }");
        Path older = library("libcufft.so.10", "int cufftPlan1d(void) { return 0; }");
        Path plugin = library(
                "libplugin.so",
                "int cufftOfTomorrow(void), cufftPlan1d(void); int main(void) { return cufftOfTomorrow() + cufftPlan1d(); }",
                newer,
                older);
        Path program = library("app", "int main(void); int start(void) { return main(); }", plugin);

        Report report = report(1, program);

        assertThat(report.files()).hasSize(1);
        assertThat(report.file("libplugin.so").verdict()).isEqualTo("fails");
        assertThat(report.file("libplugin.so").problems())
                .satisfiesExactly(
                        problem -> assertThat(problem.names()).containsExactly("cufftOfTomorrow"),
                        problem -> assertThat(problem.remedy()).endsWith("libcufft.so.11 or libcufft.so.12"));
    }

    private Path library(String soname, String source, Object... needed) {
        Path file = folder.resolve(soname);
        Command.of("cc", "-shared", "-fPIC", "-w", "-xc", "-", "-xnone", "-o", file)
                .arguments("-Wl,--default-symver,-rpath,$ORIGIN,-soname," + soname)
                .arguments(needed)
                .reading(source)
                .run()
                .succeeded();
        return file;
    }

    @Test
    void refusesATargetThatItCannotCompileFor() {
        Outcome outcome = Command.heddle("check", "--target", "gfx803", sound()).run();

        assertThat(outcome.exitedWith(1).err()).contains("cannot compile for gfx803");
    }
}
