package dev.heddle.ptx.image;

import dev.heddle.api.frontend.Survey;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.ptx.syntax.Limits;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Tells the kinds of image apart, and takes the PTX out of each. */
public final class Images {
    private static final long WRAPPER_MAGIC = 0x466243B1L;
    private static final int WRAPPER_BYTES = 24;
    /** The wrapper of a program linked with {@code -rdc=true}, which lists a container for each unit. */
    private static final int RELOCATABLE = 2;

    private final int capability;
    private final Codec zstd;

    /**  Where there is a choice, takes the PTX that suits a compute capability such as 86. */
    public Images(Supplier<NativeLibrary> zstdLibrary, int capability) {
        zstd = new Zstd(zstdLibrary);
        this.capability = capability;
    }

    public static long measure(long address) {
        MemorySegment image = at(address);
        long magic = magic(image);
        if (magic == WRAPPER_MAGIC) {
            return WRAPPER_BYTES;
        }
        if (magic == Fatbin.MAGIC) {
            return Fatbin.length(image);
        }
        return magic == Elf.MAGIC ? Elf.length(image) : textLength(image) + 1;
    }

    public static boolean isText(MemorySegment image) {
        long magic = magic(image);
        return magic != WRAPPER_MAGIC && magic != Fatbin.MAGIC && magic != Elf.MAGIC;
    }

    /** The PTX units that make up an image's module; none if it has only machine code. */
    public List<Payload> units(MemorySegment image) {
        long magic = magic(image);
        if (magic == WRAPPER_MAGIC) {
            return wrapped(image);
        }
        if (magic == Fatbin.MAGIC) {
            return new Fatbin(image).units(capability, zstd);
        }
        return magic == Elf.MAGIC ? Cubin.units(image) : List.of(Payload.plain(image.asSlice(0, textLength(image))));
    }

    /** The kernels of an image's machine code. */
    public List<String> machineKernels(MemorySegment image) {
        long magic = magic(image);
        MemorySegment cubin = magic == Fatbin.MAGIC ? new Fatbin(image).cubin(capability, zstd) : image;
        return cubin != null && magic(cubin) == Elf.MAGIC ? Cubin.kernels(cubin) : List.of();
    }

    /** Whether it is one of the host's programs, objects or libraries. */
    public static boolean isHosts(MemorySegment file) {
        return HostFiles.isOne(file);
    }

    public static Survey.Linkage linkageOf(MemorySegment file) {
        return HostFiles.isObject(file) ? HostFiles.linkage(file) : Survey.Linkage.NONE;
    }

    /** The images that an input of a link stands for: those in a host object or library, or else the input itself. */
    public static List<MemorySegment> ofLinkInput(MemorySegment input) {
        return HostFiles.isOne(input) ? HostFiles.containers(input) : List.of(input);
    }

    private List<Payload> wrapped(MemorySegment wrapper) {
        if (!wrapper.isNative() || Fields.read(wrapper, 8, 8) == 0) {
            throw Fields.damaged();
        }
        List<Payload> units = new ArrayList<>();
        if (Fields.read(wrapper, 4, 4) == RELOCATABLE && Fields.read(wrapper, 16, 8) != 0) {
            MemorySegment containers = at(Fields.read(wrapper, 16, 8));
            for (long offset = 0; Fields.read(containers, offset, 8) != 0; offset += 8) {
                units.addAll(new Fatbin(at(Fields.read(containers, offset, 8))).units(capability, zstd));
            }
        }
        return units.isEmpty() ? new Fatbin(at(Fields.read(wrapper, 8, 8))).units(capability, zstd) : units;
    }

    /** The images in a file that is not text, grouped by the module that they are linked into. */
    public static List<List<MemorySegment>> modulesOf(MemorySegment file) {
        boolean isHosts = HostFiles.isOne(file);
        List<List<MemorySegment>> modules = new ArrayList<>();
        for (MemorySegment image : isHosts ? HostFiles.wholeModules(file) : split(file)) {
            modules.add(List.of(image));
        }
        List<MemorySegment> relocatable = isHosts ? HostFiles.containers(file) : List.of();
        if (!relocatable.isEmpty()) {
            modules.add(relocatable);
        }
        return modules;
    }

    /** The containers of a file of joined fatbins, which zeros may pad; any other image as it is. */
    static List<MemorySegment> split(MemorySegment file) {
        if (magic(file) != Fatbin.MAGIC) {
            return List.of(requireSelfContained(file));
        }
        List<MemorySegment> containers = new ArrayList<>();
        long offset = 0;
        while (offset < file.byteSize()) {
            if (Fields.read(file, offset, 1) == 0) {
                offset++;
            } else {
                containers.add(Fields.slice(file, offset, Fatbin.length(file.asSlice(offset))));
                offset += containers.getLast().byteSize();
            }
        }
        return containers;
    }

    /** The addresses in a wrapper mean nothing in a file. */
    private static MemorySegment requireSelfContained(MemorySegment file) {
        if (magic(file) == WRAPPER_MAGIC) {
            throw Fields.damaged();
        }
        return file;
    }

    /** One image of several PTX texts. */
    public static byte[] join(List<byte[]> texts) {
        return texts.size() == 1 ? Arrays.copyOf(texts.getFirst(), texts.getFirst().length + 1) : Fatbin.ofUnits(texts);
    }

    /** No magic number holds a NUL, so this stops at one and never reads past the end of a short text. */
    static long magic(MemorySegment image) {
        for (int i = 0; i < 4; i++) {
            if (i == image.byteSize() || Fields.read(image, i, 1) == 0) {
                return 0;
            }
        }
        return Fields.read(image, 0, 4);
    }

    /** Stops looking one byte past the limit, which {@link Payload} then enforces. */
    private static long textLength(MemorySegment image) {
        int limit = (int) Math.min(image.byteSize(), Limits.MODULE_BYTES + 1L);
        ByteBuffer bytes = image.asSlice(0, limit).asByteBuffer();
        int length = 0;
        while (length < limit && bytes.get(length) != 0) {
            length++;
        }
        return length;
    }

    private static MemorySegment at(long address) {
        return NativeMemory.at(address, Long.MAX_VALUE - address);
    }
}
