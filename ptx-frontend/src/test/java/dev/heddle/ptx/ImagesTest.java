package dev.heddle.ptx;

import static dev.heddle.ptx.Fixture.HEADER;
import static dev.heddle.ptx.Fixture.assertFails;
import static dev.heddle.ptx.Fixture.kernel;
import static dev.heddle.ptx.MadeUpImages.CUBIN;
import static dev.heddle.ptx.MadeUpImages.LZ4;
import static dev.heddle.ptx.MadeUpImages.ZSTD;
import static dev.heddle.ptx.MadeUpImages.buffer;
import static dev.heddle.ptx.MadeUpImages.cubin;
import static dev.heddle.ptx.MadeUpImages.entry;
import static dev.heddle.ptx.MadeUpImages.fatbin;
import static dev.heddle.ptx.MadeUpImages.hostObject;
import static dev.heddle.ptx.MadeUpImages.ptx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Terminator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ByteBufferBackingArray") // All buffers here come from ByteBuffer.allocate.
class ImagesTest {
    private final Fixture fixture = new Fixture();

    private CodeModule load(byte[] image) {
        return fixture.frontend.load(MemorySegment.ofArray(image), false);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, LZ4, ZSTD})
    void readsEachCompression(int flags) {
        assertThat(load(fatbin(ptx(80, flags, kernel("k", "")))).kernelNames()).containsExactly("k");
    }

    @Test
    void takesThePtxThatTheReportedDeviceWouldRun() {
        byte[] old = ptx(52, 0, kernel("old", ""));
        byte[] near = ptx(80, 0, kernel("near", ""));
        byte[] newer = ptx(89, 0, kernel("newer", ""));
        byte[] newest = ptx(120, 0, kernel("newest", ""));
        assertThat(load(fatbin(newer, old, near)).kernelNames()).containsExactly("near");
        assertThat(load(fatbin(newer, old)).kernelNames()).containsExactly("old");
        assertThat(load(fatbin(newest, newer)).kernelNames()).containsExactly("newer");
    }

    @Test
    void aFatbinIsParsedOnlyAsFarAsAKernelReaches() {
        CodeModule module = load(fatbin(ptx(80, ZSTD, kernel("good", "") + kernel("bad", "no ptx at all"))));
        assertThat(module.kernel("good").orElseThrow().lower().kernel().name()).isEqualTo("good");
        assertFails(
                Status.INVALID_PTX, "kernel bad, line 8", module.kernel("bad").orElseThrow()::lower);
    }

    @Test
    void findsPtxInACubinWithLineInformation() {
        byte[] elf = cubin(".nv_debug_ptx_txt.123", (HEADER + kernel("k", "")).replace('\n', '\0'));
        assertThat(load(elf).kernelNames()).containsExactly("k");
        assertThat(load(fatbin(entry(CUBIN, 80, ZSTD, elf))).kernelNames()).containsExactly("k");
    }

    @Test
    void machineCodeAloneSaysHowToRebuild() {
        byte[] elf = cubin(".text.k", "code");
        assertFails(Status.NO_BINARY_FOR_GPU, "-gencode", () -> load(elf));
        assertFails(Status.NO_BINARY_FOR_GPU, "-gencode", () -> load(fatbin(entry(CUBIN, 80, 0, elf))));
    }

    @Test
    void joinedFatbinsGiveAModuleForEachThatHasPtx() {
        ByteBuffer file =
                buffer(2000).put(fatbin(ptx(80, LZ4, kernel("a", "")))).put(new byte[24]);
        file.put(fatbin(entry(CUBIN, 80, 0, cubin(".text", "")))).put(fatbin(ptx(80, 0, kernel("b", ""))));
        assertThat(fixture.frontend.loadAll(MemorySegment.ofArray(file.array())))
                .map(CodeModule::kernelNames)
                .containsExactly(List.of("a"), List.of("b"));
    }

    @Test
    void findsTheModulesOfAHostsProgram() {
        byte[] container = fatbin(ptx(80, ZSTD, kernel("a", "")));
        byte[] twice =
                buffer(2 * container.length).put(container).put(container).array();

        assertThat(loadAll(hostObject(".nv_fatbin", twice)))
                .map(CodeModule::kernelNames)
                .containsExactly(List.of("a"), List.of("a"));
        assertThat(loadAll(hostObject("__nv_relfatbin", container))).hasSize(1);
        assertThat(loadAll(hostObject(".text", container))).isEmpty();
    }

    private List<CodeModule> loadAll(byte[] file) {
        return fixture.frontend.loadAll(MemorySegment.ofArray(file));
    }

    @Test
    void aRelocatableWrapperLinksItsUnits() {
        try (Arena arena = Arena.ofConfined()) {
            Function<byte[], Long> place =
                    bytes -> arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes).address();
            long caller = place.apply(fatbin(ptx(80, 0, ".extern .func f();" + kernel("k", "call f;"))));
            long callee = place.apply(fatbin(ptx(80, 0, ".visible .func f() { trap; }")));
            long linked = place.apply(fatbin(entry(CUBIN, 80, 0, cubin(".text", ""))));
            long list = arena.allocateFrom(ValueLayout.JAVA_LONG, caller, linked, callee, 0)
                    .address();
            MemorySegment wrapper = arena.allocateFrom(ValueLayout.JAVA_LONG, 0x2_466243B1L, linked, list);

            assertThat(fixture.frontend.measure(wrapper.address())).isEqualTo(24);
            Routine kernel = fixture.frontend
                    .load(wrapper, false)
                    .kernel("k")
                    .orElseThrow()
                    .lower()
                    .kernel();
            assertThat(kernel.instructions()
                            .getLast()
                            .attribute(Routine.class)
                            .entry()
                            .terminator())
                    .isEqualTo(new Terminator.Trap(Status.LAUNCH_FAILED));
        }
    }

    @Test
    void measuresEachKindOfImage() {
        try (Arena arena = Arena.ofConfined()) {
            for (byte[] image : List.of(fatbin(ptx(80, LZ4, "")), cubin(".text", "code"), new byte[] {'a', 0})) {
                assertThat(fixture.frontend.measure(
                                arena.allocateFrom(ValueLayout.JAVA_BYTE, image).address()))
                        .isEqualTo(image.length);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LZ4, ZSTD})
    void aClaimedSizeThatTheDataCannotHaveIsRefused(int flags) {
        byte[] entry = ptx(80, flags, "");
        ByteBuffer.wrap(entry).order(ByteOrder.LITTLE_ENDIAN).putLong(56, 128 << 20);
        assertFails(Status.INVALID_IMAGE, "damaged", () -> load(fatbin(entry)).kernelNames());
    }

    @Test
    void damagedImagesNeverEscapeAsAnotherException() {
        byte[] elf = cubin(".nv_debug_ptx_txt", HEADER + kernel("k", ""));
        Random random = new Random(1);
        for (byte[] image :
                List.of(fatbin(ptx(80, LZ4, kernel("k", ""))), fatbin(ptx(80, ZSTD, kernel("k", ""))), elf)) {
            int refused = 0;
            for (int round = 0; round < 1000; round++) {
                byte[] damaged = Arrays.copyOf(image, round % 4 == 0 ? random.nextInt(image.length) + 1 : image.length);
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
                try {
                    load(damaged).kernel("k").ifPresent(Kernel::lower);
                } catch (HeddleException e) {
                    refused++;
                }
            }
            assertThat(refused).isBetween(400, 999);
        }
    }
}
