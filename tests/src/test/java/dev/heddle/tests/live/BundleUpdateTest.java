package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.launcher.control.ControlClient;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Running;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes the bundles of a program whose threads launch kernels and check their results all the while. */
class BundleUpdateTest {
    /** In the order in which the program prints their marks. */
    private static final List<String> MARKING = List.of("ptx-frontend", "cpu-codegen", "cpu-backend");

    private static final String NOTHING_LINGERS = "replaced bundles still in memory: 0";

    @TempDir
    Path folder;

    private static Running start(Object... options) throws IOException {
        Running program = Command.heddle("run", "--backend", "cpu")
                .arguments(options)
                .arguments(Programs.c("live/marks.c"))
                .start();
        program.line();
        return program;
    }

    private static ControlClient connect(Running program) {
        return ControlClient.connect(program.pid(), Map.of());
    }

    private String file(byte[] jar) throws IOException {
        return Files.write(folder.resolve("a variant within 100%.jar"), jar).toString();
    }

    private static void finish(Running program) throws Exception {
        assertThat(program.finish().succeeded().out()).endsWith(" launches\n");
    }

    /** The marks recur, so that most kernels come from the cache. With {@code -Dheddle.marks=100} none does. */
    @Test
    void aHundredUpdatesEachShowAndLeaveNothingBehind() throws Exception {
        int distinct = Integer.getInteger("heddle.marks", 2);
        int[] marks = new int[MARKING.size()];
        try (Running program = start("--control");
                ControlClient control = connect(program)) {
            Footprint warm = null;
            for (int update = 0; update < 100; update++) {
                int which = update % marks.length;
                marks[which] = marks[which] % distinct + 1;
                control.ask("update", file(Variants.marking(MARKING.get(which), marks[which])));
                assertThat(program.ask("")).isEqualTo(marks[0] + " " + marks[1] + " " + marks[2]);
                if (update == 24) {
                    assertThat(control.ask("list")).endsWith(NOTHING_LINGERS);
                    warm = Footprint.of(program.pid());
                }
            }
            assertThat(control.ask("list")).endsWith(NOTHING_LINGERS);
            Footprint.of(program.pid()).assertNoLeakSince(warm, 60);
            finish(program);
        }
    }

    @Test
    void aBundleThatCannotBeUsedLeavesTheOldOneInPlace() throws Exception {
        byte[] good = Variants.marking("cpu-backend", 5);
        byte[] damaged = good.clone();
        damaged[damaged.length / 2] ^= 1;
        Map<String, byte[]> reasons = Map.of(
                "this variant is broken", Variants.marking("cpu-codegen", Variants.THROWS),
                "has not started in time", Variants.marking("cpu-codegen", Variants.HANGS),
                "this variant has no device", Variants.marking("cpu-backend", Variants.HAS_NO_DEVICE),
                "cannot read the bundle", Arrays.copyOf(good, good.length / 2),
                "is damaged", damaged,
                "holds the program's handles", Files.readAllBytes(Variants.original("driver")),
                "is on the class path", Files.readAllBytes(Checkout.HOME.resolve("boot/core-api.jar")),
                "org.example.absent", withHeader("cpu-backend", "Import-Package", "org.example.absent"),
                "lists Frontend:other", withHeader("ptx-frontend", "Heddle-Provides", "Frontend, Frontend:other"),
                "which llvm lacks", withoutClass("llvm", "dev/heddle/llvm/Llvm.class"));
        try (Running program = start("--control");
                ControlClient control = connect(program)) {
            control.ask("update", file(good));
            for (Map.Entry<String, byte[]> reason : reasons.entrySet()) {
                String jar = file(reason.getValue());
                assertThatThrownBy(() -> control.ask("update", jar, "within", "3"))
                        .hasMessageContaining(reason.getKey());
                assertThat(program.ask("")).isEqualTo("0 0 5");
            }
            control.ask("update", file(Variants.marking("cpu-codegen", 1)));
            assertThat(program.ask("")).isEqualTo("0 1 5");
            assertThat(control.ask("list")).endsWith(NOTHING_LINGERS);

            control.ask("update", file(Variants.marking("cpu-backend", Variants.LEAKS)));
            control.ask("update", file(good));
            assertThat(control.ask("list")).endsWith("still in memory: 1");
            finish(program);
        }
    }

    private static byte[] withHeader(String bundle, String name, String value) throws IOException {
        return Variants.edited(bundle, (headers, _) -> headers.putValue(name, value));
    }

    private static byte[] withoutClass(String bundle, String entry) throws IOException {
        return Variants.edited(bundle, (_, entries) -> entries.remove(entry));
    }

    /** Were a dependant left as it was, it would keep the old bundle in memory. */
    @Test
    void dependantsFollowTheBundlesThatTheyImportFromOrKeepAServiceOf() throws Exception {
        try (Running program = start("--control");
                ControlClient control = connect(program)) {
            control.ask("update", file(Variants.marking("cpu-codegen", 1)));
            for (String bundle : List.of("kernel-ir", "llvm", "kernel-cache")) {
                control.ask("update", file(withHeader(bundle, "Bundle-Version", "7.0.0")));
                assertThat(program.ask("")).isEqualTo("0 1 0");
                assertThat(control.ask("list"))
                        .containsPattern(bundle + " +active +7.0.0")
                        .endsWith(NOTHING_LINGERS);
            }
            finish(program);
        }
    }

    @Test
    void aLibrarysProviderCanBeReplacedButNotItsRules() throws Exception {
        Path transform = Libraries.program("live/transform.c", "libcufft.so.12");
        String provider = file(Variants.marking("fft-cpu", 1));
        try (Running program = Command.heddle("run", "--backend", "cpu", "--control", "--bundle", provider, transform)
                        .start();
                ControlClient control = connect(program)) {
            assertThat(program.line()).isEqualTo("-4+4i");
            control.ask("update", Variants.original("fft-cpu").toString());
            assertThat(program.ask("")).isEqualTo("-2+2i");
            assertThatThrownBy(
                            () -> control.ask("update", Variants.original("fft").toString()))
                    .hasMessageContaining("holds the program's handles");
            assertThat(control.ask("list")).endsWith(NOTHING_LINGERS);
            program.finish().succeeded();
        }
    }

    @Test
    void stoppingAnAddedBundleGivesItsServicesBack() throws Exception {
        Path added = Path.of(file(Variants.marking("cpu-codegen", 3)));
        try (FileSystem jar = FileSystems.newFileSystem(added)) {
            Path manifest = jar.getPath("META-INF/MANIFEST.MF");
            Files.writeString(manifest, Files.readString(manifest).replace("dev.heddle.cpu-codegen", "mine"));
        }
        try (Running program = start("--control", "--bundle", added);
                ControlClient control = connect(program)) {
            assertThat(program.ask("")).isEqualTo("0 3 0");
            control.ask("stop", "mine");
            assertThat(program.ask("")).isEqualTo("0 0 0");
            assertThat(control.ask("list")).containsPattern("mine +stopped").endsWith(NOTHING_LINGERS);
            control.ask("start", "mine");
            assertThat(program.ask("")).isEqualTo("0 3 0");

            assertThat(control.ask("stop", "ptx-frontend")).contains("started again");
            assertThatThrownBy(() -> control.ask("stop", "cpu-backend")).hasMessageContaining("swap it");
            assertThatThrownBy(() -> control.ask("stop", "driver")).hasMessageContaining("handles");
            assertThatThrownBy(() -> control.ask("start", "nothing")).hasMessageContaining("no bundle 'nothing'");
            control.ask("stop", "hip-bundle");
            assertThatThrownBy(() -> control.ask("swap", "hip")).hasMessageContaining("no backend 'hip'");
            finish(program);
        }
    }

    @Test
    void watchFollowsABuildThatCleansAndWritesInSteps() throws Exception {
        Path target = Files.createDirectory(folder.resolve("target"));
        Path jar = Files.write(target.resolve("generator.jar"), Variants.marking("cpu-codegen", 1));
        try (Running program = start("--watch", folder)) {
            assertThat(program.ask("")).isEqualTo("0 1 0");

            byte[] second = Variants.marking("cpu-codegen", 2);
            try (OutputStream inPlace = Files.newOutputStream(jar)) {
                inPlace.write(second, 0, second.length / 2);
                Thread.sleep(600);
                assertThat(program.ask("")).isEqualTo("0 1 0");
                inPlace.write(second, second.length / 2, second.length - second.length / 2);
            }
            program.awaitErr("heddle: updated cpu-codegen\n".repeat(2));
            assertThat(program.ask("")).isEqualTo("0 2 0");

            Files.delete(jar);
            Files.delete(target);
            Thread.sleep(400);
            Files.createDirectory(target);
            Files.write(jar, Variants.marking("cpu-codegen", Variants.THROWS));
            program.awaitErr("this variant is broken");
            assertThat(program.ask("")).isEqualTo("0 2 0");

            Files.write(target.resolve("backend.jar"), Variants.marking("cpu-backend", 1));
            program.awaitErr("updated cpu-backend");
            assertThat(program.ask("")).isEqualTo("0 2 1");
            finish(program);
        }
    }

    @Test
    void watchWaitsForTheOtherSideOfAChangedInterface() throws Exception {
        try (Running program = start("--watch", folder)) {
            byte[] needy = Variants.edited(
                    "cpu-codegen",
                    (headers, _) -> headers.putValue(
                            "Import-Package", headers.getValue("Import-Package") + ",org.example.later"));
            Files.write(folder.resolve("generator.jar"), needy);
            program.awaitErr("org.example.later");

            byte[] exporter = Variants.edited(
                    "llvm",
                    (headers, _) -> headers.putValue(
                            "Export-Package", headers.getValue("Export-Package") + ",org.example.later"));
            Files.write(folder.resolve("llvm.jar"), exporter);
            program.awaitErr("updated cpu-codegen, llvm");
            finish(program);
        }
    }
}
