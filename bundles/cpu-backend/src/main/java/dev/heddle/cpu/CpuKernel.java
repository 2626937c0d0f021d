package dev.heddle.cpu;

import dev.heddle.api.Dim3;
import dev.heddle.api.Host;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel's variants, and the choice of one for each block shape. */
final class CpuKernel implements LoadedKernel {
    record Toolchain(
            Host host,
            CpuLevel level,
            Specialising specialising,
            Target.Effort effort,
            @Nullable Sanitizer sanitizer) {
        Toolchain checkedBy(Sanitizer checker) {
            return new Toolchain(host, level, specialising, Target.Effort.CHECKED, checker);
        }

        Target target(BlockShape block, int stackBytes, Target.Effort chosen) {
            return new Target("cpu", level.processor(), block, stackBytes, Target.Dispatch.WHOLE, chosen);
        }

        /** The effort for code that nothing will replace. */
        Target.Effort lastingEffort() {
            return effort == Target.Effort.PROMPT ? Target.Effort.FULL : effort;
        }

        /** What a first launch takes from the cache if it has no code for its own shape. */
        List<Target> generalTargets(int stackBytes) {
            if (specialising == Specialising.NEVER) {
                return List.of(target(new BlockShape.Any(), stackBytes, lastingEffort()));
            }
            return specialising == Specialising.AUTO && effort == Target.Effort.PROMPT
                    ? List.of(target(new BlockShape.Any(), stackBytes, effort))
                    : List.of();
        }
    }

    /** A kernel that is launched with more shapes than this gets the variant for any shape. */
    private static final int EAGER_SHAPES = 2;

    /** There are no registers to run out of; this count lets CUDA's rules admit the most threads. */
    private static final int REGISTERS = 32;

    private final Kernel kernel;
    private final int stackBytes;
    private final Toolchain toolchain;
    private final int residentBlocks;
    private final Map<Dim3, Variant> variants = new HashMap<>();
    private final List<MachineCode> loaded = new ArrayList<>();
    private @Nullable MachineCode general;
    private @Nullable MachineCode unrestricted;
    private volatile @Nullable Variant latest;

    CpuKernel(Kernel kernel, int stackBytes, Toolchain toolchain, int residentBlocks) {
        this.residentBlocks = residentBlocks;
        this.kernel = kernel;
        this.stackBytes = stackBytes;
        this.toolchain = toolchain;
    }

    Variant variant(Dim3 grid, Dim3 block) {
        if (grid.x() > CpuSeat.mostBlocks(block)) {
            return new Variant(block, unrestricted(), false);
        }
        Variant variant = latest;
        return (variant != null && variant.block.equals(block) ? variant : choose(block)).best();
    }

    /** Compiles the code that takes over from a hot variant. Other threads go on with the old code meanwhile. */
    void improve(Variant hot) {
        if (!toolchain.host().startedByLoader() && hot.claim()) {
            byte[] object = compiler().compile(kernel, target(new BlockShape.Exactly(hot.block), Target.Effort.FULL));
            hot.handOverTo(new Variant(hot.block, load(object), false));
        }
    }

    private synchronized Variant choose(Dim3 block) {
        Variant variant = variants.get(block);
        if (variant == null) {
            variant = create(block);
            variants.put(block, variant);
        }
        latest = variant;
        return variant;
    }

    private Variant create(Dim3 block) {
        BlockShape exact = new BlockShape.Exactly(block);
        if (toolchain.specialising() == Specialising.ALWAYS) {
            return new Variant(block, compile(exact, toolchain.lastingEffort()), false);
        }
        if (toolchain.specialising() == Specialising.NEVER) {
            return new Variant(block, unrestricted(), false);
        }
        if (toolchain.effort() != Target.Effort.PROMPT) {
            return new Variant(block, compile(exact, toolchain.effort()), false);
        }
        MachineCode code = cached(exact, Target.Effort.PROMPT);
        if (code == null || code.draftSize() > 0) {
            MachineCode best = cached(exact, Target.Effort.FULL);
            code = best == null ? code : best;
        }
        if (code == null) {
            if (general == null) {
                general = cached(new BlockShape.Any(), Target.Effort.PROMPT);
            }
            if ((general != null || variants.size() >= EAGER_SHAPES)
                    && general().admits(block)) {
                return new Variant(block, general(), true);
            }
            code = compile(exact, Target.Effort.PROMPT);
        }
        return new Variant(block, code, code.draftSize() > 0);
    }

    private synchronized MachineCode general() {
        if (general == null) {
            general = compile(new BlockShape.Any(), Target.Effort.PROMPT);
        }
        return general;
    }

    private synchronized MachineCode unrestricted() {
        if (unrestricted == null) {
            unrestricted = compile(new BlockShape.Any(), toolchain.lastingEffort());
        }
        return unrestricted;
    }

    private @Nullable MachineCode cached(BlockShape block, Target.Effort effort) {
        Optional<byte[]> object = compiler().cached(kernel, target(block, effort));
        return object.isPresent() ? load(object.get()) : null;
    }

    private MachineCode compile(BlockShape block, Target.Effort effort) {
        return load(compiler().compile(kernel, target(block, effort)));
    }

    private KernelCompiler compiler() {
        return toolchain.host().service(KernelCompiler.class);
    }

    private Target target(BlockShape block, Target.Effort effort) {
        return toolchain.target(block, stackBytes, effort);
    }

    private synchronized MachineCode load(byte[] object) {
        MachineCode code = new MachineCode(toolchain.host().platform(), kernel, object, toolchain.sanitizer());
        loaded.add(code);
        return code;
    }

    @Override
    public int registers() {
        return REGISTERS;
    }

    @Override
    public int residentBlocks(int threads, int dynamicSharedBytes) {
        return residentBlocks;
    }

    @Override
    public void prepare(Launch launch) {
        variant(launch.grid(), launch.block());
    }

    @Override
    public synchronized void close() {
        for (MachineCode code : loaded) {
            code.close();
        }
        loaded.clear();
    }
}
