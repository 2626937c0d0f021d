package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Loads a relocatable x86-64 ELF object into executable memory, so that a warm start needs no LLVM. */
final class ObjectLoader {
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int RELOCATION_BYTES = 24;
    private static final int SYMBOL_TABLE = 2;
    private static final int RELOCATIONS = 4;
    private static final int FLAG_ALLOCATED = 2;
    private static final int SOURCE_FILE = 4;
    private static final int R_X86_64_PC32 = 2;
    private static final int R_X86_64_PLT32 = 4;

    private record Section(int type, boolean loaded, int offset, int bytes, int link, int info, int placedAt) {}

    private final ByteBuffer file;
    private final List<Section> sections = new ArrayList<>();
    private final Section symbols;
    private final int bytes;

    ObjectLoader(byte[] object) {
        file = ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN);
        int table = (int) file.getLong(0x28);
        int end = 0;
        Section symbolTable = null;
        for (int i = 0; i < file.getChar(0x3c); i++) {
            int header = table + i * SECTION_HEADER_BYTES;
            int alignment = Math.max(1, (int) file.getLong(header + 48));
            Section section = new Section(
                    file.getInt(header + 4),
                    (file.getLong(header + 8) & FLAG_ALLOCATED) != 0,
                    (int) file.getLong(header + 24),
                    (int) file.getLong(header + 32),
                    file.getInt(header + 40),
                    file.getInt(header + 44),
                    Math.ceilDiv(end, alignment) * alignment);
            sections.add(section);
            end = section.loaded() ? section.placedAt() + section.bytes() : end;
            symbolTable = section.type() == SYMBOL_TABLE ? section : symbolTable;
        }
        symbols = Objects.requireNonNull(symbolTable, "the object has no symbols");
        bytes = end;
    }

    /** The sections side by side and linked to each other. The result runs at any page's start. */
    byte[] image() {
        ByteBuffer image = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (Section section : sections) {
            if (section.loaded()) {
                image.put(section.placedAt(), file, section.offset(), section.bytes());
            }
        }
        for (Section section : sections) {
            if (section.type() == RELOCATIONS && sections.get(section.info()).loaded()) {
                relocate(image, section);
            }
        }
        return image.array();
    }

    /** Where a symbol lies in the {@link #image}. */
    int find(String name) {
        for (int symbol = 0; symbol < symbols.bytes() / SYMBOL_BYTES; symbol++) {
            if (!isSourceFile(symbol) && name(symbol).equals(name)) {
                return position(symbol);
            }
        }
        throw failure("it does not define " + name);
    }

    /** The name of the source file is a symbol too, and a kernel may have the same. */
    private boolean isSourceFile(int symbol) {
        return (file.get(symbols.offset() + symbol * SYMBOL_BYTES + 4) & 0xf) == SOURCE_FILE;
    }

    private void relocate(ByteBuffer image, Section relocations) {
        int target = sections.get(relocations.info()).placedAt();
        for (int at = 0; at < relocations.bytes(); at += RELOCATION_BYTES) {
            int entry = relocations.offset() + at;
            int place = target + (int) file.getLong(entry);
            int kind = file.getInt(entry + 8);
            int symbol = position(file.getInt(entry + 12));
            if (kind != R_X86_64_PC32 && kind != R_X86_64_PLT32) {
                throw failure("it has a relocation of type " + kind);
            }
            image.putInt(place, symbol + (int) file.getLong(entry + 16) - place);
        }
    }

    private int position(int symbol) {
        int entry = symbols.offset() + symbol * SYMBOL_BYTES;
        int section = file.getChar(entry + 6);
        if (section == 0) {
            throw failure("it calls " + name(symbol));
        }
        return sections.get(section).placedAt() + (int) file.getLong(entry + 8);
    }

    private String name(int symbol) {
        int start = sections.get(symbols.link()).offset() + file.getInt(symbols.offset() + symbol * SYMBOL_BYTES);
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.UTF_8);
    }

    private static HeddleException failure(String reason) {
        return new HeddleException(
                Status.UNKNOWN, "cannot load a compiled kernel, which is a bug in Heddle: " + reason);
    }
}
