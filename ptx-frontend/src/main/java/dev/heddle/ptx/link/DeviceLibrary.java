package dev.heddle.ptx.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The functions that CUDA's driver supplies to device code, written in PTX. */
public final class DeviceLibrary {
    private static final Map<String, String> SOURCES = Map.of(
            "vprintf", "print.ptx",
            "__assertfail", "print.ptx",
            "malloc", "heap.ptx",
            "free", "heap.ptx",
            "cudaCGGetIntrinsicHandle", "grid.ptx",
            "cudaCGSynchronize", "grid.ptx");
    private static final Map<String, Unit> UNITS = new ConcurrentHashMap<>();

    private DeviceLibrary() {}

    static @Nullable Symbol function(String name) {
        String source = SOURCES.get(name);
        return source == null
                ? null
                : UNITS.computeIfAbsent(source, DeviceLibrary::read).declared(name);
    }

    /** Only such a unit may name the driver's buffers. */
    public static boolean holds(Unit unit) {
        return UNITS.containsValue(unit);
    }

    private static Unit read(String source) {
        try (InputStream in = Objects.requireNonNull(DeviceLibrary.class.getResourceAsStream(source), source)) {
            return new Unit(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
