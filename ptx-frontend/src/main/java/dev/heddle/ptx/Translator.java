package dev.heddle.ptx;

import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.ptx.image.Payload;
import dev.heddle.ptx.isa.Families;
import dev.heddle.ptx.link.AccessPlaces;
import dev.heddle.ptx.link.InitialValue;
import dev.heddle.ptx.link.LinkedUnits;
import dev.heddle.ptx.link.Symbol;
import dev.heddle.ptx.link.Unit;
import dev.heddle.ptx.lower.LoweredKernel;
import dev.heddle.ptx.lower.ProgramLowering;
import dev.heddle.ptx.syntax.Item;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** The way from a module's stored PTX to its variables and kernels, which only a cold start takes. Thread-safe. */
final class Translator {
    private static final String SAMPLE = """
            .version 7.0 .target sm_52 .const .u32 c[1] = {1};
            .entry k(.param .u64 p) { .reg .b64 d<1>; L: ld.param.u64 d0, [p+0]; add.u64 d0, d0, 1; bra L; }
            """;
    private static final AtomicBoolean WARMING = new AtomicBoolean();

    private final LinkedUnits program;

    Translator(List<Payload> payloads) {
        if (!WARMING.getAndSet(true)) {
            Thread.ofPlatform().name("heddle-parser-warm-up").daemon().start(Translator::warmUp);
        }
        List<Unit> units = new ArrayList<>();
        for (Payload payload : payloads) {
            units.add(new Unit(payload.bytes()));
        }
        program = new LinkedUnits(units);
    }

    /** Loads the parser, the tables and the lowering while the first module is decompressed and outlined. */
    private static void warmUp() {
        new Translator(List.of(Payload.plain(MemorySegment.ofArray(SAMPLE.getBytes(StandardCharsets.US_ASCII)))))
                .lower("k");
    }

    void verify(Verifier.Role role) {
        new Verifier(program, role).verify();
    }

    Set<String> kernels() {
        return program.kernels().keySet();
    }

    Contents contents() {
        List<ModuleVariable> constants = new ArrayList<>();
        for (Symbol variable : program.variables().values()) {
            if (variable.kind() == Item.Kind.CONSTANT) {
                constants.add(InitialValue.of(program, variable));
            }
        }
        return new Contents(kernels(), program.variables().keySet(), program.bankBytes(), constants);
    }

    ModuleVariable variable(String name) {
        return InitialValue.of(
                program, Objects.requireNonNull(program.variables().get(name)));
    }

    List<String> describeAccess(String kernel, int line) {
        return AccessPlaces.of(program, Objects.requireNonNull(program.kernels().get(kernel)), line);
    }

    LoweredKernel lower(String name) {
        Symbol kernel = Objects.requireNonNull(program.kernels().get(name));
        return new ProgramLowering(program, Families.INSTRUCTION_SET, kernel).lowerWithCallees();
    }
}
