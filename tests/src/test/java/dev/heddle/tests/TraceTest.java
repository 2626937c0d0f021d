package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Libraries;
import dev.heddle.tests.support.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code heddle run --trace}. */
class TraceTest {
    /** One of Chrome's trace events. */
    private record Event(
            String ph,
            String name,
            String cat,
            long pid,
            long tid,
            BigDecimal ts,
            BigDecimal dur,
            Map<String, String> args) {
        BigDecimal end() {
            return ts.add(dur);
        }
    }

    @TempDir
    private Path folder;

    private static Path program() {
        return Libraries.program("trace/calls.c", "libcufft.so.12", "libnvidia-ml.so.1");
    }

    private static Command traced(Object file) {
        return Command.heddle("run", "--backend", "cpu", "--trace", file);
    }

    private static List<Event> events(Path timeline) throws IOException {
        return List.of(new GsonBuilder()
                .setStrictness(Strictness.STRICT)
                .create()
                .fromJson(Files.readString(timeline), Event[].class));
    }

    private static Event only(List<Event> events, String category, String name) {
        List<Event> found = events.stream()
                .filter(event -> category.equals(event.cat()) && event.name().equals(name))
                .toList();
        assertThat(found).as("%s %s", category, name).hasSize(1);
        return found.getFirst();
    }

    @Test
    void theTextHasEveryKindOfCallEvenIfTheProgramIsKilled() throws IOException {
        Path trace = Files.writeString(folder.resolve("a tracé"), "from an earlier run\n");

        traced(trace).arguments(program(), "crash").run().exitedWith(137);

        assertThat(Files.readAllLines(trace)).allMatch(line -> line.matches("[0-9.]+ \\[\\d+ [a-z0-9 ]+] \\P{Cc}+"));
        assertThat(Files.readString(trace).replaceAll("0x\\p{XDigit}{8,}", "ADDRESS"))
                .containsSubsequence(
                        "cuDriverGetVersion(driverVersion=[13000]) = CUDA_SUCCESS",
                        "cuDeviceGetCount(...) = CUDA_ERROR_NOT_INITIALIZED",
                        "cufftGetVersion(...) = CUFFT_SUCCESS",
                        "nvmlErrorString(...) = \"Success\"",
                        "nvmlDeviceGetCount_v2(...) = NVML_SUCCESS",
                        "cuInit(Flags=0) = CUDA_SUCCESS",
                        "cuDeviceGetAttribute(pi=[32], attrib=WARP_SIZE, dev=0) = CUDA_SUCCESS",
                        "cuMemAlloc_v2(dptr=[ADDRESS], bytesize=256)",
                        "cuLaunchKernel(f=ADDRESS \"add\", gridDimX=1,",
                        "kernel \"add\" <<<1x1x1, 1x1x1, 0>>>(ADDRESS, 0x6)",
                        "name=\"a\\\"b\\\\c\\n\\u001b[2Jé\") = CUDA_ERROR_NOT_FOUND",
                        "# kernel invalid, line 4: unknown instruction frobnicate",
                        "= CUDA_ERROR_INVALID_PTX",
                        "name=0x8) = CUDA_ERROR_INVALID_HANDLE",
                        "nx=-1, type=C2C, batch=1) = CUFFT_INVALID_SIZE",
                        "library \"cufftExecC2C\"");
        assertThat(savedModules(Path.of(trace + ".modules")))
                .hasSize(2)
                .anyMatch(ptx -> ptx.endsWith(".entry invalid() { frobnicate; }\n"))
                .anyMatch(ptx -> ptx.contains("wgmma.fence"));
    }

    private static List<String> savedModules(Path modules) throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.list(modules)) {
            for (Path file : files.toList()) {
                texts.add(Files.readString(file));
            }
        }
        return texts;
    }

    @Test
    void theTimelinePutsWorkBetweenItsCallAndTheWaitForIt() throws IOException {
        Path timeline = folder.resolve("timeline.json");

        Command.of(Checkout.tests("on-simulated-amd"), "gfx1100", "--trace", timeline, program())
                .run()
                .succeeded();

        List<Event> events = events(timeline);
        Event kernel = only(events, "kernel", "add");
        Event copy = only(events, "copy", "device to host");
        Event upload = only(events, "call", "cuMemcpyHtoD_v2");
        Event download = only(events, "call", "cuMemcpyDtoH_v2");
        assertThat(List.of(upload.end(), kernel.ts(), kernel.end(), copy.ts(), download.end()))
                .isSorted();
        assertThat(kernel.tid()).isNotIn(copy.tid(), download.tid());
        assertThat(download.args()).containsEntry("result", "CUDA_SUCCESS");
        assertThat(events)
                .anyMatch(event -> "compile".equals(event.cat()) && event.name().equals("add"));
        only(events, "library", "cufftExecC2C");
    }

    @Test
    void processesShareATimeline() throws IOException {
        traced("timeline.json")
                .in(folder)
                .arguments("sh", "-c", "cd / && { \"$0\" & \"$0\" && wait $!; }", program())
                .run()
                .succeeded();

        assertThat(events(folder.resolve("timeline.json")))
                .filteredOn(event ->
                        event.name().equals("cufftExecC2C") && event.cat().equals("call"))
                .extracting(Event::pid)
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aProgramWithoutCudaLeavesAnEmptyTimeline() throws IOException {
        Path timeline = folder.resolve("timeline.json");

        traced(timeline).arguments("true").run().succeeded();

        assertThat(events(timeline)).isEmpty();
    }

    @Test
    void aTraceThatCannotBeMadeStopsTheRunAtOnce() {
        Outcome outcome = traced(folder).arguments("echo", "ran").run().exitedWith(1);

        assertThat(outcome.err()).isEqualTo("heddle: cannot write the trace " + folder + "\n");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aTraceThatCannotBeWrittenCostsOnlyAMessage() {
        Outcome outcome = traced("/dev/full").in(folder).arguments(program()).run();

        assertThat(outcome.succeeded().err()).containsOnlyOnce("cannot write the trace /dev/full");
    }

    @Test
    void aForgottenFileNameDoesNotCostTheProgram() throws IOException {
        Path copy = Files.copy(program(), folder.resolve("program"), StandardCopyOption.COPY_ATTRIBUTES);

        assertThat(traced(copy).arguments("true").run().exitedWith(2).err()).contains("would overwrite the program");
        assertThat(copy).hasSameBinaryContentAs(program());
    }
}
