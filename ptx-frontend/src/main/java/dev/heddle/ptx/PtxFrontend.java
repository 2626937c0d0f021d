package dev.heddle.ptx;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Survey;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.ptx.image.Images;
import dev.heddle.ptx.image.Payload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads and links PTX, wherever in an image it lies. */
public final class PtxFrontend implements Frontend {
    private final KernelCache cache;
    private final Images images;

    /** A frontend for devices that report a compute capability such as 86. */
    public PtxFrontend(KernelCache cache, Supplier<NativeLibrary> zstdLibrary, int capability) {
        this.cache = cache;
        images = new Images(zstdLibrary, capability);
    }

    @Override
    public long measure(long address) {
        return Images.measure(address);
    }

    @Override
    public CodeModule load(MemorySegment image, boolean preserved) {
        List<Payload> units = new ArrayList<>();
        for (Payload unit : unitsOf(image)) {
            units.add(preserved ? unit : unit.copy());
        }
        PtxModule module = new PtxModule(units, cache);
        if (Images.isText(image)) {
            module.verify(Verifier.Role.MODULE);
        }
        return module;
    }

    @Override
    public boolean isBinary(MemorySegment start) {
        return !Images.isText(start);
    }

    @Override
    public List<CodeModule> loadAll(MemorySegment file) {
        if (Images.isText(file)) {
            return List.of(load(file, true));
        }
        List<List<MemorySegment>> groups = Images.modulesOf(file);
        List<CodeModule> modules = new ArrayList<>();
        for (List<MemorySegment> group : groups) {
            List<Payload> units = new ArrayList<>();
            for (MemorySegment image : group) {
                units.addAll(images.units(image));
            }
            if (!units.isEmpty()) {
                modules.add(new PtxModule(units, cache));
            }
        }
        if (modules.isEmpty() && !groups.isEmpty()) {
            throw noPtx();
        }
        return modules;
    }

    @Override
    public Survey survey(MemorySegment file) {
        if (Images.isText(file) && !Images.isHosts(file)) {
            load(file, true);
        }
        return new Survey(
                Images.linkageOf(file),
                Images.modulesOf(file).stream()
                        .<Survey.Part>map(group -> new SurveyedPart(images, group))
                        .toList());
    }

    @Override
    public boolean usesTextures(MemorySegment image) {
        return new PtxModule(unitsOf(image), cache).usesTextures();
    }

    @Override
    public List<byte[]> texts(MemorySegment image) {
        return unitsOfLinkInput(image).stream().map(Payload::bytes).toList();
    }

    @Override
    public void check(MemorySegment input) {
        for (Payload unit : unitsOfLinkInput(input)) {
            new PtxModule(List.of(unit), cache).verify(Verifier.Role.LINK_INPUT);
        }
    }

    @Override
    public byte[] link(List<MemorySegment> inputs) {
        List<Payload> units = new ArrayList<>();
        for (MemorySegment input : inputs) {
            check(input);
            units.addAll(unitsOfLinkInput(input));
        }
        new PtxModule(units, cache).verify(Verifier.Role.LINK_RESULT);
        List<byte[]> texts = new ArrayList<>();
        for (Payload unit : units) {
            texts.add(unit.bytes());
        }
        return Images.join(texts);
    }

    private List<Payload> unitsOfLinkInput(MemorySegment input) {
        List<Payload> units = new ArrayList<>();
        for (MemorySegment image : Images.ofLinkInput(input)) {
            units.addAll(unitsOf(image));
        }
        return units;
    }

    private List<Payload> unitsOf(MemorySegment image) {
        List<Payload> units = images.units(image);
        if (units.isEmpty()) {
            throw noPtx();
        }
        return units;
    }

    private static HeddleException noPtx() {
        return new HeddleException(
                Status.NO_BINARY_FOR_GPU,
                "the module holds only NVIDIA machine code and no PTX, which Heddle needs; rebuild it with"
                        + " -gencode arch=compute_80,code=compute_80, or with -lineinfo");
    }
}
