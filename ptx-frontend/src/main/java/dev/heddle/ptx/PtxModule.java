package dev.heddle.ptx;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.ptx.image.Codec;
import dev.heddle.ptx.image.Images;
import dev.heddle.ptx.image.Payload;
import dev.heddle.ptx.syntax.Limits;
import dev.heddle.ptx.syntax.TextureUse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** A module that answers from the cache where it can, and so is decompressed and parsed only on a cold start. */
final class PtxModule implements CodeModule {
    private static final byte[] PASSED = {1};

    private final List<Payload> units;
    private final KernelCache cache;
    private final Map<String, Kernel> kernels = new HashMap<>();
    private final Map<String, ModuleVariable> variables = new HashMap<>();
    private @Nullable String hash;
    private @Nullable Contents contents;
    private @Nullable Translator translator;

    PtxModule(List<Payload> units, KernelCache cache) {
        requireWithinLimit(units);
        this.units = units;
        this.cache = cache;
    }

    static void requireWithinLimit(List<Payload> units) {
        long bytes = 0;
        for (Payload unit : units) {
            bytes += unit.size();
        }
        if (bytes > Limits.LINKED_BYTES) {
            throw new HeddleException(
                    Status.INVALID_IMAGE,
                    "the units pass the limit of " + (Limits.LINKED_BYTES >> 20) + " MiB of PTX together");
        }
    }

    /** Fails unless the module is fit for a role. */
    void verify(Verifier.Role role) {
        String key = key("verdict", role.name());
        if (cache.get(key).isEmpty()) {
            translator().verify(role);
            cache.put(key, PASSED);
        }
    }

    boolean usesTextures() {
        String key = key("textures", "");
        byte[] verdict = cache.get(key).orElse(null);
        if (verdict == null) {
            verdict = units.stream().anyMatch(unit -> TextureUse.isIn(unit.bytes())) ? PASSED : new byte[0];
            cache.put(key, verdict);
        }
        return verdict.length > 0;
    }

    @Override
    public List<String> kernelNames() {
        return List.copyOf(contents().kernels());
    }

    @Override
    public synchronized Optional<Kernel> kernel(String name) {
        if (!kernels.containsKey(name) && contents().kernels().contains(name)) {
            kernels.put(name, new PtxKernel(this, name, cache));
        }
        return Optional.ofNullable(kernels.get(name));
    }

    @Override
    public synchronized Optional<ModuleVariable> variable(String name) {
        if (!variables.containsKey(name) && contents().variables().contains(name)) {
            String key = key("variable", name);
            byte[] entry = cache.get(key).orElse(null);
            if (entry == null) {
                entry = CacheEntries.encode(translator().variable(name));
                cache.put(key, entry);
            }
            variables.put(name, CacheEntries.variable(entry));
        }
        return Optional.ofNullable(variables.get(name));
    }

    @Override
    public long constantBankBytes() {
        return contents().bankBytes();
    }

    @Override
    public List<ModuleVariable> constants() {
        return contents().constants();
    }

    @Override
    public byte[] image() {
        return Images.join(units.stream().map(Payload::bytes).toList());
    }

    private synchronized Contents contents() {
        if (contents == null) {
            String key = key("contents", "");
            byte[] entry = cache.get(key).orElse(null);
            if (entry == null) {
                entry = CacheEntries.encode(translator().contents());
                cache.put(key, entry);
            }
            contents = CacheEntries.contents(entry);
            for (ModuleVariable constant : contents.constants()) {
                variables.put(constant.name(), constant);
            }
        }
        return contents;
    }

    synchronized Translator translator() {
        if (translator == null) {
            translator = new Translator(units);
        }
        return translator;
    }

    /** A key for one fact about this module. */
    synchronized String key(String fact, String subject) {
        if (hash == null) {
            hash = hash(units);
        }
        return "ptx " + hash + " " + fact + " " + subject;
    }

    /**
     * The lengths and two CRCs with unrelated polynomials, which together have 64 bits. The JVM computes CRCs at memory
     * speed from the first call, whereas SHA-256 would be interpreted and cost a warm start 20 ms a megabyte.
     */
    private static String hash(List<Payload> units) {
        StringBuilder hash = new StringBuilder();
        for (Payload unit : units) {
            Codec codec = unit.codec();
            hash.append(codec == null ? "plain" : codec.name())
                    .append('.')
                    .append(unit.stored().byteSize());
            for (Checksum checksum : List.of(new CRC32(), new CRC32C())) {
                checksum.update(unit.stored().asByteBuffer());
                hash.append('.').append(Long.toHexString(checksum.getValue()));
            }
            hash.append('/');
        }
        return hash.toString();
    }
}
