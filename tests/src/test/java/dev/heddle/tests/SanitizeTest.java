package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Outcome;
import dev.heddle.tests.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code heddle run --sanitize}. */
class SanitizeTest {
    private static final String SOURCE = "cpu/mistakes.cu";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after          | store    | to[stray       | global write .* is 0 bytes after the allocation of 400 bytes
            before         | store    | to[stray       | global write .* is 4 bytes before the allocation of 400 bytes
            pool           | store    | to[stray       | global write .* is 0 bytes after the allocation of 400 bytes
            misaligned     | load     | reinterpret    | global read .* is not a multiple of 4
            variable       | variable | atomicAdd      | global atomic update .* is 0 bytes after
            shared         | shared   | tile[stray     | shared write .* outside the block's 400 bytes
            local          | local    | own[stray      | local read .* outside the thread's 400 bytes
            generic-global | generic  | anywhere[stray | global write .* is 0 bytes after
            generic-shared | generic  | anywhere[stray | shared write .* outside the block's 400 bytes
            generic-local  | generic  | anywhere[stray | local write .* outside the thread's
            """)
    void reportsTheThreadAndTheLine(String mistake, String kernel, String statement, String complaint)
            throws IOException {
        int line = 1
                + (int) Files.readString(Checkout.tests("programs/" + SOURCE))
                        .lines()
                        .takeWhile(text -> !text.contains(statement))
                        .count();
        assertThat(sanitize(mistake).exitedWith(1).err())
                .containsPattern("invalid " + complaint)
                .contains("in kernel " + kernel + ", block (1,2,0), thread (3,1,0)", "mistakes.cu:" + line + "\n")
                .containsPattern("at PTX line \\d+: (ld|st|atom)\\.");
    }

    @ParameterizedTest
    @CsvSource({"freed, is in memory that has been freed", "host, is in no live allocation"})
    void reportsPointersToNoAllocation(String mistake, String complaint) {
        Outcome outcome = sanitize(mistake).exitedWith(1);
        assertThat(outcome.err()).contains(complaint);
        assertThat(outcome.lines()).containsExactly("cudaErrorIllegalAddress");
    }

    @Test
    void passesACorrectProgram() {
        Outcome outcome = sanitize("none").succeeded();
        assertThat(outcome.lines()).containsExactly("texel 0", "cudaSuccess");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void refusesAnotherBackend() {
        Outcome outcome = Command.of(
                        Checkout.tests("on-simulated-amd"), "gfx1100", "--sanitize", "--", program(), "none")
                .run();
        assertThat(outcome.err()).contains("--sanitize needs --backend cpu");
        assertThat(outcome.lines()).containsExactly("cudaErrorNotSupported");
    }

    private static Outcome sanitize(String mistake) {
        return Command.of(
                        Checkout.ROOT.resolve("heddle"),
                        "run",
                        "--backend",
                        "cpu",
                        "--sanitize",
                        "--",
                        program(),
                        mistake)
                .run();
    }

    private static Path program() {
        return Programs.cuda(SOURCE, "-lineinfo");
    }
}
