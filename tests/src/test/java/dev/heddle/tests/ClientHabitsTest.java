package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import dev.heddle.tests.support.Toolkit;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real applications do and other tests' programs do not. {@code tests/clients/run} runs the applications. */
class ClientHabitsTest {
    @Test
    void hostObjectsAndLibrariesAreLinkedAndTheDeviceRuntimeSynchronisesAGrid(@TempDir Path folder) {
        Path program = Programs.c("clients/grid_group.c");
        Path deviceRuntime = Toolkit.CUDA_12.libraries().resolve("libcudadevrt.a");
        Path object = Programs.cuda("runtime/linked_callee.cu", "-dc");
        Path library = folder.resolve("libscale.a");
        Command.of("ar", "rcs", library, object).run().succeeded();

        Command.onHeddle(program, deviceRuntime, "object", object).run().succeeded();
        Command.onHeddle(program, deviceRuntime, "library", library).run().succeeded();
    }

    @Test
    void onlyOldPtxMayLeaveOutTheRoundingOfMad() {
        assertThat(load("1.4", "sm_10")).startsWith("CUDA_SUCCESS");
        assertThat(load("3.1", "sm_20")).startsWith("CUDA_SUCCESS");
        assertThat(load("3.2", "sm_20")).startsWith("CUDA_ERROR_INVALID_PTX");
    }

    private static String load(String version, String target) {
        String ptx = """
                .version %s
                .target %s
                .entry square()
                {
                    .reg .f32 x;
                    mad.f32 x, x, x, x;
                }
                """.formatted(version, target);
        return Command.onHeddle(Programs.c("runtime/load_ptx.c"))
                .reading(ptx)
                .run()
                .succeeded()
                .out();
    }
}
