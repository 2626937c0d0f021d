package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.embed.Argument;
import dev.heddle.embed.Buffer;
import dev.heddle.embed.Heddle;
import dev.heddle.embed.Kernel;
import dev.heddle.embed.KernelModule;
import dev.heddle.launcher.BundleStatus;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingTest {
    private static final String PTX = """
            .version 7.0
            .target sm_52
            .address_size 64
            .visible .global .u32 bias = 1;
            .visible .entry add(.param .u64 out, .param .u32 n) {
              .reg .b32 r<3>; .reg .b64 d;
              ld.param.u64 d, [out]; ld.param.u32 r0, [n]; ld.global.u32 r1, [bias];
              add.u32 r0, r0, r1; add.u32 r0, r0, 222000; sub.u32 r0, r0, 222001; add.u32 r0, r0, 1;
              atom.add.u32 r2, [d], r0; ret;
            }
            """;

    private static Heddle.Builder builder() {
        return Heddle.builder()
                .home(Checkout.HOME)
                .backend("cpu")
                .setting("HEDDLE_CACHE_DIR", Checkout.output("cache").toString());
    }

    /** What 64 threads that each add 2 and the module's variable come to. */
    private static int sum(Heddle heddle, KernelModule module) {
        try (Buffer sum = heddle.allocate(Integer.BYTES)) {
            sum.fill((byte) 0);
            module.kernel("add").launch(2, 32, sum, Argument.of(2));
            return sum.readInts()[0];
        }
    }

    private static Command java(Command launcher) {
        return launcher.arguments(Checkout.HOME.resolve("jdk/bin/java"), "-XX:TieredStopAtLevel=1")
                .arguments("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .arguments("--class-path", Checkout.HOME + "/boot/*");
    }

    @Test
    void theExampleInTheDocsRunsAndSwaps(@TempDir Path folder) throws IOException {
        String page = Files.readString(Checkout.ROOT.resolve("docs/embedding.md"));
        int start = page.indexOf("```java\n") + "```java\n".length();
        Path source =
                Files.writeString(folder.resolve("Squares.java"), page.substring(start, page.indexOf("```", start)));

        Command example = java(Command.onSimulatedAmd("gfx1100")).arguments(source, "cpu");
        assertThat(example.run().succeeded().lines())
                .containsExactly("hip: [1.0, 4.0, 9.0, 16.0]", "cpu: [1.0, 16.0, 81.0, 256.0]");
    }

    @Test
    void nativeCodeJoinsTheJvmOfAProgramThatEmbedsHeddle() {
        Command program =
                java(Command.heddle("run", "--backend", "cpu", "--")).arguments(Programs.source("live/BothWays.java"));
        assertThat(program.run().succeeded().lines())
                .containsExactly("embedded: 5", "native: 0 7", "embedded: 5", "native: 0 7");
    }

    @Test
    void copiesReachEveryKindOfSegment() {
        int[] values = new Random(1).ints(300_001).toArray();
        MemorySegment expected = MemorySegment.ofArray(values);
        try (Heddle heddle = builder().start();
                Buffer first = heddle.allocate(expected.byteSize());
                Buffer second = heddle.allocate(expected.byteSize());
                Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            first.write(values);
            for (Arena arena : List.of(confined, shared, Arena.ofAuto())) {
                MemorySegment segment = arena.allocate(expected.byteSize());
                first.read(segment);
                assertThat(segment.mismatch(expected)).isEqualTo(-1);
                first.fill((byte) 0);
                first.write(segment);
                assertThatThrownBy(() -> first.read(segment.asReadOnly())).isInstanceOf(IllegalArgumentException.class);
            }
            second.copyFrom(first);
            assertThat(second.readInts()).isEqualTo(values);
            assertThat(second.slice(8, 4).readInts()).containsExactly(values[2]);

            Arena ended = Arena.ofConfined();
            MemorySegment freed = ended.allocate(8);
            ended.close();
            assertThatThrownBy(() -> first.read(freed)).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> first.slice(0, 4).write(values)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void mistakesAreExceptionsAndHarmNothing() {
        assertThatThrownBy(() -> builder().backend("abacus").start()).hasMessageContaining("no backend 'abacus'");
        assertThatThrownBy(() -> builder().device(9).start()).hasMessageContaining("INVALID_DEVICE");
        assertThatThrownBy(() -> builder().home(Checkout.ROOT).start()).hasMessageContaining("not an installation");
        try (Heddle heddle = builder().start();
                Heddle other = builder().start()) {
            KernelModule module = heddle.load(PTX);
            Kernel add = module.kernel("add");
            Buffer buffer = heddle.allocate(4);
            assertThatThrownBy(() -> heddle.load(PTX.replace("atom.add", "atom.sub")))
                    .isInstanceOf(HeddleException.class)
                    .hasMessageContaining("line 9");
            assertThatThrownBy(() -> heddle.load(new byte[0])).isInstanceOf(HeddleException.class);
            assertThatThrownBy(() -> module.kernel("absent")).hasMessageContaining("absent");
            assertThatThrownBy(() -> module.variable("absent")).hasMessageContaining("absent");
            assertThatThrownBy(() -> heddle.allocate(1L << 60))
                    .isInstanceOfSatisfying(
                            HeddleException.class, e -> assertThat(e.status()).isEqualTo(Status.OUT_OF_MEMORY));
            assertThatThrownBy(() -> add.launch(1, 1, buffer)).hasMessage("add takes 2 arguments, not 1");
            assertThatThrownBy(() -> add.launch(1, 1, buffer, Argument.of(2L))).hasMessageContaining("4 bytes, not 8");
            assertThatThrownBy(() -> add.launch(1, 2000, buffer, Argument.of(2)))
                    .hasMessageContaining("2000x1x1");
            assertThatThrownBy(() -> add.launch(1, 1, other.allocate(4), Argument.of(2)))
                    .hasMessageContaining("another Heddle");
            assertThatThrownBy(() -> heddle.swap("abacus")).isInstanceOf(HeddleException.class);

            add.launch(new Dim3(1, 1, 1), new Dim3(1, 1, 1), 64 << 10, buffer, Argument.of(2));
            module.variable("bias").write(new int[] {3});
            assertThat(sum(heddle, module)).isEqualTo(320);
        }
    }

    @Test
    void aFaultIsThrownAndClosingStillEndsIt() {
        Heddle heddle = builder().start();
        heddle.load(PTX).kernel("add").launch(1, 1, Argument.of(8L), Argument.of(2));
        assertThatThrownBy(heddle::close)
                .isInstanceOfSatisfying(
                        HeddleException.class, e -> assertThat(e.status()).isEqualTo(Status.ILLEGAL_ADDRESS));
        assertThatThrownBy(heddle::synchronize).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void whatHasBeenClosedRefusesEvenThreadsThatWereUsingIt() {
        Heddle heddle = builder().start();
        KernelModule module = heddle.load(PTX);
        Kernel add = module.kernel("add");
        Buffer buffer = heddle.allocate(64 << 20);
        Buffer slice = buffer.slice(32 << 20, 4);
        CountDownLatch launched = new CountDownLatch(100);
        CompletableFuture<Void> user = CompletableFuture.runAsync(() -> {
            while (true) {
                add.launch(1, 32, slice, Argument.of(1));
                launched.countDown();
            }
        });
        assertThatCode(launched::await).doesNotThrowAnyException();
        buffer.close();
        assertThatThrownBy(user::join).hasRootCauseMessage("the buffer has been closed");
        assertThat(sum(heddle, module)).isEqualTo(192);

        Buffer survivor = heddle.allocate(4);
        heddle.close();
        assertThatThrownBy(survivor::readInts).hasMessage("the Heddle has been closed");
        survivor.close();
        module.close();
        heddle.close();
    }

    @Test
    void itRunsTheBundlesThatTheProgramChooses(@TempDir Path folder) throws IOException {
        Path generator = Files.write(folder.resolve("generator.jar"), Variants.marking("cpu-codegen", 1));
        try (Heddle heddle = builder()
                .only("ptx-frontend", "kernel-cache", "cpu-backend")
                .bundle(generator)
                .start()) {
            assertThat(heddle.bundles())
                    .extracting(BundleStatus::name)
                    .contains("driver", "llvm", "cpu-codegen")
                    .doesNotContain("hip-bundle", "rocm");
            KernelModule module = heddle.load(PTX);
            assertThat(sum(heddle, module)).isEqualTo(256);
            heddle.update(Variants.original("cpu-codegen"));
            assertThat(sum(heddle, module)).isEqualTo(192);
        }
    }

    @Test
    void closingAndStartingAgainLeaksNothing() throws Exception {
        Footprint warm = null;
        for (int round = 0; round < 25; round++) {
            try (Heddle heddle = builder().start()) {
                heddle.allocate(16 << 20).fill((byte) 1);
                assertThat(sum(heddle, heddle.load(PTX))).isEqualTo(192);
            }
            System.gc();
            if (round == 4) {
                warm = Footprint.of(ProcessHandle.current().pid());
            }
        }
        Footprint.of(ProcessHandle.current().pid()).assertNoLeakSince(warm, 150);
    }
}
