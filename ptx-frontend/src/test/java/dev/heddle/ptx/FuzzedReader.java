package dev.heddle.ptx;

import dev.heddle.api.HeddleException;
import dev.heddle.api.frontend.Binding;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * What Jazzer calls. Any exception but a {@link HeddleException} is a finding, and so is a read past the input's end,
 * which its segment turns into one.
 */
public final class FuzzedReader {
    private FuzzedReader() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        MemorySegment file = MemorySegment.ofArray(bytes);
        Frontend frontend = new Fixture().frontend;
        mayFail(() -> frontend.loadAll(file).forEach(FuzzedReader::read));
        mayFail(() -> frontend.survey(file).parts().forEach(part -> part.machineKernels()));
        mayFail(() -> frontend.usesTextures(file));
        mayFail(() -> read(frontend.load(MemorySegment.ofArray(frontend.link(List.of(file))), true)));
        if (!frontend.isBinary(file)) {
            // In a fatbin, PTX is not checked before it is used.
            byte[] fatbin = MadeUpImages.fatbin(MadeUpImages.entry(MadeUpImages.PTX, 80, 0, bytes));
            mayFail(() -> read(frontend.load(MemorySegment.ofArray(fatbin), true)));
        }
    }

    private static void read(CodeModule module) {
        for (String name : module.kernelNames()) {
            mayFail(() -> module.kernel(name).orElseThrow().signature().bindings().stream()
                    .map(Binding::variable)
                    .forEach(module::variable));
        }
    }

    private static void mayFail(Runnable action) {
        try {
            action.run();
        } catch (HeddleException _) {
            // An error code is a right answer to bad input.
        }
    }
}
