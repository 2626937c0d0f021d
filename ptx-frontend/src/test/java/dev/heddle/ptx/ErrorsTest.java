package dev.heddle.ptx;

import static dev.heddle.ptx.Fixture.HEADER;
import static dev.heddle.ptx.Fixture.assertFails;
import static dev.heddle.ptx.Fixture.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Kernel;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorsTest {
    private final Fixture fixture = new Fixture();

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            frobnicate.u32 r0; -> unknown instruction frobnicate.u32
            add.sat.u32 r0, r0, 1; -> add.sat.u32 is no form of add
            cvt.rn.f32.f16 r0, r1; -> no form of cvt
            add.u32 r0, r1; -> takes the operands d, a, b
            add.u32 r0, d1, 1; -> d1 is a .b64, where a .u32 is needed
            { .reg .f32 f; add.u32 r0, f, 1; } -> f is a .f32
            add.f32 r0, r0, 1; -> an operand is no .f32
            mov.u32 r4, 1; -> r4 is not declared
            { .reg .b32 inner; } mov.u32 inner, 1; -> inner is not declared
            bra nowhere; -> nowhere is not declared
            twice: twice: ret; -> twice is declared twice
            @r0 ret; -> r0 is a .b32, where a .pred is needed
            mov.u32 r0 1; -> syntax error
            mov.u32 r0, 1/0; -> divides by zero
            st.param.u64 [out], d0; -> cannot be written
            ld.shared.u32 r0, [out]; -> lies in .param
            ld.v2.u32 {r0}, [d0]; -> expected 2 elements
            elect.sync r0|p, -1; -> needs at least PTX 8.0, sm_90
            wgmma.fence.sync.aligned; -> sm_90
            shfl.idx.b32 r0, r0, 0, 31; -> needs .sync
            mov.u64 d0, %heap; -> %heap is not declared
            .reg .b32 many<999999999>; -> passes the limit
            .local .b8 huge[1 << 50]; -> at most
            """)
    void badCodeIsRefusedWithItsKernelAndLine(String code, String message) {
        assertFails(Status.INVALID_PTX, message, () -> fixture.load(HEADER + kernel("k", code)));
        assertFails(Status.INVALID_PTX, "kernel k, line 5: ", () -> fixture.load(HEADER + kernel("k", code)));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            .entry k() { ret; -> never closed
            /* open -> never closed
            .entry k() {} .entry k() {} -> already defined
            .func f(); -> declared but never defined
            .extern .func f(); .entry k() { call f; } -> used but not defined
            .func f(.reg .b32 a) {} .entry k() { call f; } -> takes 1 arguments
            .extern .global .u32 g = 1; -> cannot be defined here
            .global .u32 g[]; -> has no size
            .global .u32 g[1] = {1, 2}; -> shape
            .global .u64 g = absent; -> absent, which is not declared
            .const .b8 big[65537]; -> constant memory
            .entry k() { .shared .b8 s[49153]; st.shared.u8 [s], 0; } -> shared memory
            .entry k() .reqntid 32 .maxntid 32 {} -> both
            .entry k() .fast {} -> unknown directive
            """)
    void badItemsAreRefusedWithTheirLine(String items, String message) {
        assertFails(Status.INVALID_PTX, message, () -> fixture.load(HEADER + items));
        assertFails(Status.INVALID_PTX, "line 4: ", () -> fixture.load(HEADER + items));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain words | INVALID_IMAGE | no PTX
            .version 7.0 | INVALID_PTX | .target
            .version 9.5 .target sm_75 | UNSUPPORTED_PTX_VERSION | newer than 9.4
            .version 6.0 .target sm_75 | INVALID_PTX | needs .version 6.3
            .version 7.0 .target sm_999 | INVALID_PTX | unknown target
            .version 7.0 .target sm_52 .address_size 32 | INVALID_PTX | 64
            """)
    void badHeadersAreRefused(String text, Status status, String message) {
        assertFails(status, message, () -> fixture.load(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wgmma.fence.sync.aligned",
                "barrier.cluster.arrive",
                "tcgen05.wait::ld.sync.aligned",
                "cp.async.bulk.commit_group"
            })
    void anInstructionThatHeddleLacksFailsOnlyItsKernel(String instruction) {
        CodeModule module = fixture.load(".version 8.8\n.target sm_100a\n.address_size 64\n"
                + kernel("new", instruction + ";") + kernel("old", "griddepcontrol.wait; elect.sync r0|p, -1;"));

        assertThat(module.kernel("old").orElseThrow().lower().signature().ptxTarget())
                .isEqualTo(100);
        Kernel lacking = module.kernel("new").orElseThrow();
        assertThat(lacking.signature().parameters()).hasSize(1);
        assertFails(Status.NOT_SUPPORTED, "kernel new, line 5: " + instruction, lacking::lower);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .texref | filter_mode = linear | tex.1d.v4.s32.s32 {r0, r1, r2, r3}, [ref, {r0}];
            .texref | normalized_coords = 1 | mov.u64 d0, ref;
            .samplerref | addr_mode_0 = wrap, filter_mode = nearest | mov.u64 d0, ref;
            .surfref | width = 4 | suq.width.b32 r0, [ref];
            """)
    void anInitialisedReferenceFailsOnlyTheKernelsThatUseIt(String type, String fields, String use) {
        CodeModule module = fixture.load(HEADER
                + ".global %s ref = { %s }, plain;\n".formatted(type, fields)
                + kernel("user", use)
                + kernel("other", use.replace("ref", "plain")));

        assertThat(module.kernel("other").orElseThrow().lower().signature().parameters())
                .hasSize(1);
        assertFails(
                Status.NOT_SUPPORTED,
                "kernel user, line 6: the initialiser of the reference ref is not supported",
                module.kernel("user").orElseThrow()::lower);
    }

    @Test
    void aKernelThatNeedsClustersFails() {
        CodeModule module = fixture.load(".version 8.0 .target sm_90 .entry k() .reqnctapercluster 2 {}");
        assertFails(
                Status.NOT_SUPPORTED, ".reqnctapercluster", module.kernel("k").orElseThrow()::lower);
    }

    @Test
    void linesAreCountedThroughCommentsAndCarriageReturns() {
        String text = "\uFEFF// größer }\n/* {\n */" + HEADER + ".file 1 \"a {\\\" b.cu\"\n"
                + kernel("good", "// }\n.pragma \"}\";") + kernel("bad", "/* \n */ nonsense;");
        assertFails(Status.INVALID_PTX, "kernel bad, line 13: ", () -> fixture.load(text.replace("\n", "\r\n")));
    }

    @Test
    void damagedTextNeverEscapesAsAnotherException() {
        String[] words = (HEADER + """
                .global .u64 table [ 2 ] = { f , 0 } ; .const .v2 .u16 c = { 1 , 2 } ; .extern .shared .b8 s [ ] ;
                .func ( .reg .b32 x ) f ( .param .b32 a ) { ld.param.u32 x , [ a + 0 ] ; } .func g ( ) { }
                """ + kernel("k", """
                .param .b32 a ; .reg .v2 .b32 v ; .reg .b16 h ; T : .branchtargets L , L ; L : @ ! p brx.idx r0 , T ;
                P : .callprototype ( .reg .b32 _ ) _ ( .param .b32 _ ) ; call ( r0 ) , d0 , ( a ) , P ; call g ;
                call ( r1 ) , f , ( 1 ) ; mov.b64 d0 , { r0 , r1 } ; ld.const.v2.u16 { h , h } , [ c ] ;
                setp.lt.s32 p | p , v.x , %tid.x ; atom.add.u32 r0 , [ s + 4 ] , 1 ; mov.u64 d1 , table [ 1 ] ;
                vadd.u32.u32.u32 r0.h0 , r1.b1 , r2 , r3 ; shfl.sync.up.b32 r0 | p , r0 , 1 , 0 , - 1 ;
                cp.async.ca.shared.global [ r0 ] , [ d0 ] , 4 , r1 ; mbarrier.arrive.b64 d0 , [ d0 ] ;""")).split("\\s+", -1);
        assertThat(fixture.load(String.join(" ", words)).kernelNames()).containsExactly("k");
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            String[] damaged = words.clone();
            for (int i = random.nextInt(2); i >= 0; i--) {
                damaged[random.nextInt(words.length)] =
                        random.nextInt(4) == 0 ? "" : words[random.nextInt(words.length)];
            }
            try {
                new Fixture().load(String.join(" ", damaged)).kernel("k").ifPresent(Kernel::lower);
            } catch (HeddleException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(8_000, 9_999);
    }
}
