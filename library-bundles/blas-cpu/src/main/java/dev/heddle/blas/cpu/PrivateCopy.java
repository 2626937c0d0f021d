package dev.heddle.blas.cpu;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/**
 * A step of the build, which keeps our OpenBLAS apart from the program's. The loader would give a program that asks for
 * {@code libopenblas.so.0} or {@code libgfortran.so.5} our builds if they were loaded first, so they get other names.
 * They also lose their destructors, which would free OpenBLAS's buffers under a worker when the program exits.
 */
public final class PrivateCopy {
    static final String OPENBLAS = "libheddleblas.so";
    static final String QUADMATH = "libheddlequad.so";

    /** Each new name is as long as the old. */
    private static final Map<String, String> NAMES =
            Map.of("libopenblas.so.0", OPENBLAS, "libgfortran.so.5", "libheddlefort.so", "libquadmath.so.0", QUADMATH);

    private static final int SECTION_HEADER_BYTES = 64;
    private static final int DYNAMIC_SECTION = 6;
    private static final int ENTRY_BYTES = 16;
    private static final int NEEDED = 1;
    private static final int SONAME = 14;
    private static final int DESTRUCTORS_BYTES = 28;

    private PrivateCopy() {}

    /** Replaces the libraries that have been unpacked into the folder that the one argument names. */
    public static void main(String[] arguments) throws IOException {
        for (Map.Entry<String, String> name : NAMES.entrySet()) {
            Path file = Path.of(arguments[0], name.getKey());
            if (Files.exists(file)) {
                byte[] library = Files.readAllBytes(file);
                edit(ByteBuffer.wrap(library).order(ByteOrder.LITTLE_ENDIAN));
                Files.move(
                        Files.write(file, library),
                        file.resolveSibling(name.getValue()),
                        StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private static void edit(ByteBuffer elf) {
        int headers = (int) elf.getLong(0x28);
        int header = headers;
        while (elf.getInt(header + 4) != DYNAMIC_SECTION) {
            header += SECTION_HEADER_BYTES;
        }
        int strings = (int) elf.getLong(headers + elf.getInt(header + 40) * SECTION_HEADER_BYTES + 24);
        for (int entry = (int) elf.getLong(header + 24); elf.getLong(entry) != 0; entry += ENTRY_BYTES) {
            long tag = elf.getLong(entry);
            if (tag == NEEDED || tag == SONAME) {
                int at = strings + (int) elf.getLong(entry + Long.BYTES);
                String name = MemorySegment.ofBuffer(elf).getString(at);
                elf.put(at, NAMES.getOrDefault(name, name).getBytes(StandardCharsets.UTF_8));
            } else if (tag == DESTRUCTORS_BYTES) {
                elf.putLong(entry + Long.BYTES, 0);
            }
        }
    }
}
