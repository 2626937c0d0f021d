package dev.heddle.ptx.image;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The sections of a 64-bit ELF file, which is a cubin or one of the host's objects. */
final class Elf {
    static final long MAGIC = 0x464C457FL;

    private static final int CLASS_64 = 2;
    private static final int MACHINE_X86_64 = 62;
    private static final int MACHINE_CUDA = 190;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int NO_BITS = 8;
    private static final int MOST_NAME_BYTES = 1 << 14;

    private Elf() {}

    static boolean isCubin(MemorySegment elf) {
        return Fields.read(elf, 18, 2) == MACHINE_CUDA;
    }

    static boolean isForThisHost(MemorySegment elf) {
        return Fields.read(elf, 18, 2) == MACHINE_X86_64;
    }

    static long length(MemorySegment elf) {
        long programHeadersEnd = Fields.read(elf, 32, 8) + Fields.read(elf, 54, 2) * Fields.read(elf, 56, 2);
        long end = Math.max(programHeadersEnd, Fields.read(elf, 40, 8) + SECTION_HEADER_BYTES * sectionCount(elf));
        for (long i = 0; i < sectionCount(elf); i++) {
            MemorySegment header = sectionHeader(elf, i);
            if (Fields.read(header, 4, 4) != NO_BITS) {
                end = Math.max(end, Fields.read(header, 24, 8) + Fields.read(header, 32, 8));
            }
        }
        return end;
    }

    /** The contents of the sections whose names start with a prefix. */
    static List<MemorySegment> sections(MemorySegment elf, String prefix) {
        if (Fields.read(elf, 4, 1) != CLASS_64 || sectionCount(elf) == 0) {
            return List.of();
        }
        MemorySegment wanted = MemorySegment.ofArray(prefix.getBytes(StandardCharsets.US_ASCII));
        MemorySegment names = contents(elf, sectionHeader(elf, Fields.read(elf, 62, 2)));
        List<MemorySegment> sections = new ArrayList<>();
        long room = elf.byteSize();
        for (long i = 0; i < sectionCount(elf); i++) {
            MemorySegment header = sectionHeader(elf, i);
            if (Fields.holds(names, Fields.read(header, 0, 4), wanted) && Fields.read(header, 4, 4) != NO_BITS) {
                sections.add(contents(elf, header));
                room -= sections.getLast().byteSize();
                if (room < 0) {
                    throw Fields.damaged();
                }
            }
        }
        return sections;
    }

    /** The rest of each section's name that starts with a prefix. */
    static List<String> namesAfter(MemorySegment elf, String prefix) {
        MemorySegment wanted = MemorySegment.ofArray(prefix.getBytes(StandardCharsets.US_ASCII));
        List<String> found = new ArrayList<>();
        for (long i = 0; i < sectionCount(elf); i++) {
            MemorySegment names = contents(elf, sectionHeader(elf, Fields.read(elf, 62, 2)));
            long name = Fields.read(sectionHeader(elf, i), 0, 4);
            if (Fields.holds(names, name, wanted)) {
                found.add(Fields.string(names, name + wanted.byteSize(), MOST_NAME_BYTES));
            }
        }
        return found;
    }

    static long sectionCount(MemorySegment elf) {
        return Fields.read(elf, 60, 2);
    }

    private static MemorySegment sectionHeader(MemorySegment elf, long index) {
        return Fields.slice(elf, Fields.read(elf, 40, 8) + index * SECTION_HEADER_BYTES, SECTION_HEADER_BYTES);
    }

    private static MemorySegment contents(MemorySegment elf, MemorySegment header) {
        return Fields.slice(elf, Fields.read(header, 24, 8), Fields.read(header, 32, 8));
    }
}
