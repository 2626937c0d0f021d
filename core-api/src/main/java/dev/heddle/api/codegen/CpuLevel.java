package dev.heddle.api.codegen;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The vector instructions that CPU code may use. Results do not depend on the choice. */
public enum CpuLevel {
    AVX2("avx2", "fma", "f16c", "bmi1", "bmi2", "movbe"),
    AVX512("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"),
    VNNI("avx512_vnni"),
    BF16("avx512_bf16");

    private static final String SETTING = "HEDDLE_CPU_FEATURES";

    /** What this level needs beyond those before it. */
    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> features;

    CpuLevel(String... features) {
        this.features = Set.of(features);
    }

    /** The name of this level as a {@link Target#processor}. */
    public String processor() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean includes(CpuLevel other) {
        return compareTo(other) >= 0;
    }

    /** The width of a vector register. */
    public int registerBits() {
        return includes(AVX512) ? 512 : 256;
    }

    public static CpuLevel named(String processor) {
        for (CpuLevel level : values()) {
            if (level.processor().equals(processor)) {
                return level;
            }
        }
        throw new HeddleException(
                Status.INVALID_VALUE,
                "there is no CPU feature level '" + processor + "'; choose avx2, avx512, vnni or bf16");
    }

    /** The best level that this machine has, or a lower one if {@code HEDDLE_CPU_FEATURES} asks for it. */
    public static CpuLevel of(Host host) {
        Set<String> present = host.platform().processorFeatures();
        if (!present.containsAll(AVX2.features)) {
            throw new HeddleException(Status.NOT_SUPPORTED, "the CPU backend needs a processor with AVX2 and FMA");
        }
        Optional<String> limit = host.setting(SETTING);
        // Intel's cores with AMX take twice as long with the vector instruction for bf16 as with plain multiply-adds.
        CpuLevel quickest = present.contains("amx_bf16") ? VNNI : BF16;
        CpuLevel highest = limit.isEmpty() ? quickest : named(limit.get());
        CpuLevel best = AVX2;
        for (CpuLevel level : values()) {
            if (!highest.includes(level) || !present.containsAll(level.features)) {
                break;
            }
            best = level;
        }
        return best;
    }
}
