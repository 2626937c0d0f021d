package dev.heddle.ptx.image;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** NVIDIA's machine code, in ELF. Built with {@code -lineinfo} or {@code -G}, it also holds the PTX it came from. */
final class Cubin {
    /** A linker adds a number to this name. */
    private static final String PTX_SECTION = ".nv_debug_ptx_txt";

    private Cubin() {}

    /** The PTX of each unit that was linked into the cubin, if it is there. */
    static List<Payload> units(MemorySegment elf) {
        List<Payload> units = new ArrayList<>();
        for (MemorySegment lines : Elf.sections(elf, PTX_SECTION)) {
            units.add(text(lines));
        }
        return units;
    }

    /** Each kernel has a bank of constants for its parameters, which other functions have not. */
    static List<String> kernels(MemorySegment elf) {
        return Elf.namesAfter(elf, ".nv.constant0.");
    }

    /** The section ends each line with a NUL. */
    private static Payload text(MemorySegment lines) {
        byte[] text = Payload.plain(lines).bytes();
        for (int i = 0; i < text.length; i++) {
            if (text[i] == 0) {
                text[i] = '\n';
            }
        }
        return Payload.plain(MemorySegment.ofArray(text));
    }
}
