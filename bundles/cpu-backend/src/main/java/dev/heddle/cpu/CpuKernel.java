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
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A kernel's variants, and the choice of one for each block shape. */
final class CpuKernel implements LoadedKernel {
    record Toolchain(Host host, CpuLevel level, Specialising specialising) {}

    /** The code in use for one block shape, and what it has been seen to cost. Races only blur the estimates. */
    static final class Variant {
        final Dim3 block;
        final MachineCode code;
        final boolean provisional;

        /** The recent time of one block, or 0 if none has run. */
        volatile long nanosPerBlock;

        final AtomicLong totalNanos = new AtomicLong();

        Variant(Dim3 block, MachineCode code, boolean provisional) {
            this.block = block;
            this.code = code;
            this.provisional = provisional;
        }

        void observe(long blocks, long nanos) {
            nanosPerBlock = Math.max(1, nanos / blocks);
            if (provisional) {
                totalNanos.addAndGet(nanos);
            }
        }
    }

    /** A kernel that is launched with more shapes than this gets the variant for any shape. */
    private static final int EAGER_SHAPES = 2;

    /** A shape is hot once it has taken about as long as compiling for it will. */
    private static final long HOT_NANOS = 50_000_000;

    /** There are no registers to run out of; this count lets CUDA's rules admit the most threads. */
    private static final int REGISTERS = 32;

    private final Kernel kernel;
    private final int stackBytes;
    private final Toolchain toolchain;
    private final int residentBlocks;
    private final Map<Dim3, Variant> variants = new HashMap<>();
    private final List<MachineCode> loaded = new ArrayList<>();
    private @Nullable MachineCode general;
    private volatile @Nullable Variant latest;

    CpuKernel(Kernel kernel, int stackBytes, Toolchain toolchain, int residentBlocks) {
        this.residentBlocks = residentBlocks;
        this.kernel = kernel;
        this.stackBytes = stackBytes;
        this.toolchain = toolchain;
    }

    Variant variant(Dim3 grid, Dim3 block) {
        if (grid.x() > CpuSeat.mostBlocks(block)) {
            return new Variant(block, general(), false);
        }
        Variant variant = latest;
        return variant != null && variant.block.equals(block) && !isHot(variant) ? variant : choose(block);
    }

    private static boolean isHot(Variant variant) {
        return variant.provisional && variant.totalNanos.get() > HOT_NANOS;
    }

    private synchronized Variant choose(Dim3 block) {
        Variant variant = variants.get(block);
        if (variant == null || isHot(variant)) {
            variant = create(block, variant != null);
            variants.put(block, variant);
        }
        latest = variant;
        return variant;
    }

    private Variant create(Dim3 block, boolean hot) {
        KernelCompiler compiler = toolchain.host().service(KernelCompiler.class);
        Specialising specialising = toolchain.specialising();

        if (specialising != Specialising.NEVER) {
            Target exact = target(new BlockShape.Exactly(block));
            Optional<byte[]> cached = compiler.cached(kernel, exact);
            if (cached.isPresent()) {
                return new Variant(block, load(cached.get()), false);
            }
            Optional<byte[]> precompiled =
                    general == null ? compiler.cached(kernel, target(new BlockShape.Any())) : Optional.empty();
            if (precompiled.isPresent()) {
                general = load(precompiled.get());
            }
            if (hot || specialising == Specialising.ALWAYS || (general == null && variants.size() < EAGER_SHAPES)) {
                return new Variant(block, load(compiler.compile(kernel, exact)), false);
            }
        }
        return new Variant(block, general(), specialising != Specialising.NEVER);
    }

    private synchronized MachineCode general() {
        if (general == null) {
            general =
                    load(toolchain.host().service(KernelCompiler.class).compile(kernel, target(new BlockShape.Any())));
        }
        return general;
    }

    private Target target(BlockShape block) {
        return new Target("cpu", toolchain.level().processor(), block, stackBytes);
    }

    private MachineCode load(byte[] object) {
        MachineCode code = new MachineCode(toolchain.host().platform(), kernel.name(), object);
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
