package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code heddle precompile} and {@code heddle cache}. */
class PrecompileTest {
    private static final String HEADER = ".version 8.0\n.target sm_90a\n.address_size 64\n";

    @TempDir
    Path folder;

    private Command withOwnCache(Command command) {
        return command.with("HEDDLE_CACHE_DIR", folder.resolve("a cache"));
    }

    private Command heddle(Object... arguments) {
        return withOwnCache(Command.heddle(arguments)).with("HEDDLE_BACKEND", "cpu");
    }

    private List<Path> entries() throws IOException {
        Path kernels = Files.createDirectories(folder.resolve("a cache"));
        try (Stream<Path> files = Files.walk(kernels)) {
            return files.filter(file -> file.getFileName().toString().matches("\\p{XDigit}{16}"))
                    .toList();
        }
    }

    private Path manyKernels(int count) throws IOException {
        String kernels = IntStream.range(0, count)
                .mapToObj(".entry k%d() { ret; }\n"::formatted)
                .collect(Collectors.joining());
        return Files.writeString(folder.resolve("many.ptx"), HEADER + kernels);
    }

    @Test
    void programsInAFolderThenRunWithoutCompiling() throws IOException {
        Path programs = Files.createDirectories(folder.resolve("my programs/bin"));
        Path plain = Files.copy(Programs.cuda("gpu/lone_warp_product.cu", "-arch=sm_80"), programs.resolve("plain"));
        String callee = Programs.source("runtime/linked_callee.cu").toString();
        Path linked =
                Files.copy(Programs.cuda("runtime/linked_caller.cu", "-rdc=true", callee), programs.resolve("linked"));
        Files.createSymbolicLink(programs.resolve("again"), plain);
        Files.createSymbolicLink(programs.resolve("loop"), programs);
        Files.copy(Path.of("/bin/sh"), programs.resolve("no CUDA"));
        Files.writeString(programs.resolve("README"), "Not PTX.");

        Outcome outcome = heddle("precompile", programs.getParent()).run().succeeded();

        assertThat(outcome.out()).contains(": 2 compiled, 0 cached already, 0 unsupported, 0 failed");
        assertThat(outcome.err()).contains("100%  2 of 2 kernels").doesNotContain("heddle:");
        List<Path> before = entries();
        for (Path program : List.of(plain, linked)) {
            assertThat(heddle("run", "--stats", program).run().succeeded().err())
                    .contains(" cached ")
                    .doesNotContain(" compiled ");
        }
        assertThat(entries()).hasSameElementsAs(before);
    }

    /** The program launches blocks of whole warps and others. */
    @Test
    void aProgramThenRunsOnAmdWithoutCompiling() {
        Path program = Programs.cuda("gpu/unrolled.cu", "-arch=sm_80");

        Outcome outcome = withOwnCache(Command.onSimulatedAmd("gfx1100"))
                .arguments(Checkout.tests("../heddle"), "precompile", program)
                .run();

        assertThat(outcome.succeeded().out()).contains("gfx1100: 3 compiled");
        Outcome run = withOwnCache(Command.onSimulatedAmd("gfx1100"))
                .arguments(program)
                .with("HEDDLE_STATS", 1)
                .run();
        assertThat(run.succeeded().lines()).containsExactly("division ok", "subnormals ok", "barriers ok");
        assertThat(run.err()).contains(" cached ").doesNotContain(" compiled ");
    }

    @Test
    void goesOnWhereItWasInterrupted() throws Exception {
        Path ptx = manyKernels(200);
        try (Running first = heddle("precompile", ptx).start()) {
            while (!first.err().contains("20 of 200")) {
                assertThat(ProcessHandle.of(first.pid())).as(first.err()).isPresent();
                Thread.sleep(10);
            }
            ProcessHandle.of(first.pid()).orElseThrow().destroy();
            assertThat(first.finish().exitedWith(130).err()).contains("run the same command again");
        }

        assertThat(heddle("precompile", ptx).run().succeeded().out())
                .containsPattern(": [1-9]\\d* compiled, ([2-9]\\d|1\\d\\d) cached already");
    }

    @Test
    void compilesWhatItCanAndNamesTheRest() throws IOException {
        Files.writeString(
                folder.resolve("new.ptx"), HEADER + ".entry a() { wgmma.fence.sync.aligned; } .entry b() { ret; }");
        Files.writeString(folder.resolve("bad.ptx"), HEADER + ".entry c() { add.u32; }");

        Outcome outcome = heddle("precompile", folder).run().exitedWith(1);

        assertThat(outcome.out()).contains("1 compiled, 0 cached already, 1 unsupported, 1 failed");
        assertThat(outcome.err()).contains("new.ptx: kernel a, line 4: wgmma", "bad.ptx: kernel c, line 4");
        assertThat(heddle("precompile", folder.resolve("absent"))
                        .run()
                        .exitedWith(1)
                        .err())
                .contains("absent: no such file");
    }

    @Test
    void theCacheIsShownLimitedAndCleared() throws IOException {
        Path ptx = manyKernels(10);
        heddle("precompile", ptx).run().succeeded();
        Path foreign = Files.writeString(entries().getFirst().resolveSibling("notes.txt"), "mine");
        assertThat(heddle("cache").run().succeeded().out())
                .contains("a cache/kernels", "entries  " + entries().size(), "limit    4.0 GiB");

        assertThat(heddle("cache", "limit", "20k").run().succeeded().out()).contains("limit    20.0 KiB");
        assertThat(entries()).hasSizeBetween(1, 5);
        assertThat(heddle("precompile", ptx).run().exitedWith(1).err()).contains("heddle cache limit");
        assertThat(entries()).hasSizeBetween(1, 5);
        assertThat(heddle("cache", "limit", "lots").run().exitedWith(1).err()).contains("'lots' is not a size");

        assertThat(heddle("cache", "clear").run().succeeded().out()).contains("entries  0", "limit    20.0 KiB");
        assertThat(entries()).isEmpty();
        assertThat(foreign).hasContent("mine");
    }
}
