package dev.heddle.blas.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.Platform;
import dev.heddle.api.os.TemporaryVariable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The loaded library. Thread-safe. */
@SuppressWarnings("EnumOrdinal") // Each call looks its routine up.
final class OpenBlas {
    private static final List<String> AVX_512 = List.of("avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512cd");
    private static final int TYPES = DataType.values().length;

    private final NativeLibrary library;
    private final Map<String, Long> addresses = new ConcurrentHashMap<>();

    /** By routine and type. A race only looks one up twice. */
    private final long[] routines = new long[Routine.values().length * TYPES];

    OpenBlas(Host host) {
        Platform platform = host.platform();
        // OpenBLAS chooses its kernels by the processor's model, and takes one that it does not know for a Haswell.
        boolean wide = platform.processorFeatures().containsAll(AVX_512);
        try (var _ = TemporaryVariable.forced(platform, "OPENBLAS_NUM_THREADS", "1");
                var _ = wide ? TemporaryVariable.byDefault(platform, "OPENBLAS_CORETYPE", "SkylakeX") : null) {
            Path folder = host.home().resolve("native/openblas");
            // Fortran's runtime needs it, and has no search path of its own.
            platform.load(folder.resolve(PrivateCopy.QUADMATH).toString());
            library = platform.load(folder.resolve(PrivateCopy.OPENBLAS).toString());
        }
    }

    long routine(Routine routine, DataType type) {
        int index = routine.ordinal() * TYPES + type.ordinal();
        if (routines[index] == 0) {
            routines[index] = address(routine.nameIn(type) + "_");
        }
        return routines[index];
    }

    /** A Fortran routine, by its name without the type's letter. */
    long routine(String stem, DataType type) {
        return address(Routine.letterOf(type) + stem + "_");
    }

    long address(String symbol) {
        long address = addresses.computeIfAbsent(symbol, library::find);
        if (address == 0) {
            throw new HeddleException(Status.NOT_FOUND, library + " has no function " + symbol);
        }
        return address;
    }
}
