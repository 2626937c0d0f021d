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
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The program that checks cuBLAS and cuBLASLt against plain reference code. It prints the symbols that it has called. */
class CublasTest {
    private static final Pattern FUNCTION = Pattern.compile("`(cublas\\w+)`");

    @Test
    void everyImplementedFunctionPassesOnTheCpu() throws IOException {
        List<String> called = Command.onHeddle(program(), 13).run().succeeded().lines();

        assertThat(called).containsAll(implemented("cublas")).containsAll(implemented("cublasLt"));
    }

    @Test
    void theShimsOfCuda12Pass() throws IOException {
        Command.onHeddle(program(), 12, "handles", "ordering").run().succeeded();
    }

    @Test
    void passesOnTheSimulatedGpu() throws IOException {
        Outcome outcome =
                Command.onSimulatedAmd("gfx1100").arguments(program(), 13).run().succeeded();

        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void epiloguesGetAKernelWithoutHipBlasLt(@TempDir Path libraries) throws IOException {
        Path standIns = Checkout.tests("simulated-amd/target/stand-ins");
        Command.of(Checkout.tests("stand-ins/build"), standIns).run().succeeded();
        Files.copy(standIns.resolve("librocblas.so.4"), libraries.resolve("librocblas.so.4"));

        Outcome outcome = withoutStandIns("gfx942")
                .with("LD_LIBRARY_PATH", libraries)
                .arguments(program(), 13, "lt")
                .run()
                .succeeded();

        assertThat(outcome.err()).containsOnlyOnce("its package hipblaslt");
    }

    @Test
    void aHandleNamesTheMissingPackage() throws IOException {
        Outcome outcome =
                withoutStandIns("gfx1100").arguments(program(), 13).run().exitedWith(1);

        assertThat(outcome.err()).containsOnlyOnce("its package rocblas").contains("cublasCreate_v2");
    }

    private static Command withoutStandIns(String gpu) {
        return Command.onSimulatedAmd(gpu).with("SIMULATED_AMD_LIBRARIES", 0);
    }

    private static List<String> implemented(String library) throws IOException {
        String page = Files.readString(Checkout.ROOT.resolve("docs/" + library + "-functions.md"));
        String section = page.split("(?m)^## ", -1)[1];
        assertThat(section).startsWith("Implemented");
        return FUNCTION.matcher(section).results().map(name -> name.group(1)).toList();
    }

    private static Path program() throws IOException {
        try (Stream<Path> files = Files.list(Programs.source("cublas"))) {
            Stream<String> others = files.map(Path::toString)
                    .filter(name -> name.endsWith(".c") && !name.endsWith("/main.c"))
                    .sorted();
            Stream<String> headers =
                    Stream.of("-isystem", Toolkit.HEADERS.headers().toString());
            return Programs.c("cublas/main.c", Stream.concat(headers, others).toArray(String[]::new));
        }
    }
}
