package dev.heddle.ptx.image;

import dev.heddle.api.frontend.Survey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables through which a host's program or library talks to the dynamic loader. */
final class DynamicSections {
    private static final int ENTRY_BYTES = 16;
    private static final long NEEDED = 1;
    private static final long SONAME = 14;
    private static final long RPATH = 15;
    private static final long RUNPATH = 29;

    private static final int SYMBOL_BYTES = 24;
    private static final int WEAK = 2;
    private static final long VERSION_INDEX = 0x7fff;

    /** The longest path, and far more than any name of CUDA's. */
    private static final int MOST_NAME_BYTES = 4096;

    private static final int SCANNED_AT_ONCE = 1 << 24;
    private static final Pattern LIBRARY_NAME = Pattern.compile("lib[\\w-]{1,40}\\.so(\\.\\d{1,3})?");

    private final MemorySegment elf;
    private final MemorySegment strings;

    private DynamicSections(MemorySegment elf) {
        this.elf = elf;
        this.strings = section(".dynstr");
    }

    static Survey.Linkage read(MemorySegment elf) {
        DynamicSections sections = new DynamicSections(elf);
        List<String> searchPath = Stream.of(RPATH, RUNPATH)
                .flatMap(tag -> sections.entries(tag).stream())
                .flatMap(path -> Stream.of(path.split(":")))
                .toList();
        return new Survey.Linkage(
                sections.entries(SONAME).stream().findFirst().orElse(""),
                sections.entries(NEEDED),
                searchPath,
                sections.imports(),
                sections.mentionedLibraries());
    }

    private List<String> entries(long tag) {
        MemorySegment table = section(".dynamic");
        List<String> values = new ArrayList<>();
        for (long at = 0; at < table.byteSize() && Fields.read(table, at, 8) != 0; at += ENTRY_BYTES) {
            if (Fields.read(table, at, 8) == tag) {
                values.add(name(Fields.read(table, at + 8, 8)));
            }
        }
        return values;
    }

    /** A program does without a weak symbol that nothing defines. */
    private Map<String, String> imports() {
        MemorySegment symbols = section(".dynsym");
        MemorySegment versions = section(".gnu.version");
        Map<Long, String> libraries = librariesOfVersions();
        Map<String, String> imports = new HashMap<>();
        for (long index = 1; index < symbols.byteSize() / SYMBOL_BYTES; index++) {
            MemorySegment symbol = symbols.asSlice(index * SYMBOL_BYTES);
            if (Fields.read(symbol, 6, 2) == 0 && Fields.read(symbol, 4, 1) >> 4 != WEAK) {
                long version = libraries.isEmpty() ? 0 : Fields.read(versions, 2 * index, 2) & VERSION_INDEX;
                imports.put(name(Fields.read(symbol, 0, 4)), libraries.getOrDefault(version, ""));
            }
        }
        return imports;
    }

    /** A chain of libraries, each with a chain of versions. */
    private Map<Long, String> librariesOfVersions() {
        MemorySegment table = section(".gnu.version_r");
        Map<Long, String> libraries = new HashMap<>();
        for (long library = 0; library < table.byteSize(); library = next(table, library)) {
            String file = name(Fields.read(table, library + 4, 4));
            for (long version = library + Fields.read(table, library + 8, 4);
                    version < table.byteSize();
                    version = next(table, version)) {
                if (libraries.put(Fields.read(table, version + 6, 2), file) != null) {
                    throw Fields.damaged();
                }
            }
        }
        return libraries;
    }

    private static long next(MemorySegment table, long link) {
        long step = Fields.read(table, link + 12, 4);
        return step == 0 ? table.byteSize() : link + step;
    }

    private Set<String> mentionedLibraries() {
        MemorySegment constants = section(".rodata");
        Set<String> names = new HashSet<>();
        for (long at = 0; at < constants.byteSize(); at += SCANNED_AT_ONCE) {
            long bytes = Math.min(SCANNED_AT_ONCE + MOST_NAME_BYTES, constants.byteSize() - at);
            byte[] piece = constants.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE);
            LIBRARY_NAME
                    .matcher(new String(piece, StandardCharsets.ISO_8859_1))
                    .results()
                    .map(MatchResult::group)
                    .forEach(names::add);
        }
        return names;
    }

    private String name(long offset) {
        return Fields.string(strings, offset, MOST_NAME_BYTES);
    }

    private MemorySegment section(String name) {
        return Elf.sections(elf, name + '\0').stream().findFirst().orElse(MemorySegment.NULL);
    }
}
