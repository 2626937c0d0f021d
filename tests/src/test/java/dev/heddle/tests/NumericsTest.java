package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.tests.support.Command;
import dev.heddle.tests.support.Programs;
import org.junit.jupiter.api.Test;

/** Forms that the conformance suites have no recording of. The expected values are worked out from NVIDIA's manuals. */
class NumericsTest {
    @Test
    void texturesAndSurfaces() {
        assertThat(run("numerics/textures.cu", "--extended-lambda")).isEqualTo("""
                clamped edges: 0 11 2 13 4 15
                seamless edges: 1 12.5 3.5 11.5 3.5 13
                offsets: 3 5 2
                sRGB: 0.003035 0.2159 1 0.502
                view: 11 17 22 2 2
                formatted store: 5 -7 127 -128
                reductions: 15 -3
                after many objects: 2
                store out of range: cudaErrorIllegalAddress
                """);
    }

    @Test
    void matrices() {
        assertThat(run("numerics/matrices.cu", "-arch=compute_90")).isEqualTo("""
                stmatrix: 0 wrong
                f64: 0 wrong
                sparse s4: 0 wrong
                wmma: 0 wrong
                """);
    }

    @Test
    void prunedElementsIgnoreInfinitiesAndNans() {
        assertThat(run("numerics/sparse.cu", "-arch=compute_90")).isEqualTo("""
                f16, k = 16: 0 wrong
                f16, k = 32: 0 wrong
                bf16: 0 wrong
                tf32: 0 wrong
                e4m3 by e5m2: 0 wrong
                e5m2 by e4m3: 0 wrong
                """);
    }

    @Test
    void shortFloatsAreFusedWithOneRounding() {
        assertThat(run("numerics/fused.cu", "-arch=compute_80")).isEqualTo("f16: 0 wrong\nbf16: 0 wrong\n");
    }

    @Test
    void flushingSparesHalvesDoublesAndInstructionsWithoutFtz() {
        assertThat(run("numerics/flushing.cu", "--ftz=true")).isEqualTo("0 3 5 2\n");
    }

    private static String run(String source, String flag) {
        return Command.onHeddle(Programs.cuda(source, flag)).run().succeeded().out();
    }
}
