package dev.heddle.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.os.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A frontend on a cache in memory, and short ways to write modules for it. */
final class Fixture implements KernelCache {

    static final String HEADER = ".version 7.8\n.target sm_80\n.address_size 64\n";

    private static final SymbolLookup ZSTD = SymbolLookup.libraryLookup(
            Path.of(System.getProperty("heddle.home"), "native/libzstd-jni.so"), Arena.global());

    final Map<String, byte[]> entries = new HashMap<>();
    final PtxFrontend frontend = new PtxFrontend(this, Fixture::zstd, 86);

    @Override
    public Optional<byte[]> get(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    @Override
    public void put(String key, byte[] value) {
        entries.put(key, value);
    }

    static NativeLibrary zstd() {
        return symbol -> ZSTD.findOrThrow(symbol).address();
    }

    /** A kernel on three lines, with the body on the second. */
    static String kernel(String name, String body) {
        return ".visible .entry " + name + "(.param .u64 out) { .reg .b32 r<4>; .reg .b64 d<4>; .reg .pred p;\n" + body
                + "\n}\n";
    }

    static MemorySegment image(String text) {
        return MemorySegment.ofArray((text + "\0").getBytes(StandardCharsets.UTF_8));
    }

    CodeModule load(String text) {
        return frontend.load(image(text), false);
    }

    /** Links parts that are given without their headers. */
    CodeModule link(String... parts) {
        byte[] linked =
                frontend.link(Stream.of(parts).map(part -> image(HEADER + part)).toList());
        return frontend.load(MemorySegment.ofArray(linked), false);
    }

    static byte[] initial(CodeModule module, String variable) {
        ByteBuffer initial = module.variable(variable).orElseThrow().initial().duplicate();
        byte[] bytes = new byte[initial.remaining()];
        initial.get(bytes);
        return bytes;
    }

    static void assertFails(Status status, String message, Runnable action) {
        assertThatThrownBy(action::run)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        HeddleException.class, e -> assertThat(e.status()).isEqualTo(status));
    }
}
