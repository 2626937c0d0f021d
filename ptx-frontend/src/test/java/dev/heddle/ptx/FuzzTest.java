package dev.heddle.ptx;

import static dev.heddle.ptx.MadeUpImages.CUBIN;
import static dev.heddle.ptx.MadeUpImages.LZ4;
import static dev.heddle.ptx.MadeUpImages.ZSTD;
import static dev.heddle.ptx.MadeUpImages.archive;
import static dev.heddle.ptx.MadeUpImages.cubin;
import static dev.heddle.ptx.MadeUpImages.entry;
import static dev.heddle.ptx.MadeUpImages.fatbin;
import static dev.heddle.ptx.MadeUpImages.hostObject;
import static dev.heddle.ptx.MadeUpImages.ptx;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs Jazzer on each reader: for a fixed number of inputs from a fixed seed, or for as many seconds as the property
 * {@code heddle.fuzz.seconds} says. Each reader's log, corpus and findings stay under {@code target/fuzz}.
 */
class FuzzTest {
    private static final int SECONDS = Integer.getInteger("heddle.fuzz.seconds", 0);
    private static final Path HOME = Path.of(System.getProperty("heddle.home"));
    private static final int LONGEST_SEED = 6000;

    private static final String ITEMS = Fixture.kernel("k", "ld.param.u64 d0, [out]; st.global.u32 [d0], 1;");
    private static final byte[] CUBIN_WITH_PTX = cubin(".nv_debug_ptx_txt", Fixture.HEADER + ITEMS);

    @Test
    void fatbins() throws Exception {
        List<byte[]> seeds = List.of(
                fatbin(ptx(80, 0, ITEMS)),
                fatbin(ptx(75, LZ4, ITEMS), ptx(90, ZSTD, ITEMS)),
                fatbin(ptx(80, ZSTD, ITEMS)),
                fatbin(entry(CUBIN, 80, LZ4, CUBIN_WITH_PTX)),
                fatbin(entry(CUBIN, 80, 0, CUBIN_WITH_PTX)));
        fuzz("fatbin", seeds, 5000);
    }

    @Test
    void elfFiles() throws Exception {
        byte[] container = fatbin(ptx(80, 0, ITEMS));
        byte[] relocatable = hostObject("__nv_relfatbin", container);
        fuzz(
                "elf",
                List.of(CUBIN_WITH_PTX, hostObject(".nv_fatbin", container), relocatable, archive(relocatable)),
                5000);
    }

    @Test
    void ptxText() throws Exception {
        fuzz("ptx", conformanceCases(SECONDS > 0 ? 3 : 60), 2000);
    }

    private static List<byte[]> conformanceCases(int oneIn) throws Exception {
        Path folder = Files.createDirectories(Path.of("target/fuzz/cases"));
        String archive =
                HOME.resolve("../../tests/conformance/ptx/cases.tar.xz").toString();
        Process tar = new ProcessBuilder("tar", "-xJf", archive, "-C", folder.toString(), "--wildcards", "*.ptx")
                .inheritIO()
                .start();
        assertThat(tar.waitFor()).isZero();
        List<byte[]> cases = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder)) {
            List<Path> files = all.filter(
                            file -> Files.isRegularFile(file) && file.toFile().length() <= LONGEST_SEED)
                    .sorted()
                    .toList();
            for (int i = 0; i < files.size(); i += oneIn) {
                cases.add(Files.readAllBytes(files.get(i)));
            }
        }
        return cases;
    }

    private static void fuzz(String reader, List<byte[]> seeds, int quickRuns) throws Exception {
        Path folder = Files.createDirectories(Path.of("target/fuzz", reader).toAbsolutePath());
        Path seedFolder = Files.createTempDirectory(folder, "seeds");
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(seedFolder.resolve(Integer.toString(i)), seeds.get(i));
        }
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx2g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (SECONDS > 0 ? 4 : 1),
                "--enable-native-access=ALL-UNNAMED",
                "-Dheddle.home=" + HOME,
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzedReader.class.getName(),
                "--instrumentation_includes=dev.heddle.**",
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.*",
                "-timeout=60",
                "-rss_limit_mb=3000"));
        if (SECONDS > 0) {
            command.add("-max_total_time=" + SECONDS);
            command.add(Files.createDirectories(folder.resolve("corpus")).toString());
        } else {
            command.addAll(List.of("-seed=1", "-runs=" + quickRuns));
        }
        command.add(seedFolder.toString());
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        int status = jazzer.waitFor();

        String output = Files.readString(log, StandardCharsets.ISO_8859_1);
        assertThat(status)
                .as(() -> output.substring(Math.max(0, output.length() - 4000)))
                .isZero();
        assertThat(output).containsPattern("DONE +cov: \\d{3}");
    }
}
