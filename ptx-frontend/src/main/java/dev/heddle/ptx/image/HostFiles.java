package dev.heddle.ptx.image;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.Survey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The host's programs, objects and libraries, in which nvcc leaves device code. */
final class HostFiles {
    private static final String LINKED_CODE = ".nv_fatbin";
    private static final String RELOCATABLE_CODE = "__nv_relfatbin";
    private static final MemorySegment ARCHIVE_MAGIC = ascii("!<arch>\n");
    private static final int MEMBER_HEADER_BYTES = 60;
    private static final int NAME_BYTES = 16;
    private static final int SIZE_OFFSET = 48;
    private static final int SIZE_DIGITS = 10;
    /** The member that lists the names of more than 15 characters. */
    private static final String LONG_NAMES = "//";
    /** The one member of libcudadevrt.a. It calls into NVIDIA's driver, and Heddle's device library stands for it. */
    private static final MemorySegment DEVICE_RUNTIME = ascii("cuda_device_runtime.o/");

    private HostFiles() {}

    static boolean isOne(MemorySegment file) {
        return Fields.holds(file, 0, ARCHIVE_MAGIC) || isObject(file);
    }

    /** Fails for a file whose needs would go unseen, or could not be met. */
    static Survey.Linkage linkage(MemorySegment object) {
        if (!Elf.isForThisHost(object)) {
            throw new HeddleException(Status.INVALID_IMAGE, "it is for another processor than x86-64");
        }
        if (Elf.sectionCount(object) == 0) {
            throw new HeddleException(Status.INVALID_IMAGE, "it is packed, or stripped of its table of sections");
        }
        return DynamicSections.read(object);
    }

    /** The fatbin containers that need no linking, of an object or of all objects in a library. */
    static List<MemorySegment> wholeModules(MemorySegment file) {
        return containers(file, LINKED_CODE);
    }

    /** Likewise those that are to be linked. */
    static List<MemorySegment> containers(MemorySegment file) {
        return containers(file, RELOCATABLE_CODE);
    }

    private static List<MemorySegment> containers(MemorySegment file, String sectionName) {
        List<MemorySegment> containers = new ArrayList<>();
        for (MemorySegment object : isObject(file) ? List.of(file) : objects(file)) {
            for (MemorySegment section : Elf.sections(object, sectionName)) {
                if (Images.magic(section) == Fatbin.MAGIC) {
                    containers.addAll(Images.split(section));
                }
            }
        }
        return containers;
    }

    static boolean isObject(MemorySegment file) {
        return Images.magic(file) == Elf.MAGIC && !Elf.isCubin(file);
    }

    private static List<MemorySegment> objects(MemorySegment archive) {
        List<MemorySegment> objects = new ArrayList<>();
        MemorySegment longNames = MemorySegment.NULL;
        long offset = ARCHIVE_MAGIC.byteSize();
        while (offset < archive.byteSize()) {
            String name = text(archive, offset, NAME_BYTES);
            long bytes = number(text(archive, offset + SIZE_OFFSET, SIZE_DIGITS));
            MemorySegment member = Fields.slice(archive, offset + MEMBER_HEADER_BYTES, bytes);
            if (name.equals(LONG_NAMES)) {
                longNames = member;
            } else if (isObject(member)
                    && !(name.startsWith("/") && Fields.holds(longNames, number(name.substring(1)), DEVICE_RUNTIME))) {
                objects.add(member);
            }
            offset += MEMBER_HEADER_BYTES + bytes + bytes % 2;
        }
        return objects;
    }

    private static String text(MemorySegment archive, long offset, int bytes) {
        byte[] field = Fields.slice(archive, offset, bytes).toArray(ValueLayout.JAVA_BYTE);
        return new String(field, StandardCharsets.US_ASCII).strip();
    }

    private static long number(String digits) {
        try {
            return Long.parseUnsignedLong(digits);
        } catch (NumberFormatException _) {
            throw Fields.damaged();
        }
    }

    private static MemorySegment ascii(String text) {
        return MemorySegment.ofArray(text.getBytes(StandardCharsets.US_ASCII));
    }
}
