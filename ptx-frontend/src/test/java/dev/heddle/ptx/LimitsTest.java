package dev.heddle.ptx;

import static dev.heddle.ptx.Fixture.HEADER;
import static dev.heddle.ptx.Fixture.assertFails;
import static dev.heddle.ptx.Fixture.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.ptx.syntax.Limits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Input past a stated limit is refused before it has cost much. */
class LimitsTest {
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** These are far above what a refusal takes, and far below what accepting the input would. */
    private static final Duration MOST_PROCESSOR_TIME = Duration.ofSeconds(10);

    private static final long MOST_ALLOCATED_BYTES = 512L << 20;

    private final Fixture fixture = new Fixture();

    private void assertRefused(Status status, String words, MemorySegment image) {
        long time = THREAD.getCurrentThreadCpuTime();
        long bytes = THREAD.getCurrentThreadAllocatedBytes();

        assertFails(status, words, () -> fixture.frontend.load(image, true).kernelNames());

        assertThat(Duration.ofNanos(THREAD.getCurrentThreadCpuTime() - time)).isLessThan(MOST_PROCESSOR_TIME);
        assertThat(THREAD.getCurrentThreadAllocatedBytes() - bytes).isLessThan(MOST_ALLOCATED_BYTES);
    }

    private void assertRefused(String words, String items) {
        assertRefused(
                Status.INVALID_PTX, words, MemorySegment.ofArray((HEADER + items).getBytes(StandardCharsets.UTF_8)));
    }

    private static String numbered(String format, int count) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
    }

    @Test
    void aModuleOfTooMuchText() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(Limits.MODULE_BYTES + 1L).fill((byte) ' ');
            text.copyFrom(MemorySegment.ofArray(HEADER.getBytes(StandardCharsets.UTF_8)));
            assertRefused(Status.INVALID_IMAGE, "limit of 256 MiB", text);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {MadeUpImages.LZ4, MadeUpImages.ZSTD})
    void aModuleThatWouldDecompressToTooMuch(int codec) {
        byte[] entry = MadeUpImages.ptx(80, codec, "");
        ByteBuffer.wrap(entry).order(ByteOrder.LITTLE_ENDIAN).putLong(56, Limits.MODULE_BYTES + 1L);
        assertRefused(Status.INVALID_IMAGE, "limit of 256 MiB", MemorySegment.ofArray(MadeUpImages.fatbin(entry)));
    }

    @Test
    void aFunctionOfTooMuchText() {
        assertRefused("limit of 64 MiB", kernel("k", "ret;".repeat(17 << 20)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | { | '' | }
            .global .u8 g[] = | { | 1 | }
            mov.u32 r0, | ( | 1 | )
            mov.u32 r0, | - | 1 | ''
            mov.u32 r0, | 1 ? 1 : | 1 | ''
            """)
    void deepNesting(String start, String open, String middle, String close) {
        assertRefused("deeper than", kernel("k", start + open.repeat(100_000) + middle + close.repeat(100_000) + ";"));
    }

    @Test
    void tooManyNamesInARange() {
        assertRefused("limit of 16777216 names", kernel("k", ".reg .b32 many<16777217>;"));
        assertRefused("limit of 1024 names", ".global .b32 many<1025>;");
    }

    @Test
    void tooManyNamesInAModule() {
        assertRefused("limit of 1048576 names", numbered(".global .b8 g%d_<1024>;", 100_000));
    }

    @ParameterizedTest
    @ValueSource(strings = {".local .b8 v%d_<1024>;", "T%d: .branchtargets L<1024>;"})
    void tooManyNamesInAFunction(String statement) {
        assertRefused("limit of 1048576 names", kernel("k", numbered(statement, 100_000)));
    }

    @Test
    void whatRealProgramsHaveIsAccepted() {
        String comment = "/".repeat(33 << 20) + "\n";
        String body =
                ".reg .b32 many<16777216>;" + "add.u32 many16777215, many16777215, many16777214;\n".repeat(80_000);

        CodeModule module = fixture.load(HEADER + comment + kernel("k", body));

        assertThat(module.kernelNames()).containsExactly("k");
    }
}
