package dev.heddle.ptx.image;

import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One zstd frame, the default of CUDA 13. In a JVM that has just started, the native library is several times as fast
 * as one in Java. It is zstd-jni's build, which has no soname and so can never stand in for a program's own libzstd.
 */
final class Zstd implements Codec {
    /** Ignores its two JNI arguments and calls {@code ZSTD_decompress}, which the library does not export. */
    private static final String ENTRY = "Java_com_github_luben_zstd_Zstd_decompressUnsafe";

    private final Supplier<NativeLibrary> library;
    private @Nullable NativeFunction function;

    Zstd(Supplier<NativeLibrary> library) {
        this.library = library;
    }

    @Override
    public String name() {
        return "zstd";
    }

    /** Four bytes repeat one for a block of at most 128 KiB. */
    @Override
    public long mostExpansion() {
        return (128 << 10) / 4;
    }

    @Override
    public byte[] decompress(MemorySegment stored, int size) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment source = stored.isNative()
                    ? stored
                    : arena.allocate(stored.byteSize()).copyFrom(stored);
            MemorySegment result = arena.allocate(size);
            long length = function().call(0, 0, result.address(), size, source.address(), source.byteSize());
            if (length < 0) {
                throw Codec.damaged();
            }
            return result.asSlice(0, length).toArray(ValueLayout.JAVA_BYTE);
        }
    }

    private synchronized NativeFunction function() {
        if (function == null) {
            function = library.get().function(ENTRY);
        }
        return function;
    }
}
