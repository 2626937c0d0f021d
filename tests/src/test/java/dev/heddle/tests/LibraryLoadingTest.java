package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which copy of a library a program gets, and what the shims export. */
class LibraryLoadingTest {
    private static final String SONAME = "libcufft.so.12";

    /** The headers that declare the newest release of each library. */
    private static final Map<String, List<String>> HEADERS = Map.of(
            "libcublas.so.13", List.of("cublas_v2.h", "cublasXt.h"),
            "libcublasLt.so.13", List.of("cublasLt.h"),
            "libcufft.so.12", List.of("cufftXt.h"),
            "libcusparse.so.12", List.of("cusparse.h"),
            "libcudnn.so.9", List.of("cudnn.h"),
            "libnccl.so.2", List.of("nccl.h"),
            "libnvidia-ml.so.1", List.of("nvml.h"));

    /** What the headers declare, but NVIDIA's own libraries do not export. */
    private static final String ONLY_DECLARED = "cublasLtDisableCpuInstructionsSetMask|cusparseXgebsr2csr"
            + "|cusparse[SDCZ]((bsr|csr)(ic|ilu)02|bsrs[mv]2|csr2gebsr|gebsr2gebs[cr])_bufferSizeExt";

    @TempDir
    private Path folder;

    /** The program's own cuFFT, laid out as packages do. */
    private Path vendor;

    @BeforeEach
    void installTheProgramsOwnCopy() throws IOException {
        vendor =
                Files.createDirectories(folder.toRealPath().resolve("own libs")).resolve(SONAME + ".0.0.61");
        Files.copy(library("loading/vendor.c"), vendor);
        Files.createSymbolicLink(vendor.resolveSibling(SONAME), vendor.getFileName());
        Files.createSymbolicLink(vendor.resolveSibling("libcufft.so"), Path.of(SONAME));
    }

    private static Path library(String source) {
        return Programs.c(source, "-shared", "-fPIC", "-Wl,--default-symver,-soname," + SONAME);
    }

    /** A program that names the folder of its own copy in DT_RPATH, or with new tags in DT_RUNPATH. */
    private Path linked(String newTags) throws IOException {
        String search = "-Wl,--" + newTags + "-new-dtags,-rpath,$ORIGIN/own libs";
        Path program =
                Programs.c("loading/linked.c", library("loading/vendor.c").toString(), search);
        return Files.copy(program, folder.resolve(newTags), StandardCopyOption.COPY_ATTRIBUTES);
    }

    private static List<String> run(String libraries, Object... command) {
        return Command.heddle("run", "--libs", libraries, "--")
                .arguments(command)
                .run()
                .succeeded()
                .lines();
    }

    private static String shim(String soname) throws IOException {
        return Checkout.LIBDIR.resolve(soname).toRealPath().toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"disable", "enable"})
    void aShimBeatsTheProgramsSearchPathUnlessItIsOff(String newTags) throws IOException {
        Path program = linked(newTags);

        for (String on : List.of("all", "fft", "nvml,fft")) {
            assertThat(run(on, program)).containsExactly("version 12000", shim(SONAME));
        }
        for (String off : List.of("none", "nvml")) {
            assertThat(run(off, program)).containsExactly("version 42", vendor.toString());
        }
        assertThat(run("all", "sh", "-c", "LD_LIBRARY_PATH= \"$0\"", program)).contains(shim(SONAME));
    }

    @Test
    void aShimBeatsAnAbsolutePathUnlessItIsOff() throws IOException {
        Path open = Programs.c("loading/open.c");

        for (String name : List.of(SONAME + ".0.0.61", SONAME, "libcufft.so")) {
            assertThat(run("all", open, vendor.resolveSibling(name))).containsExactly(shim(SONAME));
            assertThat(run("none", open, vendor.resolveSibling(name))).containsExactly(vendor.toString());
        }
        Path older = Files.copy(vendor, vendor.resolveSibling("libcufft.so.10"));
        assertThat(run("all", open, older)).containsExactly(older.toString());
        assertThat(run("none", open, "libcudnn.so.8", "libcuda.so")).containsExactly("none", shim("libcuda.so.1"));
    }

    @Test
    void anUnknownLibraryIsRefusedWithTheChoices() {
        Outcome outcome = Command.heddle("run", "--libs", "fft,ftt", "true").run();

        assertThat(outcome.exitedWith(2).err()).contains("no library 'ftt'", " fft ", " nvml");
    }

    @Test
    void aLibraryWithMuchThreadLocalStorageStillLoads() throws IOException {
        Files.copy(library("loading/hungry.c"), vendor, StandardCopyOption.REPLACE_EXISTING);

        assertThat(run("none", linked("enable"))).startsWith("version 1");
    }

    @Test
    void theLauncherAsksForPtxAndKeepsTheUsersSettings() {
        String show = "echo \"$CUPY_COMPILE_WITH_PTX|$PYCUDA_DEFAULT_NVCC_FLAGS|$NVCC_APPEND_FLAGS\"";
        assertThat(run("all", "sh", "-c", show)).containsExactly("1|-lineinfo|-lineinfo");

        Outcome nested = Command.heddle("run", Checkout.ROOT.resolve("heddle"), "run", "sh", "-c", show)
                .with("CUPY_COMPILE_WITH_PTX", 0)
                .with("PYCUDA_DEFAULT_NVCC_FLAGS", "-O2")
                .run();
        assertThat(nested.succeeded().lines()).containsExactly("0|-O2 -lineinfo|-lineinfo");
    }

    @Test
    void eachShimHasItsSonameAndVersionsItsSymbolsAsNvidiasDoes() throws IOException {
        List<Path> shims;
        try (Stream<Path> files = Files.list(Checkout.LIBDIR)) {
            shims = files.filter(file -> !Files.isSymbolicLink(file)).toList();
        }
        assertThat(shims)
                .map(file -> file.getFileName().toString())
                .containsAll(HEADERS.keySet())
                .contains("libcublas.so.12", "libcublasLt.so.12", "libcufft.so.11", "libcudnn.so.8");
        for (Path shim : shims) {
            String soname = shim.getFileName().toString();
            String version = soname.matches("lib(cuda|nccl|nvidia-ml)\\..*") ? "" : "@@" + soname;
            assertThat(Command.of("readelf", "-d", shim).run().out()).contains("soname: [" + soname + "]");
            assertThat(exports(soname)).isNotEmpty().allMatch(symbol -> symbol.matches("\\w+" + version));
        }
    }

    @Test
    void eachShimExportsAllThatNvidiasHeadersDeclare() throws IOException {
        Path prototypes = folder.resolve("prototypes");
        for (Map.Entry<String, List<String>> library : HEADERS.entrySet()) {
            Command compiler = Command.of("cc", "-fsyntax-only", "-w", "-aux-info", prototypes, "-xc", "-")
                    .arguments("-I", Toolkit.HEADERS.headers(), "-I", Toolkit.CUDA_13.headers());
            library.getValue().forEach(header -> compiler.arguments("-include", header));
            compiler.run().succeeded();
            String prefix = library.getValue().getFirst().replaceFirst("(Xt|_v2)?\\.h", "");
            List<String> declared = Pattern.compile("extern [^(\n]*?\\b(" + prefix + "\\w+) \\(")
                    .matcher(Files.readString(prototypes))
                    .results()
                    .map(match -> match.group(1))
                    .filter(name -> !name.matches(ONLY_DECLARED))
                    .toList();

            assertThat(declared).hasSizeGreaterThan(30);
            assertThat(declared)
                    .as(library.getKey())
                    .isSubsetOf(exports(library.getKey()).stream()
                            .map(symbol -> symbol.replaceFirst("@.*", ""))
                            .toList());
        }
    }

    private static List<String> exports(String soname) {
        return Command.of("nm", "-D", "--defined-only", Checkout.LIBDIR.resolve(soname))
                .run()
                .succeeded()
                .lines()
                .stream()
                .filter(line -> line.contains(" T "))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .toList();
    }
}
