package dev.heddle.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.tests.support.Checkout;
import dev.heddle.tests.support.Compiler;
import dev.heddle.tests.support.Programs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real comgr makes of Heddle's kernels. Nothing runs here. */
class AmdCodeTest {
    private static final int ELF_MACHINE_OFFSET = 18;
    private static final int ELF_FLAGS_OFFSET = 48;
    private static final int EM_AMDGPU = 224;

    private static final List<String> WORKLOADS = new ArrayList<>();

    @BeforeAll
    static void buildWorkloads() throws IOException {
        Path header = Checkout.tests("workloads/include/kernel.h");
        try (var sources = Files.newDirectoryStream(Checkout.tests("workloads"), "*.kernel")) {
            for (Path source : sources) {
                Path ptx = Programs.cuda(source.toString(), "-ptx", "-arch=sm_75", "-x=cu", "-include=" + header);
                WORKLOADS.add(Files.readString(ptx));
            }
        }
        assertThat(WORKLOADS).hasSize(12);
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1010,       0x33, 32",
        "gfx1030,       0x36, 32",
        "gfx1100,       0x41, 32",
        "gfx1201,       0x4e, 32",
        "gfx90a:xnack-, 0x3f, 64",
        "gfx942,        0x4c, 64"
    })
    void buildsTheWorkloads(String processor, int machine, int lanes) {
        ByteBuffer object = ByteBuffer.wrap(Compiler.compile(WORKLOADS, processor, CodeGenerator.Stage.OBJECT))
                .order(ByteOrder.LITTLE_ENDIAN);
        assertThat(object.getShort(ELF_MACHINE_OFFSET)).isEqualTo((short) EM_AMDGPU);
        assertThat(object.get(ELF_FLAGS_OFFSET)).isEqualTo((byte) machine);

        String assembly = Compiler.assembly(WORKLOADS, processor);
        // scan has two kernels.
        assertThat(values(assembly, ".wavefront_size:")).hasSize(13).containsOnly(String.valueOf(lanes));
        assertThat(values(assembly, ".value_kind:")).hasSize(13).containsOnly("by_value");
        assertThat(values(assembly, ".private_segment_fixed_size:")).containsOnly("0");
        assertThat(values(assembly, ".group_segment_fixed_size:")).containsOnly("0", "1024", "2048", "4224");
        assertThat(values(assembly, ".max_flat_workgroup_size:")).containsOnly("1024");
        assertThat(values(assembly, ".amdhsa_float_denorm_mode_32")).containsOnly("3");
        assertThat(assembly)
                .contains("s_barrier", "ds_add_u32", "v_rsq_f32", "v_exp_f32", "_dpp ")
                .doesNotContain("flat_load", "flat_store", "s_swappc", "s_trap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void aKernelThatAlwaysFlushesNeverSwitches(String processor) {
        String assembly =
                assembly(processor, "mul.rn.ftz.f32 c, a, b; fma.rn.ftz.f32 d, c, b, a; add.ftz.f32 a, c, d;");
        assertThat(values(assembly, ".amdhsa_float_denorm_mode_32")).containsExactly("0");
        assertThat(assembly).doesNotContain("s_setreg", "s_denorm_mode", "v_cndmask");
    }

    @Test
    void aFewInstructionsThatKeepSubnormalsDoNotDecideTheMode() {
        String assembly = assembly("gfx1100", "fma.rn.ftz.f32 a, a, b, c;".repeat(100) + "rcp.approx.f32 d, d;");
        assertThat(values(assembly, ".amdhsa_float_denorm_mode_32")).containsExactly("0");
        assertThat(assembly.lines().filter(line -> line.contains("s_denorm_mode")))
                .hasSize(4);
    }

    @Test
    void longKernelsAreCompiledApartAndLinked() {
        List<String> modules = Stream.of("first", "second")
                .map(name -> module("mad.lo.u32 a, a, b, c;".repeat(1500)
                                + "{ .reg .pred p; setp.eq.u32 p, a, 7; @p trap; }")
                        .replace(".entry k", ".entry " + name))
                .toList();
        byte[] object = Compiler.compile(modules, "gfx1100", CodeGenerator.Stage.OBJECT);
        assertThat(new String(object, StandardCharsets.ISO_8859_1)).contains("first.kd", "second.kd");
        assertThat(GpuArguments.mayTrap(object)).isTrue();
    }

    @Test
    void equalProductsInDifferentModesStayApart() {
        String assembly = assembly("gfx1100", "mul.rp.f32 c, a, b; mul.rm.f32 d, a, b; mul.rn.f32 a, a, b;");
        assertThat(assembly)
                .containsPattern("s_round_mode 5\\s+v_mul_f32.*\\s+s_round_mode 0")
                .containsPattern("s_round_mode 10\\s+v_mul_f32.*\\s+s_round_mode 0");
        assertThat(assembly.lines().filter(line -> line.contains("v_mul_f32"))).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, k32.row.col.s32.s8.u8.s32,     v_wmma_i32_16x16x16_iu8",
        "gfx1201, k16.row.col.f32.f16.f16.f32,   v_wmma_f32_16x16x16_f16",
        "gfx1201, k16.row.col.f32.bf16.bf16.f32, v_wmma_f32_16x16x16_bf16",
        "gfx90a,  k16.row.col.f32.f16.f16.f32,   v_mfma_f32_16x16x4f32",
        "gfx942,  k16.row.col.f32.f16.f16.f32,   v_mfma_f32_16x16x16_f16",
        "gfx942,  k32.row.col.s32.s8.s8.s32,     v_mfma_i32_16x16x32_i8"
    })
    void multipliesMatricesOnTheMatrixUnits(String processor, String form, String instruction) {
        String product = "mma.sync.aligned.m16n8" + form + " {a, b, c, d}, {a, b, c, d}, {a, b}, {d, c, b, a};";
        assertThat(assembly(processor, product)).contains(instruction);
    }

    @Test
    void namesTheGpusThatItSupports() {
        assertThatThrownBy(() -> assembly("gfx803", "")).hasMessageContainingAll("gfx803", "RDNA 1 to 4");
    }

    /** Compiles statements that work on the registers a to d. */
    private static String assembly(String processor, String statements) {
        return Compiler.assembly(List.of(module(statements)), processor);
    }

    private static String module(String statements) {
        return """
                .version 8.0
                .target sm_80
                .address_size 64
                .entry k(.param .u64 data) {
                    .reg .b32 a, b, c, d, lane;
                    .reg .b64 row;
                    ld.param.u64 row, [data];
                    mov.u32 lane, %%tid.x;
                    mad.wide.u32 row, lane, 16, row;
                    ld.global.v4.b32 {a, b, c, d}, [row];
                    %s
                    st.global.v4.b32 [row], {a, b, c, d};
                }
                """.formatted(statements);
    }

    /** What follows each occurrence of a key of the metadata or of the kernel descriptors. */
    private static List<String> values(String assembly, String key) {
        return Pattern.compile(Pattern.quote(key) + " +(\\S+)")
                .matcher(assembly)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
