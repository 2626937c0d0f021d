package dev.heddle.comgr.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.comgr.worker.Job.Product;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real comgr, which {@code tests/run} installs. */
class WorkerPoolTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("heddle.checkout"));
    private static final Path COMGR = CHECKOUT.resolve("target/rocm/lib/libamd_comgr.so.2");
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private static final String EMPTY_KERNEL = kernel("", "");

    /** Only RDNA 3 and later have this instruction, and comgr does not survive it elsewhere. */
    private static final String FATAL_ON_CDNA = kernel(
            "declare i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32)",
            "%time = call i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32 131)\nstore i32 %time, ptr addrspace(1) %out");

    @TempDir
    Path temporary;

    @Test
    void survivesACrashAndARefusal() {
        try (WorkerPool pool = pool(COMGR)) {
            assertThatThrownBy(() -> pool.compile(job("gfx942", FATAL_ON_CDNA), LIMIT))
                    .isInstanceOf(HeddleException.class)
                    .hasMessageContaining("libamd_comgr.so.2 crashed");
            assertThatThrownBy(() -> pool.compile(job("gfx942", kernel("", "no such instruction")), LIMIT))
                    .hasMessageContaining("LINK_BC_TO_BC failed");
            assertThatThrownBy(() -> pool.compile(job("gfx1199", EMPTY_KERNEL), LIMIT))
                    .hasMessageContaining("does not know gfx1199");
            assertThat(pool.compile(job("gfx942", EMPTY_KERNEL), LIMIT)).startsWith(0x7f, 'E', 'L', 'F');
        }
        assertThat(ProcessHandle.current().children()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void endsAChildThatTakesTooLong() {
        try (WorkerPool pool = pool(COMGR)) {
            assertThatThrownBy(() -> pool.compile(job("gfx1100", EMPTY_KERNEL), Duration.ofMillis(1)))
                    .hasMessageContaining("did not finish");
            assertThat(ProcessHandle.current().children()).isEmpty();
        }
    }

    @Test
    void givesEachThreadItsOwnResult() {
        try (WorkerPool pool = pool(COMGR)) {
            Map<String, CompletableFuture<byte[]>> results = new HashMap<>();
            for (String processor : List.of("gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx90a:xnack-", "gfx942")) {
                Job job = job(processor, Product.ASSEMBLY, EMPTY_KERNEL);
                results.put(
                        processor,
                        CompletableFuture.supplyAsync(() -> pool.compile(job, LIMIT), Thread::startVirtualThread));
            }
            results.forEach((processor, assembly) ->
                    assertThat(assembly.join()).asString(StandardCharsets.UTF_8).contains("amdhsa--" + processor));
        }
    }

    @Test
    void saysWhyALibraryIsUseless() throws IOException {
        Path damaged = Files.writeString(temporary.resolve("libamd_comgr.so.2"), "no library");
        try (WorkerPool pool = pool(damaged)) {
            assertThatThrownBy(() -> pool.compile(job("gfx1100", EMPTY_KERNEL), LIMIT))
                    .hasMessageContaining("Cannot open library")
                    .isInstanceOfSatisfying(
                            HeddleException.class,
                            e -> assertThat(e.status()).isEqualTo(Status.JIT_COMPILER_NOT_FOUND));
        }
    }

    private WorkerPool pool(Path library) {
        List<Path> classPath = List.of(
                CHECKOUT.resolve("core-api/target/classes"), CHECKOUT.resolve("bundles/comgr-codegen/target/classes"));
        return new WorkerPool(library, classPath, temporary);
    }

    private static Job job(String processor, String llvmText) {
        return job(processor, Product.CODE_OBJECT, llvmText);
    }

    private static Job job(String processor, Product product, String llvmText) {
        return new Job(processor, List.of("-O3"), product, List.of(llvmText.getBytes(StandardCharsets.UTF_8)));
    }

    private static String kernel(String declarations, String body) {
        return """
                target triple = "amdgcn-amd-amdhsa"
                %s
                define amdgpu_kernel void @k(ptr addrspace(1) %%out) {
                %s
                ret void
                }
                """.formatted(declarations, body);
    }
}
