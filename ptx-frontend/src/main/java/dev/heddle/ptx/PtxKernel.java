package dev.heddle.ptx;

import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Program;
import dev.heddle.ptx.lower.LoweredKernel;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link PtxModule}. */
final class PtxKernel implements Kernel {
    private final PtxModule module;
    private final String name;
    private final KernelCache cache;
    private @Nullable Signature signature;
    /** A signature is found by lowering, and a compiler is about to ask for the same graph. */
    private @Nullable SoftReference<LoweredKernel> unclaimed;

    PtxKernel(PtxModule module, String name, KernelCache cache) {
        this.module = module;
        this.name = name;
        this.cache = cache;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String fingerprint() {
        return module.key("kernel", name);
    }

    @Override
    public synchronized Signature signature() {
        if (signature == null) {
            String key = module.key("signature", name);
            byte[] entry = cache.get(key).orElse(null);
            if (entry == null) {
                LoweredKernel lowered = module.translator().lower(name);
                unclaimed = new SoftReference<>(lowered);
                entry = CacheEntries.encode(lowered.signature());
                cache.put(key, entry);
            }
            signature = CacheEntries.signature(entry);
        }
        return signature;
    }

    @Override
    public Program lower() {
        LoweredKernel lowered = claim();
        return (lowered != null ? lowered : module.translator().lower(name)).program();
    }

    @Override
    public List<String> describeAccess(int line) {
        return module.translator().describeAccess(name, line);
    }

    private synchronized @Nullable LoweredKernel claim() {
        LoweredKernel lowered = unclaimed == null ? null : unclaimed.get();
        unclaimed = null;
        return lowered;
    }
}
